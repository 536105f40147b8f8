//! Runs a guest on an emulated Palm, checks its output, and returns the counts as data. Nothing
//! here prints, and nothing knows of papers or output formats.
//!
//! A [`request::Benchmark`] names a [`guest::Guest`] and a [`device::Platform`]. It is resolved to
//! a [`request::Job`], which [`run::measure`] turns into a [`results::Measurement`].
//!
//! This crate is internal to `bench-runner`, and promises no API.

#![expect(missing_docs, reason = "most fields and error variants are explained by their names")]

pub mod compile;
pub mod device;
mod driver;
pub mod error;
pub mod export;
pub mod folder;
pub mod guest;
pub mod instrument;
pub mod request;
pub mod results;
pub mod run;
pub mod symbols;
#[cfg(test)]
mod tests;
