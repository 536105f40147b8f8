//! The kinds of failure that a table of many implementations tells apart.

use super::file::FileProblem;
use super::guest::{CrashCause, GuestFault};
use super::kinds::Error;
use super::run::RunError;

/// Why an implementation has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// It is for another processor, or has an interface that cannot be measured.
    Skipped,
    /// It does not compile or link, or a file that comes with it cannot be read.
    Build,
    WrongAnswer,
    Fault,
    /// It needs more cycles or memory than it may have.
    Limit,
}

impl Error {
    /// `None` if the implementation is not to blame, but the request or the host.
    pub fn failure(&self) -> Option<Failure> {
        use bench_guest::build::BuildError;
        Some(match self {
            _ if self.memory_needed().is_some() => Failure::Limit,
            Self::File(file) => match file.problem {
                FileProblem::OtherProcessor(_) | FileProblem::OtherInterface(_) => Failure::Skipped,
                _ => Failure::Build,
            },
            Self::Run(RunError::Build(BuildError::MissingTool(_) | BuildError::Io(_))) => None?,
            Self::Run(RunError::Build(_) | RunError::GuestImage(_)) => Failure::Build,
            Self::WrongOutput(_) | Self::Run(RunError::CallFailed { .. }) => Failure::WrongAnswer,
            Self::Fault(GuestFault::Crash(crash))
                if matches!(crash.cause, CrashCause::CycleLimit(_)) =>
            {
                Failure::Limit
            }
            Self::Fault(GuestFault::EndlessRandomness { .. })
            | Self::Run(RunError::Memory(_) | RunError::HeapTooSmall { .. }) => Failure::Limit,
            Self::Fault(_) => Failure::Fault,
            Self::Request(_) | Self::Run(_) | Self::Stopped => None?,
        })
    }
}
