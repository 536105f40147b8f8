//! The first difference between a guest's bytes and the right ones.

use std::fmt;

/// How many bytes of each side a mismatch keeps.
const EXCERPT_BYTES: usize = 8;

/// What a guest produces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// A ciphertext or a plaintext.
    Output,
    Digest,
    Tag,
    /// That of a public-key operation.
    Result,
}

/// How a guest's bytes first differ from the right ones.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    #[error("the {part} has {found} bytes, not {expected}")]
    Length { part: Part, found: usize, expected: usize },
    #[error(
        "from byte {offset}, the {part} is {}, not {}",
        hex::encode(found),
        hex::encode(expected)
    )]
    Bytes { part: Part, offset: u64, found: Vec<u8>, expected: Vec<u8> },
}

/// Compares the whole of a `part`.
pub fn compare(part: Part, found: &[u8], expected: &[u8]) -> Result<(), Mismatch> {
    compare_from(0, part, found, expected)
}

/// Compares the piece of a `part` that begins at byte `start`.
pub fn compare_from(start: u64, part: Part, found: &[u8], expected: &[u8]) -> Result<(), Mismatch> {
    if found == expected {
        return Ok(());
    }
    let Some(at) = found.iter().zip(expected).position(|(a, b)| a != b) else {
        return Err(Mismatch::Length { part, found: found.len(), expected: expected.len() });
    };
    let [found, expected] =
        [found, expected].map(|bytes| bytes[at..bytes.len().min(at + EXCERPT_BYTES)].to_vec());
    Err(Mismatch::Bytes { part, offset: start + at as u64, found, expected })
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Output => "output",
            Self::Digest => "digest",
            Self::Tag => "tag",
            Self::Result => "result",
        })
    }
}
