//! What goes in and out of bench-runner, whatever it is about: files, their TOML and JSON formats,
//! the wording of numbers and hints, and the early end of the process.
//!
//! This crate is internal to `bench-runner`, and promises no API.

#![expect(missing_docs, reason = "most fields and error variants are explained by their names")]

pub mod files;
pub mod formats;
pub mod process;
pub mod text;

/// The version of bench-runner, which all its crates share.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
