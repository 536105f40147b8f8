//! What can be wrong with an ELF file.

/// Why a file is no usable image.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImageError {
    /// It is ELF, but not for this CPU.
    #[error("an ELF file for {0}, not the 68000; build it with m68k-linux-gnu-gcc -m68000")]
    WrongProcessor(&'static str),
    /// It is for a later CPU of the family, and has an instruction that shows it.
    #[error(
        "an ELF file for a later CPU than the 68000: it has {instruction} at {place}; build it \
         with -m68000"
    )]
    LaterProcessor {
        /// Such as "the 68020's long multiply".
        instruction: &'static str,
        /// Its function and line, or its address.
        place: String,
    },
    /// It is an object file or a shared library.
    #[error("an ELF file that is not a linked program; link it with -static -nostdlib")]
    NotLinked,
    /// It is cut short, or inconsistent.
    #[error("a damaged ELF file: {0}")]
    Damaged(#[from] Damage),
}

/// How an ELF file is damaged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Damage {
    /// A header or a table cannot be read.
    #[error(transparent)]
    Unreadable(object::Error),
    /// Its sections hold more bytes than the file.
    #[error("its sections overlap")]
    SectionsOverlap,
    /// Its segments hold more bytes than they take in memory, or than the file could.
    #[error("its segments' sizes disagree")]
    SegmentSizes,
}

impl From<object::Error> for ImageError {
    fn from(error: object::Error) -> Self {
        Self::Damaged(Damage::Unreadable(error))
    }
}
