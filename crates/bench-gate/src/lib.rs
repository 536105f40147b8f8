//! The cycle gate: records counts in a baseline, holds later runs against it, and compares saved
//! results. It also lays those comparisons out, for people and for CI systems.
//!
//! A [`check::Gate`] reads a gate file, a [`check::GateRun`] measures its cases, and the verdict
//! against a [`Baseline`] is a [`compare::Comparison`].
//!
//! This crate is internal to `bench-runner`, and promises no API.

#![expect(missing_docs, reason = "most fields and error variants are explained by their names")]

mod baseline;
pub mod check;
pub mod compare;
mod error;
pub mod layout;
mod metrics;

pub use baseline::{Baseline, Record};
pub use error::{
    BadValue, BaselineError, EntryError, Error, GateFileError, LeakTestError, LimitError, Result,
};
pub use metrics::MetricLimit;
