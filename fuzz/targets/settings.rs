//! libFuzzer's entry to [`SETTINGS`].

#![no_main]

use bench_fuzz::SETTINGS;

libfuzzer_sys::fuzz_target!(init: SETTINGS.prepare(), |bytes: &[u8]| drop(SETTINGS.run(bytes)));
