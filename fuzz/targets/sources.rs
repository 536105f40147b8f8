//! libFuzzer's entry to [`bench_fuzz::SOURCES`].

#![no_main]

bench_fuzz::entry!(bench_fuzz::SOURCES);
