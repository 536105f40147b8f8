//! libFuzzer's entry to [`BINARIES`].

#![no_main]

use bench_fuzz::BINARIES;

libfuzzer_sys::fuzz_target!(init: BINARIES.prepare(), |bytes: &[u8]| drop(BINARIES.run(bytes)));
