//! Why a command fails, and the exit code for each way that it can end.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use bench_batch::BatchError;
use bench_io::files::{AccessError, FileError};
use bench_io::text::number::counted;
use bench_measure::error::{Error as MeasureError, GuestFault};

pub(super) type Result<T, E = Error> = std::result::Result<T, E>;

/// How a command ends when it has done its work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Success = 0,
    /// A regression or a leak.
    Found = 3,
}

/// Why a command has not done its work.
#[derive(Debug, thiserror::Error)]
pub(super) enum Error {
    #[error(transparent)]
    Usage(#[from] UsageError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Batch(#[from] BatchError),
    #[error(transparent)]
    Measure(#[from] MeasureError),
    #[error(transparent)]
    Gate(#[from] bench_gate::Error),
    #[error(transparent)]
    Inspect(#[from] bench_inspect::Error),
    #[error(transparent)]
    Replay(#[from] bench_replay::Error),
    #[error(transparent)]
    Survey(#[from] bench_survey::Error),
    #[error("the translator is not available in this build or on this host; use --engine auto")]
    NoTranslator,
    #[error(
        "{} missing or without a result, so not checked against {}",
        counted(*count as u64, "benchmark"),
        baseline.display()
    )]
    Unchecked { count: usize, baseline: PathBuf },
    #[error(transparent)]
    ManPage(io::Error),
}

/// Arguments that each parse, but make no sense together.
#[derive(Debug, thiserror::Error)]
pub(super) enum UsageError {
    #[error("these lists make {count} combinations, and the limit is {limit}; split them")]
    TooManyCombinations { count: usize, limit: usize },
    #[error("{0} takes one name, variant, device, clock and size at a time")]
    SeveralCombinations(&'static str),
    #[error("--like goes with a source file or folder")]
    LikeWithoutSource,
    #[error("--check-on-host needs the source of {0}; name its source file or folder")]
    HostCheckWithoutSource(String),
    #[error("--manifest goes with a library in a PRC file")]
    ManifestWithoutLibrary,
    #[error(
        "{0} takes no message, so no --size or --input; `bench-runner list {0}` shows its options"
    )]
    MessageForOperation(String),
    #[error("{} is a program, and takes no {flag}", program.display())]
    FlagForProgram { program: PathBuf, flag: &'static str },
    #[error("{0} goes with a PRC application")]
    FlagForApplications(&'static str),
    #[error("{0} takes a guest, and this entry is a program")]
    ProgramEntry(&'static str),
    #[error("these entries are guests and programs, whose results differ; run them separately")]
    MixedEntries,
    #[error("--calibration takes no {0}")]
    FlagForCalibration(&'static str),

    #[error("standard output holds the result; name a file")]
    OutputToStdout,
    #[error("{} is a source; write to a .elf file", .0.display())]
    OutputIsSource(PathBuf),
    #[error("--plot needs several sizes, such as --size 16..16KB")]
    PlotOfOneSize,
    #[error("--plot draws SVG; name a file that ends in .svg")]
    PlotNotSvg,

    #[error("--to must come after --from")]
    EmptyTrace,
    #[error("a saved profile needs a second one, or a run, to differ from")]
    LoneSavedProfile,
    #[error("saved profiles are not run again; leave out the flags that would shape a run")]
    FlagsForSavedProfiles,
    #[error("a difference can be shown as a table or as JSON only")]
    DifferenceFormat,
    #[error("profile takes one combination of name, variant, device and size, or two")]
    TooManyProfiles,
}

/// A `--report` that names no format and file.
#[derive(Debug, thiserror::Error)]
#[error("write FORMAT=FILE, with one of {}", formats.join(", "))]
pub(super) struct BadReport {
    pub(super) formats: Vec<String>,
}

impl Error {
    /// Whether whoever was watching or reading has had enough, which is no failure.
    pub(super) fn is_stopped(&self) -> bool {
        matches!(self.measuring_cause(), Some(MeasureError::Stopped))
    }

    /// Whether the HLE lacks a call that a ROM would answer.
    pub(super) fn needs_rom(&self) -> bool {
        matches!(self.measuring_cause(), Some(MeasureError::Fault(GuestFault::Crash(crash))) if crash.needs_rom())
    }

    /// 2 for a mistake on the command line, and otherwise 1.
    pub(super) fn exit_code(&self) -> ExitCode {
        use bench_replay::Error::{StageAsOption, UnknownTable};

        let is_usage = match self {
            Self::Usage(_)
            | Self::File(FileError { problem: AccessError::InUse, .. })
            | Self::Gate(bench_gate::Error::UnknownEntry { .. })
            | Self::Inspect(bench_inspect::Error::Selection(_))
            | Self::Replay(UnknownTable { .. } | StageAsOption) => true,
            _ => matches!(self.measuring_cause(), Some(MeasureError::Request(_))),
        };
        ExitCode::from(if is_usage { 2 } else { 1 })
    }

    fn measuring_cause(&self) -> Option<&MeasureError> {
        match self {
            Self::Measure(cause)
            | Self::Gate(bench_gate::Error::Measure(cause))
            | Self::Inspect(bench_inspect::Error::Measure(cause))
            | Self::Survey(bench_survey::Error::Request(cause))
            | Self::Replay(bench_replay::Error::Measure(cause)) => Some(cause),
            _ => None,
        }
    }
}
