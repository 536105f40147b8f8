//! What `run`, `exec` and `list` show: measurements, sweeps over sizes, programs' results and the
//! catalogue. Nothing here measures.
//!
//! This crate is internal to `bench-runner`, and promises no API.

pub mod catalogue;
pub mod execution;
pub mod measurement;
mod rows;
pub mod sweep;
