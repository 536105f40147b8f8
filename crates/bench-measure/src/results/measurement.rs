//! The result of a benchmark.

use std::collections::BTreeMap;

use bench_guest::catalogue::{Options, Variant};
use serde::{Deserialize, Serialize};

use super::what_if::WhatIf;

/// One benchmark's result.
///
/// Counts are for one sample, with all its calls. With several samples they are the rounded mean
/// of those within three standard deviations of the median.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Measurement {
    /// The guest's name.
    pub benchmark: String,
    /// The algorithm's name in print.
    pub title: String,
    /// A word that goes with every mention of the result, such as `reconstructed`.
    pub caveat: Option<String>,
    /// Whose code ran.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub variant: Variant,
    /// Every option, set or not.
    #[cfg_attr(feature = "schema", schemars(with = "BTreeMap<String, serde_json::Value>"))]
    pub options: Options,
    /// Those that are not at their defaults.
    #[cfg_attr(feature = "schema", schemars(with = "BTreeMap<String, serde_json::Value>"))]
    pub changed_options: Options,
    /// The device's name.
    pub device: String,
    /// The exact clock.
    pub clock_hz: u32,
    /// The message's length in each call; 0 for a public-key operation.
    pub bytes: u64,
    /// The calls in a sample.
    pub calls: u32,
    /// The time between the driver's two calls of `TimGetTicks`.
    pub cycles: u64,
    /// The difference between what those two returned.
    pub ticks: u64,
    /// The instructions of the guest and the driver.
    pub instructions: u64,
    /// `cycles` over `clock_hz`.
    pub seconds: f64,
    /// The bytes of all calls over `seconds`.
    pub bytes_per_second: f64,
    /// `cycles` over the bytes of all calls, if there are any.
    pub cycles_per_byte: Option<f64>,
    /// The part of `cycles` spent in the library's key set-up.
    pub setup_cycles: u64,
    /// The part spent in its other functions. What these two leave is the driver's.
    pub bulk_cycles: u64,
    /// `cycles` by cause.
    pub breakdown: Breakdown,
    /// The most stack that the library's timed calls used.
    pub stack_bytes: u32,
    /// Its context, and the most that it allocated.
    pub heap_bytes: u32,
    /// Its code and constant tables.
    pub code_bytes: u32,
    /// Whether the real device has the memory for this run. If not, it ran in extended memory.
    #[serde(default = "fitted")]
    pub fits_palm: bool,
    /// What the real device cannot hold, if it does not fit.
    pub fits_palm_reason: Option<String>,
    /// Numbers that the guest reports about itself, such as a cache's capacity.
    pub figures: BTreeMap<String, u32>,
    /// Whether the guest passed its known answers, and this run's output equals a host
    /// implementation's where there is one. A wrong output gives no measurement at all.
    pub verified: bool,
    /// Whether this run's own output was compared with one that the host computed.
    #[serde(default)]
    pub output_checked: bool,
    /// What it was checked against.
    pub verified_by: Option<String>,
    /// Why the library's output is known to be wrong, where it was timed all the same.
    pub defect: Option<String>,
    /// The first digest, tag or operation's result, in hexadecimal.
    pub result: Option<String>,
    /// The SHA-256 of the first call's output or, for an operation, of every sample's.
    pub output_sha256: String,
    /// The OS calls of this run whose cost is an estimate, not a measurement.
    pub estimated_costs: Vec<String>,
    /// What the guest printed, in all its samples. Under a real ROM, nothing is captured.
    #[serde(default)]
    pub printed: String,
    /// A paper's figure for the same work on the same device.
    pub published: Option<Published>,
    /// How the run compares with the real device, if the hardware was changed.
    pub what_if: Option<WhatIf>,
    /// Every sample, in order.
    pub samples: Vec<Sample>,
    /// What else it takes to reproduce the counts.
    pub provenance: Provenance,
}

