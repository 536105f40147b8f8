//! Reruns five papers on the emulated Palm, sets our figures beside theirs, and tests their claims.
//!
//! A [`analysis::ReplayPlan`] turns a paper's data files into runs, [`simulation::simulate`] does
//! them, and the plan turns their records into cells and conclusions, which [`layout`] makes a
//! report of. Every run is a [`paper::RunSpec`], which prints as the command that repeats it.
//!
//! This crate is internal to `bench-runner`, and promises no API.

#![expect(missing_docs, reason = "most fields and error variants are explained by their names")]

pub mod analysis;
mod error;
pub mod layout;
pub mod paper;
mod published;
pub mod simulation;
#[cfg(test)]
mod tests;

pub use error::{BadSelector, Error, Result};
pub use published::with_published_figure;
