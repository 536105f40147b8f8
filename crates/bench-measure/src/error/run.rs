//! Work that could not be set up or carried out.

use std::io;
use std::process::ExitStatus;
use std::time::Duration;

use bench_guest::build::{BuildError, HostBuildError};
use bench_guest::catalogue::DescriptionError;
use bench_guest::image::ImageError;
use mc68ez328::Device;
use palmos_hle::{BootError, DatabaseError, SetupError};

use super::memory::MemoryError;
use super::step::StepFailure;

/// Why a sound request could not be set up or carried out.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    Build(#[from] BuildError),
    #[error(transparent)]
    GuestImage(#[from] GuestImageError),
    #[error("image {0} is not built: run `cargo roms`")]
    ImageNotBuilt(String),
    #[error("{0} lacks GUEST_NEEDS")]
    NoStatedNeeds(String),
    #[error(transparent)]
    Database(#[from] DatabaseError),
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    Memory(#[from] MemoryError),

    #[error("{guest}'s context and buffers do not fit the heap of {device}")]
    HeapTooSmall { guest: String, device: Device },
    #[error("{guest} did not load: Palm OS error 0x{code:04X}")]
    LibraryNotLoaded { guest: String, code: u16 },
    #[error("the driver of {guest} gave up with 0x{result:08X}")]
    DriverGaveUp { guest: String, result: u32 },
    #[error("{guest}: {call} returned {status}")]
    CallFailed { guest: String, call: String, status: CallStatus },
    #[error("--check-on-host cannot check {guest}: {problem}")]
    OnHost { guest: String, problem: HostError },
    #[error(
        "{guest} rejects the input; to be decrypted, it must be a ciphertext with its tag, under the same key, IV and associated data"
    )]
    InputRejected { guest: String },
    #[error("the calibration drew no results, but:\n{screen}")]
    NoCalibrationResults { screen: String },

    #[error(transparent)]
    Step(Box<StepFailure>),
    #[error("{program} ended before step {step}")]
    EndedBeforeStep { program: String, step: usize },

    #[error("the input could not be read: {0}")]
    Input(io::Error),
    #[error("the output could not be written: {0}")]
    Output(io::Error),
}

impl From<SetupError> for RunError {
    fn from(error: SetupError) -> Self {
        Self::Start(error.into())
    }
}

/// What a library's function returned in place of success. The names are those of `guest.h`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CallStatus {
    #[error("STATUS_BAD_PARAMETER")]
    BadParameter,
    #[error("STATUS_OUT_OF_MEMORY")]
    OutOfMemory,
    #[error("STATUS_FAILED")]
    Failed,
    #[error("the error 0x{0:04X}")]
    Other(u16),
}

/// Why a guest's source gave no output on the host.
#[derive(Debug, thiserror::Error)]
pub enum HostError {
    #[error(transparent)]
    Build(#[from] HostBuildError),
    #[error("on the host, a call returned {0}")]
    CallFailed(CallStatus),
    #[error("on the host, it ended before its output ({0})")]
    Ended(ExitStatus),
    #[error("on the host, it gave no output for {} seconds", .0.as_secs())]
    TimedOut(Duration),
    #[error("it could not be run on the host: {0}")]
    Io(#[from] io::Error),
}

/// Why an ELF file is not a guest.
#[derive(Debug, thiserror::Error)]
pub enum GuestImageError {
    #[error(transparent)]
    Image(#[from] ImageError),
    #[error(transparent)]
    Description(#[from] DescriptionError),
}

/// Why the device did not come to run a guest.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Boot(#[from] BootError),
    #[error(
        "the ROM does not start on the {board} board: give {}",
        fitting.iter().map(|other| format!("--device {other}")).collect::<Vec<_>>().join(" or ")
    )]
    WrongBoard { board: Device, fitting: Vec<Device> },
}
