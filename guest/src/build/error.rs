//! What can go wrong in a build.

use std::io;

use super::recipe::Recipe;
use crate::catalogue::FormatError;
use crate::image::{Image, ImageError};

/// The largest chunk that Palm OS 3.3's memory manager allocates.
pub(super) const CHUNK_LIMIT: usize = 65_505;

/// Why no image was built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The cross compiler is not on the path.
    #[error("{0} was not found; on Debian or Ubuntu: sudo apt install gcc-m68k-linux-gnu")]
    MissingTool(String),
    /// The compiler that the user named is not there.
    #[error("the compiler '{0}' was not found; give --cc a command on the path, or a file")]
    MissingCompiler(String),
    /// The compiler that the user named makes other code.
    #[error("'{0}' is not a GCC or Clang for the 68000; give --cc one such as m68k-elf-gcc")]
    NotCrossCompiler(String),
    /// This compiler has no C++ front end.
    #[error(
        "{0} cannot compile C++; on Debian or Ubuntu: sudo apt install g++-m68k-linux-gnu. A C \
         source must end in a lower-case .c"
    )]
    NoCxx(String),
    /// Clang's `int` always has 32 bits.
    #[error("only GCC has a 16-bit int; leave out --short-int and --variant paper, or --cc")]
    ShortIntNeedsGcc,
    /// The compiler refused. The text is its own.
    #[error("{0}")]
    Tool(String),
    /// The compiler was stopped after this long on one file.
    #[error("the compiler was still running after {} s; --build-timeout sets another limit", .0.as_secs())]
    CompilerTime(std::time::Duration),
    /// The compiler was stopped for the memory that it took.
    #[error("the compiler took more than {gigabytes} GB of memory")]
    CompilerMemory {
        /// The limit.
        gigabytes: u64,
    },
    /// The assembler or the linker refused. The text is its own.
    #[error("{0}")]
    Layout(String),
    /// A section cannot be loaded as it asks.
    #[error("the section '{name}' {problem}")]
    Section {
        /// The section's name.
        name: String,
        /// What it asks for.
        problem: SectionProblem,
    },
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

impl BuildError {
    /// A tool's refusal, as that of the assembler or the linker.
    pub(super) fn at_layout(self) -> Self {
        match self {
            Self::Tool(text) => Self::Layout(text),
            other => other,
        }
    }

    /// C from a system that writes names in capitals is taken for C++, with baffling complaints.
    pub(super) fn with_any_doubt_of_language(self, recipe: &Recipe) -> Self {
        let parts = recipe.parts.iter().flat_map(|part| &part.sources);
        let mut sources = recipe.sources.iter().chain(parts);
        let Some(source) = sources.find(|it| it.extension().is_some_and(|end| end == "C")) else {
            return self;
        };
        let doubt = format!(
            "\n{} was compiled as C++, because it ends in a capital .C; if it is C, rename it to \
             end in .c",
            source.display()
        );
        match self {
            Self::Tool(text) => Self::Tool(text + &doubt),
            Self::Layout(text) => Self::Layout(text + &doubt),
            other => other,
        }
    }

    /// Whether a copy in the heap may do what a position-independent resource could not.
    pub(super) fn is_cured_by_relocation(&self, recipe: &Recipe) -> bool {
        match self {
            // PC-relative code reaches only 32 KB.
            Self::Layout(_) => true,
            Self::Section { problem, .. } => {
                matches!(problem, SectionProblem::Aligned(_) | SectionProblem::Constructors)
            }
            // An author can do without them, and is told how; an object is as it is.
            Self::Unfit { defect: Defect::WritableGlobal | Defect::AbsoluteAddress, .. } => {
                recipe.has_compiled_sources()
            }
            _ => false,
        }
    }
}

/// Why a section cannot be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SectionProblem {
    /// It holds thread-local variables.
    #[error("holds thread-local variables; there is one thread, so make them static")]
    ThreadLocal,
    /// It is the global offset table.
    #[error("comes from -fPIC, whose code takes A5 from Palm OS; compile without that flag")]
    OffsetTable,
    /// It is `.init` or `.fini`.
    #[error("holds code from .init or .fini, which nothing runs; use a constructor function")]
    Fragments,
    /// A linker script cannot name it.
    #[error("has a name that cannot be linked; use letters, digits, '.' and '_'")]
    Name,
    /// It lacks the flag that has it loaded.
    #[error("is used, but not loaded; declare it with the flag \"a\", or use .rodata")]
    NotAllocated,
    /// It asks for more alignment than its place has.
    #[error("asks for an alignment of {0} bytes; a resource has 2, and a library at most 65,536")]
    Aligned(u64),
    /// It lists constructors, in code without globals.
    #[error("lists constructors, which a code resource cannot run; build with --globals")]
    Constructors,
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
    /// A pointer in a resource of data.
    #[error("a table marked IN_RESOURCE holds an address, which nothing relocates; use offsets")]
    AddressInTable,
    /// A pointer that is not an aligned long.
    #[error("an address that is short or packed cannot be relocated")]
    PackedAddress,
}

impl Defect {
    pub(super) fn at(self, image: &Image, address: u32) -> BuildError {
        BuildError::Unfit { place: image.place(address), defect: self }
    }
}
