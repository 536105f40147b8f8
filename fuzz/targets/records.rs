//! libFuzzer's entry to [`bench_fuzz::RECORDS`].

#![no_main]

bench_fuzz::entry!(bench_fuzz::RECORDS);
