//! What can be wrong with a catalogue file, or with a guest's own description.

use super::options::{OPTION_SLOTS, Value};

/// A mistake in a catalogue file.
#[derive(Debug, thiserror::Error)]
#[error("catalogue/{file}: {problem}")]
#[non_exhaustive]
pub struct CatalogueError {
    /// The file's name.
    pub file: String,
    /// The mistake.
    pub problem: FamilyError,
}

/// A mistake in the text of one family.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FamilyError {
    /// It is not the TOML of a family. The error has the line and the column.
    #[error(transparent)]
    Toml(#[from] toml::de::Error),
    /// Its `version` is not this one.
    #[error("version must be {0}")]
    Version(u32),
    /// Two algorithms answer to this name.
    #[error("the name '{0}' is taken (punctuation aside)")]
    NameTaken(String),
    /// One entry is inconsistent.
    #[error("{algorithm}: {problem}")]
    Entry {
        /// The entry's name.
        algorithm: String,
        /// What is wrong with it.
        problem: EntryError,
    },
}

/// An inconsistency within one algorithm's entry.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EntryError {
    /// Its `like` gives this name, which no entry above it has.
    #[error("no earlier entry is called '{0}'")]
    NoEarlierEntry(String),
    /// This option does not allow its own default.
    #[error("option '{0}' needs `values` or a `range` with its default")]
    BadDefault(String),
    /// This option's slot is taken, or out of range.
    #[error("option '{0}' needs a slot of its own, below {OPTION_SLOTS}")]
    BadSlot(String),
    /// An image, a refusal or a test vector sets this option to a value that it cannot have.
    #[error("{0}={1} is not among its options")]
    UnknownSetting(String, Value),
    /// It has no image, or blocks of no length.
    #[error("it needs an image, and `block_bytes` above 0")]
    Incomplete,
    /// This `paper` image has flags of its own.
    #[error("image '{0}': all paper guests share one set of flags")]
    OwnPaperFlags(String),
    /// This image has `constant_time`, but is not `tuned`, or that variant has an image of its own.
    #[error("image '{0}': `constant_time` is for a tuned image, where no other has that variant")]
    MisplacedConstantTime(String),
    /// A test vector from this source has nothing to compare, or lengths that disagree.
    #[error("an answer from {0} needs a `result`, or an `output` as long as its `input`")]
    BadTestVector(String),
}

/// Why a text is no [`Description`](super::Description).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// It is not the TOML of one. The error has the line and the column.
    #[error(transparent)]
    Toml(#[from] toml::de::Error),
    /// It has another `version`.
    #[error("it was made by another version of bench-runner; build it again")]
    Version,
}

impl FormatError {
    /// For text inside an image, where a user could not look up a line.
    fn without_place(&self) -> String {
        match self {
            Self::Toml(error) => error.message().to_owned(),
            Self::Version => self.to_string(),
        }
    }
}

/// Why a guest from outside the catalogue cannot be given an entry.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DescriptionError {
    /// Its image holds no description.
    #[error(
        "an ELF file, but no guest; `bench-runner build` makes one, and `bench-runner exec` runs a \
         plain program"
    )]
    Missing,
    /// The description in its image cannot be read.
    #[error("its description is unusable: {}", .0.without_place())]
    Unreadable(FormatError),
    /// It claims to compute this algorithm, which the catalogue lacks.
    #[error("no algorithm is called '{0}'")]
    UnknownAlgorithm(String),
    /// The entry would be inconsistent.
    #[error(transparent)]
    Entry(#[from] EntryError),
}
