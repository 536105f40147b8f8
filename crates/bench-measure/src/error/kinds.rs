//! The top-level error, by who can put it right.

use std::io;
use std::path::Path;

use bench_io::files::FileError;

use super::file::FileProblem;
use super::guest::{Crash, CrashCause, GuestFault, WrongOutput};
use super::memory::MemoryError;
use super::request::{RequestError, SourceError};
use super::run::RunError;
use super::value::UnknownBenchmark;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no result. The text names the cause and, where there is one, the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Request(#[from] RequestError),
    #[error(transparent)]
    File(Box<FileError<FileProblem>>),
    #[error(transparent)]
    Fault(#[from] GuestFault),
    #[error(transparent)]
    WrongOutput(Box<WrongOutput>),
    #[error(transparent)]
    Run(#[from] RunError),
    /// A monitor has given up the run, or the reader of its output has left.
    #[error("stopped before the end")]
    Stopped,
}

impl Error {
    /// Blames the file at `path`.
    pub fn file(path: &Path, problem: impl Into<FileProblem>) -> Self {
        Self::File(Box::new(FileError::new(path, problem)))
    }

    /// The least memory that a run needs, if it failed because not even extended memory has that.
    pub fn memory_needed(&self) -> Option<u64> {
        match self {
            Self::Run(RunError::Memory(MemoryError::Exhausted { bytes, .. })) => Some(*bytes),
            Self::Fault(GuestFault::Crash(crash)) => match crash.cause {
                CrashCause::StackExhausted { needed, .. } => Some(needed.into()),
                _ => None,
            },
            _ => None,
        }
    }

    pub(crate) fn run(cause: impl Into<RunError>) -> Self {
        Self::Run(cause.into())
    }

    /// Whether a guest has broken a rule of its calls.
    pub(crate) fn is_misconduct(&self) -> bool {
        matches!(self, Self::Fault(GuestFault::Crash(crash))
            if matches!(crash.cause, CrashCause::Misconduct { .. }))
    }

    /// A failure to write to a stream. A reader that has left is no fault of ours.
    pub fn writing(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::Stopped,
            _ => RunError::Output(error).into(),
        }
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        Self::file(&error.path, error.problem)
    }
}

impl From<WrongOutput> for Error {
    fn from(error: WrongOutput) -> Self {
        Self::WrongOutput(Box::new(error))
    }
}

impl From<SourceError> for Error {
    fn from(error: SourceError) -> Self {
        Self::Request(error.into())
    }
}

impl From<UnknownBenchmark> for Error {
    fn from(error: UnknownBenchmark) -> Self {
        Self::Request(error.into())
    }
}

impl From<Crash> for Error {
    fn from(crash: Crash) -> Self {
        Self::Fault(GuestFault::Crash(Box::new(crash)))
    }
}
