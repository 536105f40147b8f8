//! A taint tracker: it follows which bits of the registers, flags and memory depend on a secret,
//! and notes each instruction and OS call whose time does.
//!
//! A [`Tracker`] observes one run. It is sound up to its first [`Use`] that
//! [steers](Cause::steers): until then, whatever another secret would change is marked.
//!
//! This crate is internal to `bench-runner`, and promises no API.

#![expect(missing_docs, reason = "most fields and variants are explained by their names")]

mod calls;
mod code;
mod flags;
mod memory;
mod report;
mod shadow;
mod step;
mod tracker;
mod value;

pub use code::CLASSIFY_MARKER;
pub use report::{Cause, Operands, Report, Tally, Use};
pub use shadow::Rules;
pub use tracker::{Tracker, Watch};
