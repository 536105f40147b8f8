//! Writing that leaves either the old file or the new one, never a part.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use super::error::{AccessError, FileError};

/// Makes a folder if need be, and fails unless it can be written to.
pub fn prepare_folder(folder: &Path) -> Result<(), FileError> {
    if folder.is_file() {
        return Err(FileError::new(folder, AccessError::IsFile));
    }
    let probe = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    probe.map(drop).map_err(|error| FileError::new(folder, error))
}

/// Replaces a file, or leaves the old one whole.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), FileError> {
    let mut draft = AtomicFile::new(path)?;
    draft.write_all(contents.as_ref()).map_err(|error| FileError::new(path, error))?;
    draft.commit()
}

/// A file's next contents, which take its place on [`commit`](Self::commit) and not before.
#[derive(Debug)]
pub struct AtomicFile {
    path: PathBuf,
    /// It has no name, so an interrupted run leaves nothing behind.
    contents: File,
    /// `None` for a pipe or a device, which is written to, not replaced.
    folder: Option<PathBuf>,
}

impl AtomicFile {
    /// Fails at once if `path` cannot be written.
    pub fn new(path: &Path) -> Result<Self, FileError> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(fs::Metadata::is_dir) {
            return Err(FileError::new(path, AccessError::IsFolder));
        }
        // Renaming over it would succeed all the same.
        if existing.as_ref().is_some_and(|existing| existing.permissions().readonly()) {
            return Err(FileError::new(path, AccessError::ReadOnly));
        }
        let special = existing.is_some_and(|existing| !existing.is_file());
        // A link stays a link.
        let path = path.canonicalize().ok().filter(|_| !special).unwrap_or_else(|| path.to_owned());
        let folder = path.parent().filter(|_| !special).map(|folder| Path::new(".").join(folder));
        let contents = folder.as_ref().map_or_else(tempfile::tempfile, tempfile::tempfile_in);
        Ok(Self { contents: contents.map_err(|error| FileError::new(&path, error))?, path, folder })
    }

    /// Puts what was written in the file's place.
    pub fn commit(mut self) -> Result<(), FileError> {
        self.deliver().map_err(|error| FileError::new(&self.path, error))
    }

    fn deliver(&mut self) -> io::Result<()> {
        self.contents.rewind()?;
        let Some(folder) = &self.folder else {
            return io::copy(&mut self.contents, &mut File::create(&self.path)?).map(drop);
        };
        let mut next = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
        if let Ok(existing) = fs::metadata(&self.path) {
            next.as_file().set_permissions(existing.permissions())?;
        }
        io::copy(&mut self.contents, next.as_file_mut())?;
        next.as_file().sync_all()?;
        next.persist(&self.path)?;
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.contents.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
