//! libFuzzer's entry to [`bench_fuzz::SETTINGS`].

#![no_main]

bench_fuzz::entry!(bench_fuzz::SETTINGS);
