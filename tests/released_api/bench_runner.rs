//! What the first release of `bench_runner` made public.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use bench_runner::{
    Benchmark, Breakdown, Device, Engine, Error, Guest, Hardware, Hertz, Measurement, Options,
    Provenance, Published, Result, Sample, Source, Value, Variant, WhatIf,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::checks::AutoTraits;

implements! { Benchmark => Send, Sync, Unpin, Clone, Debug }
items! { Benchmark =>
    new: fn(Guest) -> Benchmark;
    device: fn(Benchmark, Device) -> Benchmark;
    clock: fn(Benchmark, Hertz) -> Benchmark;
    hardware: fn(Benchmark, Hardware) -> Benchmark;
    engine: fn(Benchmark, Engine) -> Benchmark;
    variant: fn(Benchmark, Variant) -> Benchmark;
    set: fn(Benchmark, &str, &str) -> Result<Benchmark>;
    size: fn(Benchmark, u64) -> Benchmark;
    message: fn(Benchmark, &[u8]) -> Benchmark;
    key: fn(Benchmark, &[u8]) -> Benchmark;
    iv: fn(Benchmark, &[u8]) -> Benchmark;
    seed: fn(Benchmark, u64) -> Benchmark;
    samples: fn(Benchmark, u32) -> Benchmark;
    calls: fn(Benchmark, u32) -> Benchmark;
    max_cycles: fn(Benchmark, u64) -> Benchmark;
    run: fn(&Benchmark) -> Result<Measurement>;
    run_with_output: fn(&Benchmark) -> Result<(Measurement, Vec<u8>)>;
}
fn _benchmark_rom(benchmark: Benchmark, path: impl AsRef<Path>) -> Result<Benchmark> {
    Benchmark::rom(benchmark, path)
}

fields! { Breakdown =>
    execution: u64, wait_states: u64, refresh: u64, lcd_dma: u64, os_calls: u64, interrupts: u64,
    idle: u64
}
implements! { Breakdown =>
    AutoTraits, Clone, Copy, Debug, Default, DeserializeOwned, Eq, From<mc68ez328::Breakdown>,
    PartialEq, Serialize
}
items! { Breakdown =>
    total: fn(&Breakdown) -> u64;
}

const _: fn(mc68ez328::Device) -> Device = std::convert::identity;

const _: fn(emu_core::Engine) -> Engine = std::convert::identity;

variants! { Error =>
    Usage(String), File { path: PathBuf, problem: String }, Fault(String), WrongOutput(String),
    Failed(String), Stopped
}
implements! { Error => AutoTraits, Debug, Display, std::error::Error }

implements! { Guest => Send, Sync, Unpin, Clone, Debug }
items! { Guest =>
    built_in: fn(&str) -> Result<Guest>;
    name: fn(&Guest) -> &str;
}
fn _guest_from_file(path: impl AsRef<Path>) -> Result<Guest> {
    Guest::from_file(path)
}
fn _guest_from_library(path: impl AsRef<Path>, manifest: impl AsRef<Path>) -> Result<Guest> {
    Guest::from_library(path, manifest)
}

fields! { Hardware =>
    ram_waits: Option<u8>, rom_waits: Option<u8>, lcd_off: bool, shift_clocks: Option<u8>,
    multiply_clocks: Option<u8>
}
implements! { Hardware =>
    AutoTraits, Clone, Copy, Debug, Default, DeserializeOwned, Display, Eq, PartialEq, Serialize
}

const _: fn(mc68ez328::Hertz) -> Hertz = std::convert::identity;

fields! { Measurement =>
    benchmark: String, title: String, caveat: Option<String>, variant: Variant, options: Options,
    changed_options: Options, device: String, clock_hz: u32, bytes: u64, calls: u32, cycles: u64,
    ticks: u64, instructions: u64, seconds: f64, bytes_per_second: f64,
    cycles_per_byte: Option<f64>, setup_cycles: u64, bulk_cycles: u64, breakdown: Breakdown,
    stack_bytes: u32, heap_bytes: u32, code_bytes: u32, figures: BTreeMap<String, u32>,
    verified: bool, verified_by: Option<String>, defect: Option<String>, result: Option<String>,
    output_sha256: String, estimated_costs: Vec<String>, published: Option<Published>,
    what_if: Option<WhatIf>, samples: Vec<Sample>, provenance: Provenance
}
implements! { Measurement => AutoTraits, Clone, Debug, DeserializeOwned, PartialEq, Serialize }

const _: fn(BTreeMap<String, Value>) -> Options = Options;
implements! { Options =>
    AutoTraits, Clone, Debug, Default, DeserializeOwned, Display, Eq, Hash, Ord, PartialEq,
    PartialOrd, Serialize
}
items! { Options =>
    number: fn(&Options, &str) -> u32;
    word: for<'a> fn(&'a Options, &str) -> &'a str;
}

fields! { Provenance =>
    version: String, image_sha256: String, compiler: Option<String>, flags: Option<String>,
    ram_wait_states: u8, rom_wait_states: u8, os_rom_sha256: Option<String>, seed: u64
}
implements! { Provenance => AutoTraits, Clone, Debug, DeserializeOwned, Eq, PartialEq, Serialize }

fields! { Published => source: String, bytes_per_second: f64 }
implements! { Published => AutoTraits, Clone, Debug, DeserializeOwned, PartialEq, Serialize }

const _: Result<u8> = std::result::Result::<u8, Error>::Ok(0);
const _: Result<u8, u16> = std::result::Result::<u8, u16>::Ok(0);

fields! { Sample => cycles: u64, ticks: u64, kept: bool }
implements! { Sample => AutoTraits, Clone, Copy, Debug, DeserializeOwned, Eq, PartialEq, Serialize }

implements! { Source => AutoTraits, Clone, Debug, Default, Eq, PartialEq }
items! { Source =>
    like: fn(Source, &str) -> Source;
    flag: fn(Source, &str) -> Source;
    build: fn(&Source) -> Result<Guest>;
}
fn _source_new<P: Into<PathBuf>>(paths: impl IntoIterator<Item = P>) -> Source {
    Source::new(paths)
}

variants! { Value => Number(u32), Word(String) }
implements! { Value =>
    AutoTraits, Clone, Debug, DeserializeOwned, Display, Eq, Hash, Ord, PartialEq, PartialOrd,
    Serialize
}

variants! { Variant => Paper, Tuned, Original }
discriminants! { Variant => Paper = 0, Tuned = 1, Original = 2 }
implements! { Variant =>
    AutoTraits, Clone, Copy, Debug, Default, DeserializeOwned, Display, Eq, FromStr<Err = String>,
    Ord, PartialEq, PartialOrd, Serialize
}

fields! { WhatIf => hardware: Hardware, real_cycles: u64, speed_up: f64 }
implements! { WhatIf => AutoTraits, Clone, Copy, Debug, DeserializeOwned, PartialEq, Serialize }
