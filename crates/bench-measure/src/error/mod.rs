//! Why there is no result. The words of every message of this crate are in this folder.

mod failure;
mod file;
mod guest;
mod kinds;
mod manifest;
mod memory;
mod misconduct;
mod request;
mod run;
mod step;
mod value;

pub use failure::Failure;
pub use file::FileProblem;
pub(crate) use guest::last_lines;
pub use guest::{
    Crash, CrashCause, GuestFault, Misalignment, ModeHint, OutputProblem, WrongOutput,
};
pub use kinds::{Error, Result};
pub(crate) use manifest::UnknownStatus;
pub use manifest::{CallError, ManifestError};
pub use memory::{MemoryError, Misfit};
pub use misconduct::{ChangedRegister, Misconduct, Trespass};
pub use request::{HardwareError, JobError, RequestError, ScriptError, SourceError};
pub use run::{CallStatus, GuestImageError, HostError, RunError, StartError};
pub use step::{StepError, StepFailure, StepProblem, StepsError};
pub use value::{MessageTooLong, UnknownBenchmark, ValueError};