/// A saved result that does not say so is from a release that measured only what fits.
pub(super) fn fitted() -> bool {
    true
}

/// A number of cycles by cause. The parts add up exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Breakdown {
    /// The instructions, as on a 68000 without wait states.
    pub execution: u64,
    /// The wait states of those instructions.
    pub wait_states: u64,
    /// DRAM refresh.
    pub refresh: u64,
    /// The LCD controller's fetches.
    pub lcd_dma: u64,
    /// Palm OS calls, with their wait states.
    pub os_calls: u64,
    /// Interrupt handlers, with their wait states.
    pub interrupts: u64,
    /// The CPU was stopped.
    pub idle: u64,
}

impl Breakdown {
    /// The sum of the parts.
    pub fn total(&self) -> u64 {
        self.cycles().iter().sum()
    }

    /// The parts, in the order of the fields.
    pub(crate) fn cycles(&self) -> [u64; 7] {
        let Self { execution, wait_states, refresh, lcd_dma, os_calls, interrupts, idle } = *self;
        [execution, wait_states, refresh, lcd_dma, os_calls, interrupts, idle]
    }

    pub(crate) fn from_parts(parts: [u64; 7]) -> Self {
        let [execution, wait_states, refresh, lcd_dma, os_calls, interrupts, idle] = parts;
        Self { execution, wait_states, refresh, lcd_dma, os_calls, interrupts, idle }
    }
}

/// Each part of a breakdown, with its name in print.
pub fn named_parts(breakdown: &Breakdown) -> [(&'static str, u64); 7] {
    const NAMES: [&str; 7] =
        ["execution", "wait states", "refresh", "LCD DMA", "OS calls", "interrupts", "idle"];
    let cycles = breakdown.cycles();
    std::array::from_fn(|part| (NAMES[part], cycles[part]))
}

/// The mean time of one of a measurement's calls.
pub fn cycles_per_call(measurement: &Measurement) -> f64 {
    measurement.cycles as f64 / f64::from(measurement.calls)
}

impl From<mc68ez328::Breakdown> for Breakdown {
    fn from(machine: mc68ez328::Breakdown) -> Self {
        let parts = [
            machine.execution,
            machine.wait_states,
            machine.refresh,
            machine.lcd_dma,
            machine.os_calls,
            machine.interrupts,
            machine.idle,
        ];
        Self::from_parts(parts.map(|clocks| clocks.0))
    }
}

/// One timing of all the calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Sample {
    /// Its exact time.
    pub cycles: u64,
    /// The time that the guest saw.
    pub ticks: u64,
    /// Whether it counts toward the mean.
    pub kept: bool,
}

/// A figure measured on a real device.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Published {
    /// The paper and its table.
    pub source: String,
    /// The figure.
    pub bytes_per_second: f64,
}

/// What a count depends on, beyond the benchmark's own fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Provenance {
    /// bench-runner's version.
    pub version: String,
    /// The SHA-256 of the guest's ELF or PRC file.
    pub image_sha256: String,
    /// The compiler and its version, where known.
    pub compiler: Option<String>,
    /// Its flags.
    pub flags: Option<String>,
    /// The SDK's runtime in the guest: `period`, or `tuned` and a hash of its code. A guest that the
    /// first release built, or that was built elsewhere, names none.
    #[serde(default)]
    pub runtime: Option<String>,
    /// The clocks added to each bus cycle in RAM.
    pub ram_wait_states: u8,
    /// The clocks added to each bus cycle in flash.
    pub rom_wait_states: u8,
    /// The SHA-256 of the Palm OS ROM, if the guest ran under one.
    pub os_rom_sha256: Option<String>,
    /// What the inputs were drawn from.
    pub seed: u64,
}

/// Makes a [`Published`] for the layer that knows the papers. Measuring never does.
pub fn published_speed(source: String, bytes_per_second: f64) -> Published {
    Published { source, bytes_per_second }
}
