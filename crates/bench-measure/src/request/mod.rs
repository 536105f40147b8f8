//! What to measure: as it is asked for, and as a job with nothing left open.

mod benchmark;
mod job;
mod matrix;
mod message;
pub mod values;

pub use benchmark::Benchmark;
pub use job::Job;
pub use matrix::{combinations, machines, or_unset};
pub use message::Message;
