//! What is measured.

use std::fmt;
use std::path::Path;

use super::error::{Result, released};

/// An algorithm, with the 68000 code that claims to compute it.
#[derive(Clone)]
pub struct Guest(pub(super) bench_measure::guest::Guest);

impl Guest {
    /// A guest of the catalogue, by name or alias. Case and punctuation do not matter.
    pub fn built_in(name: &str) -> Result<Self> {
        bench_measure::guest::Guest::built_in(name).map(Self).map_err(released)
    }

    /// A guest that `bench-runner build` made, or a period library that has a built-in manifest.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        bench_measure::guest::Guest::from_file(path).map(Self).map_err(released)
    }

    /// A system library or a GLib in a PRC file, called as the file `manifest` says.
    pub fn from_library(path: impl AsRef<Path>, manifest: impl AsRef<Path>) -> Result<Self> {
        bench_measure::guest::Guest::from_library(path, manifest).map(Self).map_err(released)
    }

    /// Its name in results.
    pub fn name(&self) -> &str {
        self.0.name()
    }
}

impl fmt::Debug for Guest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
