//! libFuzzer's entry to [`bench_fuzz::PROTOCOLS`].

#![no_main]

bench_fuzz::entry!(bench_fuzz::PROTOCOLS);
