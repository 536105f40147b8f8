//! libFuzzer's entry to [`RECORDS`].

#![no_main]

use bench_fuzz::RECORDS;

libfuzzer_sys::fuzz_target!(init: RECORDS.prepare(), |bytes: &[u8]| drop(RECORDS.run(bytes)));
