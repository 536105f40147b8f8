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

mod api;
#[doc(hidden)]
pub mod cli;

pub use api::{Benchmark, Error, Guest, Result, Source};
pub use bench_guest::catalogue::{Options, Value, Variant};
pub use bench_measure::device::Hardware;
pub use bench_measure::results::{Breakdown, Measurement, Provenance, Published, Sample, WhatIf};
pub use emu_core::Engine;
pub use mc68ez328::{Device, Hertz};
