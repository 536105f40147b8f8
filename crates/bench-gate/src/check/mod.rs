//! The cycle gate: measures some benchmarks, and holds them against a baseline.

mod case;
mod gate_file;
mod verdict;

pub use case::Case;
pub use gate_file::cases;
pub use verdict::GateRun;
