//! libFuzzer's entry to [`PROTOCOLS`].

#![no_main]

use bench_fuzz::PROTOCOLS;

libfuzzer_sys::fuzz_target!(init: PROTOCOLS.prepare(), |bytes: &[u8]| drop(PROTOCOLS.run(bytes)));
