//! A user's own code.

use std::fmt;
use std::path::PathBuf;

use super::error::{Result, released};
use super::guest::Guest;

/// C and assembly that implement `guest.h`, or a SUPERCOP or NIST lightweight-cryptography folder.
///
/// Building needs `m68k-linux-gnu-gcc` on the path.
#[derive(Clone, Default, PartialEq, Eq)]
#[must_use]
pub struct Source(bench_measure::compile::Source);

impl Source {
    /// Source files, or one folder.
    pub fn new<P: Into<PathBuf>>(paths: impl IntoIterator<Item = P>) -> Self {
        Self(bench_measure::compile::Source::new(paths))
    }

    /// Says that it computes this built-in algorithm, whose test vectors and host implementation
    /// then check it.
    pub fn like(mut self, algorithm: &str) -> Self {
        self.0.like = Some(algorithm.to_owned());
        self
    }

    /// Adds a compiler flag, after our own.
    pub fn flag(mut self, flag: &str) -> Self {
        self.0.flags.push(flag.to_owned());
        self
    }

    /// Has it compiled with the host's `cc` as well. Each run must then give the same output there.
    pub fn check_on_host(mut self) -> Self {
        self.0.check_on_host = true;
        self
    }

    /// Compiles it, and checks it against any file of test vectors in its folder.
    pub fn build(&self) -> Result<Guest> {
        self.0.build().map(Guest).map_err(released)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
