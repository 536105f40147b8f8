//! What to build, and how.

use std::path::{Path, PathBuf};

use super::compiler::Family;
use super::flags;
use super::language::Language;
use crate::catalogue::Variant;

/// What an image is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// A Palm OS system library that implements `guest.h`.
    Library,
    /// The same, but with globals and absolute addresses: it runs from a copy in the heap.
    RelocatedLibrary,
    /// A Palm OS application without globals, which starts at `PilotMain`.
    Application,
    /// A bare program at 0x4000, which starts at `main`.
    Program,
}

impl Target {
    fn runs_in_storage(self) -> bool {
        matches!(self, Self::Library | Self::Application)
    }
}

/// Sources with their own headers or macros, such as a primitive that another one calls.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Part {
    /// Relative to the recipe's root.
    pub sources: Vec<PathBuf>,
    /// Preprocessor flags. They come before the recipe's, and the image does not record them.
    pub flags: Vec<String>,
}

/// All that decides an image's bytes, apart from the SDK and the compiler.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recipe {
    /// The name, which a library also has under Palm OS: at most 31 letters, digits and `-_.`.
    pub name: String,
    /// What to link.
    pub target: Target,
    /// The folder that `sources` are relative to. It is searched for headers, too.
    pub root: PathBuf,
    /// Files of any [`Language`].
    pub sources: Vec<PathBuf>,
    /// Further sources, which need flags of their own.
    pub parts: Vec<Part>,
    /// The command of a compiler other than Debian's GCC.
    pub compiler: Option<String>,
    /// Which set of optimisation flags to use.
    pub variant: Variant,
    /// Whether to link the period runtime, as the `paper` variant does in any case.
    pub period_runtime: bool,
    /// Whether `int` has 16 bits, as on Palm OS, or 32.
    pub short_int: bool,
    /// Further compiler flags, which come last.
    pub flags: Vec<String>,
    /// Whether the code is a user's: it may have warnings and any size, and need not align its bytes.
    pub from_user: bool,
    /// For a folder with an `api.h`, the preprocessor flags of its adapter and of `sources`.
    pub folder_flags: Option<Vec<String>>,
    /// Whether the first of two definitions is taken, as from the archive that SUPERCOP links.
    pub allows_duplicates: bool,
    /// How long the compiler may take for one file.
    pub time_limit: Option<std::time::Duration>,
}

impl Recipe {
    /// A recipe for fast code. `int` has 32 bits in a program or a relocated library.
    pub fn new(name: &str, target: Target, root: &Path, sources: Vec<PathBuf>) -> Self {
        Self {
            name: name.to_owned(),
            target,
            root: root.to_owned(),
            sources,
            parts: Vec::new(),
            compiler: None,
            variant: Variant::Tuned,
            period_runtime: false,
            short_int: target.runs_in_storage(),
            flags: Vec::new(),
            from_user: false,
            folder_flags: None,
            allows_duplicates: false,
            time_limit: None,
        }
    }

    /// The flags that shape the code. The image records them.
    pub(super) fn code_flags(&self, family: Family) -> Vec<&str> {
        let own = self.flags.iter().map(String::as_str);
        if family == Family::Clang {
            return flags::CLANG.iter().copied().chain(own).collect();
        }
        let mut all = flags::SAFE.to_vec();
        if self.short_int {
            all.extend(flags::SHORT_INT);
        }
        if self.target.runs_in_storage() {
            all.extend(flags::POSITION_INDEPENDENT);
        }
        all.extend(if self.variant == Variant::Paper { flags::PAPER } else { flags::FAST });
        all.extend(own);
        all
    }

    /// Whether some of the code was compiled elsewhere.
    pub(super) fn has_compiled_sources(&self) -> bool {
        self.sources
            .iter()
            .chain(self.parts.iter().flat_map(|part| &part.sources))
            .any(|source| Language::of(source) == Some(Language::Compiled))
    }
}
