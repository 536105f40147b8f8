//! libFuzzer's entry to [`bench_fuzz::ENGINES`].

#![no_main]

bench_fuzz::entry!(bench_fuzz::ENGINES);
