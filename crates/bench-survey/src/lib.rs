//! Finds every implementation in a tree of folders, and measures them all.
//!
//! [`find`] lists the folders. A [`Survey`] makes a task of each under each set of flags, does
//! those tasks, and gathers their [`Row`]s. [`report`] lays them out.
//!
//! This crate is internal to `bench-runner`, and promises no API.

#![expect(missing_docs, reason = "most fields and error variants are explained by their names")]

mod contents;
mod discovery;
mod error;
mod failure;
mod hashing;
mod layout;
mod measure;
mod request;
mod row;
mod survey;

pub use discovery::{Implementation, find};
pub use error::{Error, ValueError};
pub use layout::report;
pub use request::{Flags, NameFilter, NamePattern, Survey, operation};
pub use row::{Row, Status, Surveyed};
pub use survey::Build;
