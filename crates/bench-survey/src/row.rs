//! What a survey finds, as plain data. The fields are those of `--format json`.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How the measurement of an implementation ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// It was measured.
    #[default]
    Ok,
    /// It does not compile or link, or its folder is not what it should be.
    BuildFailed,
    /// The compiler did not end in time.
    BuildTimeout,
    /// It fails a known answer or a round trip, or reports a failure itself.
    WrongAnswer,
    /// It crashed, or broke the rules of its call.
    Fault,
    /// It was still running at the cycle limit.
    CycleLimit,
    /// Not even extended memory holds it.
    OutOfMemory,
    /// The host could not do its part, as when a disk is full.
    HostError,
    /// It is for another processor.
    Skipped,
}

impl Status {
    /// Whether it would be the same on another try, or on another host.
    pub(crate) fn is_lasting(self) -> bool {
        !matches!(self, Self::BuildTimeout | Self::HostError)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One operation of one implementation under one set of flags. Figures are null unless it is `ok`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Row {
    /// The folder's path below `dir`, or `dir` itself if that is the implementation.
    pub name: String,
    /// The folder that was surveyed, as it was named.
    pub dir: String,
    /// What was timed. It is null where the whole folder failed or was skipped.
    pub operation: Option<String>,
    /// The compiler flags that were added to the builder's own.
    pub flags: String,
    /// How it ended.
    pub status: Status,
    /// The first line of the cause, unless it is `ok`.
    pub cause: Option<String>,
    /// The least memory that it needs, if it is `out-of-memory`.
    pub needed_bytes: Option<u64>,
    /// Whether it gave the known answers that its folder brings.
    pub verified: bool,
    /// Those answers.
    pub verified_by: Option<String>,
    /// Whether the timed calls' own output was compared with an independent one.
    pub output_checked: bool,
    /// The length of the message, for an operation on messages of any length.
    pub bytes: Option<u64>,
    /// The mean of the samples, as `run` gives it.
    pub cycles: Option<u64>,
    /// The fastest sample.
    pub min_cycles: Option<u64>,
    /// The slowest sample.
    pub max_cycles: Option<u64>,
    /// `cycles` at the device's clock.
    pub seconds: Option<f64>,
    /// The part of all samples' cycles that a KEM or signature scheme spent inside its hash
    /// functions, from 0 to 1. It is null if none was found.
    pub hashing_share: Option<f64>,
    /// The most stack that the timed calls used.
    pub stack_bytes: Option<u32>,
    /// What it took of the heap, with its relocated copy.
    pub heap_bytes: Option<u32>,
    /// The code and constant tables of all the folder's operations.
    pub code_bytes: Option<u32>,
    /// Whether the real device has the memory for it.
    pub fits_palm: Option<bool>,
    /// What the real device cannot hold, if it does not fit.
    pub fits_palm_reason: Option<String>,
    /// The compiler and its version.
    pub compiler: Option<String>,
    /// The SHA-256 of the guest's ELF file.
    pub image_sha256: Option<String>,
}

/// The result of `survey`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Surveyed {
    /// By folder, then in the order of the flags and of the operations.
    pub results: Vec<Row>,
    /// The device's name, with any changes to its hardware.
    pub device: String,
    /// The exact clock.
    pub clock_hz: u32,
    /// How often each operation was timed, each time on fresh inputs.
    pub samples: u32,
    /// What the inputs were drawn from.
    pub seed: u64,
    /// bench-runner's version.
    pub version: String,
}
