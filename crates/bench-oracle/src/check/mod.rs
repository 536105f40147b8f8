//! Compares a guest's output with a host implementation's.

mod background;
mod checker;
mod mismatch;

pub use background::BackgroundChecker;
pub use checker::Checker;
pub use mismatch::{Mismatch, Part, compare, compare_from};
