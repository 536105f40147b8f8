//! libFuzzer's entry to [`SOURCES`].

#![no_main]

use bench_fuzz::SOURCES;

libfuzzer_sys::fuzz_target!(init: SOURCES.prepare(), |bytes: &[u8]| drop(SOURCES.run(bytes)));
