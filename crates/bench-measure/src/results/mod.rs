//! Results, as plain data. The fields are those of `--format json`.

mod execution;
mod functions;
mod measurement;
mod name;
mod what_if;

pub use execution::{Execution, Span, TakenStep};
pub use functions::{FunctionCycles, distinct_ending, paired_names};
pub use measurement::{
    Breakdown, Measurement, Provenance, Published, Sample, cycles_per_call, named_parts,
    published_speed,
};
pub use name::{ResultName, device_label, platform_label};
pub use what_if::WhatIf;
