//! What can go wrong in a build.

use std::io;

use crate::catalogue::FormatError;
use crate::image::ImageError;

/// The largest chunk that Palm OS 3.3's memory manager allocates.
pub(super) const CHUNK_LIMIT: usize = 65_505;

/// Why no image was built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The cross compiler is not on the path.
    #[error("{0} was not found; on Debian or Ubuntu: sudo apt install gcc-m68k-linux-gnu")]
    MissingTool(String),
    /// The compiler or the linker refused. The text is its own.
    #[error("{0}")]
    Tool(String),
    /// Palm OS could not hold a library of this name.
    #[error("'{0}': a name has 1 to 31 letters, digits and '-', '_' or '.'")]
    BadName(String),
    /// The code would not run on a 68000, or not as a Palm OS resource.
    #[error("{place}: {defect}")]
    Unfit {
        /// The function and line, or the address.
        place: String,
        /// What is wrong there.
        defect: Defect,
    },
    /// So many bytes would have to lie in one chunk.
    #[error(
        "{0} bytes of code and data must lie in one chunk, and Palm OS allows {CHUNK_LIMIT}; build \
         with -Os, or move tables out with IN_RESOURCE"
    )]
    TooLarge(usize),
    /// A library lacks `GUEST_NEEDS`.
    #[error("the library does not state its context and stack; add GUEST_NEEDS once")]
    NeedsNotStated,
    /// The description beside a fixture cannot be read.
    #[error(transparent)]
    ReadDescription(#[from] FormatError),
    /// A description cannot be written as TOML.
    #[error(transparent)]
    WriteDescription(#[from] toml::ser::Error),
    /// The linker's output could not be read.
    #[error("the linker wrote {0}")]
    Image(#[from] ImageError),
    /// A file could not be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// What the compiler and the linker let through at one place in the code.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Defect {
    /// This instruction of a later processor.
    #[error("{0}, which a 68000 does not have")]
    LaterInstruction(&'static str),
    /// Words that disassemble to this.
    #[error("`{0}` is no 68000 instruction; data goes in .rodata")]
    NotAnInstruction(String),
    /// An index such as `p[-2]`.
    #[error(
        "GCC miscompiles a constant negative index when int has 16 bits; keep a second pointer \
         that starts further back, or use a 32-bit int"
    )]
    NegativeIndex,
    /// A variable in a code resource.
    #[error(
        "a code resource cannot have writable globals; make it const, move it into the context, \
         or build with --globals"
    )]
    WritableGlobal,
    /// A reference into another resource, which may lie anywhere.
    #[error("a table marked IN_RESOURCE is used by name; lock its resource instead")]
    ResourceUsedByName,
    /// A pointer in a code resource.
    #[error(
        "an absolute address, which nothing relocates in a code resource; replace a table of \
         pointers with offsets or a switch, or build with --globals"
    )]
    AbsoluteAddress,
    /// A pointer that is not an aligned long.
    #[error("an address that is short or packed cannot be relocated")]
    PackedAddress,
}
