//! libFuzzer's entry to [`ENGINES`].

#![no_main]

use bench_fuzz::ENGINES;

libfuzzer_sys::fuzz_target!(init: ENGINES.prepare(), |bytes: &[u8]| drop(ENGINES.run(bytes)));
