//! libFuzzer's entry to [`bench_fuzz::REQUESTS`].

#![no_main]

bench_fuzz::entry!(bench_fuzz::REQUESTS);
