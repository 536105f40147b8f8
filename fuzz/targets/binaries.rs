//! libFuzzer's entry to [`bench_fuzz::BINARIES`].

#![no_main]

bench_fuzz::entry!(bench_fuzz::BINARIES);
