//! The result of a program.

use serde::{Deserialize, Serialize};

use super::measurement::{Breakdown, fitted};
use super::what_if::WhatIf;

/// What a program did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Execution {
    /// The file, as it was named.
    pub program: String,
    /// The device's name.
    pub device: String,
    /// The exact clock.
    pub clock_hz: u32,
    /// From the first instruction through the last RTS.
    pub cycles: u64,
    /// The program's own instructions.
    pub instructions: u64,
    /// `cycles` over `clock_hz`.
    pub seconds: f64,
    /// The program's result.
    pub d0: u32,
    /// The text that it printed or drew.
    pub output: String,
    /// `cycles` by cause.
    pub breakdown: Breakdown,
    /// The most stack that it used.
    pub stack_bytes: u32,
    /// The most that it allocated.
    pub heap_bytes: u32,
    /// Whether the real device has the memory for this run. If not, it ran in extended memory.
    #[serde(default = "fitted")]
    pub fits_palm: bool,
    /// What the real device cannot hold, if it does not fit.
    pub fits_palm_reason: Option<String>,
    /// The OS calls of this run whose cost is an estimate, not a measurement.
    pub estimated_costs: Vec<String>,
    /// How the run compares with the real device, if the hardware was changed.
    pub what_if: Option<WhatIf>,
    /// The SHA-256 of the file.
    pub image_sha256: String,
    /// bench-runner's version.
    pub version: String,
}
