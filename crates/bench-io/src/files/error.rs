//! Why a file cannot be used.

use std::io;
use std::path::{Path, PathBuf};

/// A file, and what is wrong with it.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct FileError<Problem = AccessError> {
    pub path: PathBuf,
    pub problem: Problem,
}

impl<Problem> FileError<Problem> {
    /// Blames the file at `path`.
    pub fn new(path: &Path, problem: impl Into<Problem>) -> Self {
        Self { path: path.to_owned(), problem: problem.into() }
    }
}

/// Why a file cannot be read or written, whatever it holds.
#[derive(Debug, thiserror::Error)]
pub enum AccessError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("a folder; name a file")]
    IsFolder,
    #[error("a file; name a folder")]
    IsFile,
    #[error("larger than the limit of {} MB", limit >> 20)]
    TooLarge { limit: u64 },
    #[error("not text in UTF-8; save it in that encoding")]
    NotText,
    #[error("read-only; make it writable, or name another file")]
    ReadOnly,
    #[error("already one of this command's files, and would be lost; write to another")]
    InUse,
}

impl AccessError {
    /// Whether the disk, or the user's share of it, has no room.
    pub fn is_disk_full(&self) -> bool {
        use io::ErrorKind::{QuotaExceeded, StorageFull};

        matches!(self, Self::Io(error) if matches!(error.kind(), StorageFull | QuotaExceeded))
    }
}
