//! libFuzzer's entry to [`REQUESTS`].

#![no_main]

use bench_fuzz::REQUESTS;

libfuzzer_sys::fuzz_target!(init: REQUESTS.prepare(), |bytes: &[u8]| drop(REQUESTS.run(bytes)));
