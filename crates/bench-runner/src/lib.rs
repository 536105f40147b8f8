//! Counts the cycles that cryptographic code takes on an emulated Palm V, Vx, IIIx or IIIc.
//!
//! ```
//! use bench_runner::{Benchmark, Device, Guest};
//!
//! let arc4 = Benchmark::new(Guest::built_in("arc4")?).device(Device::PalmIIIc).size(1024).run()?;
//! assert!(arc4.verified);
//! assert_eq!(arc4.breakdown.total(), arc4.cycles);
//! # Ok::<(), bench_runner::Error>(())
//! ```

mod batch;
mod benchmark;
mod calibration;
#[cfg(test)]
mod catalogue_tests;
#[doc(hidden)]
pub mod cli;
mod comparison;
mod debug;
mod driver;
mod error;
mod export;
mod files;
#[cfg(test)]
mod fuzz;
mod gate;
mod guest;
mod identity;
mod job;
mod json_file;
mod leakage;
mod measure;
mod measurement;
mod message;
mod oracle;
mod platform;
mod profile;
mod program;
mod published;
mod random;
mod replay;
mod report;
#[cfg(test)]
mod rom_tests;
mod saved;
#[cfg(test)]
mod schema_tests;
mod source;
mod steps;
mod subject;
mod sweep;
mod symbols;
mod toml_file;
mod trace;
mod values;
mod watch;
mod what_if;

pub use bench_guest::catalogue::{Options, Value, Variant};
pub use benchmark::Benchmark;
pub use emu_core::Engine;
pub use error::{Error, Result};
pub use guest::Guest;
pub use mc68ez328::{Device, Hertz};
pub use measurement::{Breakdown, Measurement, Provenance, Published, Sample};
pub use source::Source;
pub use what_if::{Hardware, WhatIf};

const VERSION: &str = env!("CARGO_PKG_VERSION");
