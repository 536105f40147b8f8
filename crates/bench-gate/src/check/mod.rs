//! The cycle gate: measures some benchmarks, and holds them against a baseline.

mod case;
mod constant_time;
mod entry;
mod explain;
mod gate;
mod gate_file;
mod globs;
mod pairing;
mod run;
mod verdict;

pub use case::Case;
pub use constant_time::LeakTest;
pub use explain::Profiler;
pub use gate::{Gate, Selection};
pub use run::GateRun;
