//! Follows a run instruction by instruction, for profilers and tracers.

mod mnemonics;
mod probe;
mod sites;

pub use mnemonics::cycles_by_mnemonic;
pub use probe::{Probe, Retired, Totals, run_instrumented};
pub use sites::{CodeMap, Site, Sites};
