//! The released Rust API. Each type wraps its counterpart in `bench-measure`, so that the internal
//! crates can change without it.

mod benchmark;
mod error;
mod guest;
mod source;

pub use benchmark::Benchmark;
pub use error::{Error, Result};
pub use guest::Guest;
pub use source::Source;
