//! A survey as tables, plots and data files.

mod plots;
mod report;
mod tables;

pub use report::report;
