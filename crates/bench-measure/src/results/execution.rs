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
    /// From the first instruction through the last RTS, or to the end of the last step.
    pub cycles: u64,
    /// The program's own instructions.
    pub instructions: u64,
    /// `cycles` over `clock_hz`.
    pub seconds: f64,
    /// The program's result, or 0 if it is still running.
    pub d0: u32,
    /// Whether the run ended before the application did.
    #[serde(default)]
    pub still_running: bool,
    /// The text that it printed or drew.
    pub output: String,
    /// `cycles` by cause.
    pub breakdown: Breakdown,
    /// The time that the application was given to start, if the first step is not `wait` or `until`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start_up: Option<Span>,
    /// The steps that were taken. With `start_up`, they add up to the whole run.
    #[serde(default)]
    pub steps: Vec<TakenStep>,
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
    /// The SHA-256 of the ROM, if it ran under one.
    #[serde(default)]
    pub os_rom_sha256: Option<String>,
    /// bench-runner's version.
    pub version: String,
}

/// A part of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Span {
    /// Its length, with idle time.
    pub cycles: u64,
    /// The application's own instructions.
    pub instructions: u64,
    /// `cycles` by cause.
    pub breakdown: Breakdown,
}

/// A step of `--do`, and its cost.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TakenStep {
    /// The step, such as `tap 80,120`.
    pub step: String,
    /// Its part of the run.
    #[serde(flatten)]
    pub span: Span,
}
