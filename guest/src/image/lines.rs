//! From link addresses to the lines of the source.

use std::fmt;

use addr2line::gimli;
use serde::{Deserialize, Serialize};

/// A place in a source file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SourceLine {
    /// The path as compiled: for a built-in guest, relative to `guest/`.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// An image's DWARF line tables.
pub struct Lines<'a>(pub(super) addr2line::Context<gimli::EndianSlice<'a, gimli::BigEndian>>);

impl Lines<'_> {
    /// The source of the instruction at a link address.
    pub fn at(&self, address: u32) -> Option<SourceLine> {
        source_line(self.0.find_location(address.into()).ok()??)
    }

    /// As [`at`](Self::at), followed by each line into which that one was inlined.
    pub fn inlined_at(&self, address: u32) -> Vec<SourceLine> {
        let mut frames = self.0.find_frames(address.into()).skip_all_loads().ok();
        let next = || source_line(frames.as_mut()?.next().ok()??.location?);
        std::iter::from_fn(next).collect()
    }
}

fn source_line(location: addr2line::Location) -> Option<SourceLine> {
    let file = location.file?.trim_start_matches("./").replace("/./", "/");
    Some(SourceLine { file, line: location.line? })
}
