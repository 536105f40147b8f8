//! Runs a benchmark or a program to its end, and checks what it gives.

mod benchmark;
mod conduct;
mod exchange;
mod fingerprint;
mod folder;
mod host;
mod invocation;
mod memory;
mod monitor;
mod on_host;
mod operator;
mod program;
mod samples;
mod session;
mod stack;
mod transfer;
pub mod vectors;
mod workload;

pub use benchmark::{measure, references};
pub use fingerprint::timing_model_hash;
pub(crate) use folder::{Expected, verify};
pub use invocation::Invocation;
pub(crate) use memory::guest::for_real_palm;
pub use monitor::{Milestone, Monitor, NoMonitor};
pub use operator::{ActionEnd, Operated, Operator};
pub use program::Program;
pub use workload::{RunResult, Workload};
