//! What a guest's output is checked against: independent host implementations of every algorithm in
//! the catalogue, and files of test vectors. It knows nothing of the emulator.
//!
//! [`Oracle::find`] gives an algorithm's implementation, and a [`Checker`] follows one message
//! through it.
//!
//! This crate is internal to `bench-runner`, and promises no API.

#![expect(missing_docs, reason = "most fields and error variants are explained by their names")]

mod check;
mod error;
pub mod folder;
mod model;
mod pubkey;
mod random;
mod registry;
mod symmetric;
pub mod vector_file;

pub use check::{BackgroundChecker, Checker, Mismatch, Part, compare, compare_from};
pub use error::{OperandError, VectorFileError};
pub use model::{Aead, BlockCipher, Hasher, Inputs, Model, Operands, Oracle};
pub use random::Random;
