//! Looks into a run: the profiler, the tracer, the search for timing leaks, the GDB stub, and a
//! real ROM worked by pen and keys. Each folder holds one tool, with its results and their layout.
//!
//! This crate is internal to `bench-runner`, and promises no API.

#![expect(missing_docs, reason = "most fields and error variants are explained by their names")]

pub mod boot;
pub mod debug;
mod error;
pub mod leakage;
pub mod profile;
mod title;
pub mod trace;

pub use error::{ConnectionError, Error, Result, SecretError, SelectionError};
