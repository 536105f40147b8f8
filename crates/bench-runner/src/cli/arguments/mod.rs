//! The groups of arguments that several commands take.

mod batch;
mod benchmark;
mod ci_format;
mod combinations;
mod format;
mod gate;
mod hardware;
mod host;
mod interaction;
mod platform;
mod study;
mod workload;

pub(crate) use batch::BatchArgs;
pub(crate) use benchmark::BenchmarkArgs;
pub(crate) use ci_format::{CiFormatArgs, Renderings};
pub(crate) use combinations::only;
pub(crate) use format::{Format, FormatArgs};
pub(crate) use gate::Take;
pub(crate) use host::{EngineArgs, JobsArgs};
pub(crate) use interaction::{InteractionArgs, check_screenshots};
pub(crate) use platform::PlatformArgs;
pub(crate) use study::{Study, StudyArgs};
pub(crate) use workload::{PhaseArgs, TopArgs, WorkloadArgs, is_program};
