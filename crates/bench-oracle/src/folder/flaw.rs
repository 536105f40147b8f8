//! How a folder's code is wrong.

use crate::check::Mismatch;

/// Why a folder's code gets no timing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("it does not define {function}")]
    Absent { function: String },
    #[error("{function} returned {status}, not 0")]
    Failed { function: String, status: i32 },
    #[error("{function} says that it wrote {written} bytes, where api.h allows {room}")]
    TooLong { function: String, written: u32, room: u32 },
    #[error("{function} does not agree with the call before it: {mismatch}")]
    RoundTrip { function: String, mismatch: Mismatch },
    #[error("{function} accepts a forgery, in which byte {offset} of {length} was changed")]
    Forgery { function: String, offset: usize, length: usize },
    #[error("{function} gives another output than its known answer's")]
    Unconfirmed { function: String },
    #[error("it fails a known answer from {origin}, in its {field}: {mismatch}")]
    KnownAnswer { origin: String, field: &'static str, mismatch: Mismatch },
    #[error(
        "its outputs do not have the {name} that comes with it: {found:.16}, not {expected:.16}\n\
         The 68000 is big-endian, its long has 32 bits and its char is signed; the code may assume \
         otherwise"
    )]
    Checksum { name: &'static str, found: String, expected: String },
}
