//! What to measure: as it is asked for, and as a job with nothing left open.

mod benchmark;
mod folder;
mod interaction;
mod job;
mod matrix;
mod message;
mod steps;
pub mod values;

pub use benchmark::Benchmark;
pub use interaction::Interaction;
pub(crate) use job::CALL_CYCLES;
pub use job::Job;
pub use matrix::{combinations, machines, or_unset};
pub use message::Message;
pub use steps::{PalmText, Step, Steps, parse_seconds, parse_steps, parse_steps_in};
