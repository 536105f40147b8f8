//! PRC files for a real Palm to run.

mod benchmark;
mod calibration;

pub use benchmark::Export;
pub use calibration::Calibration;
