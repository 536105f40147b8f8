//! Writing that leaves either the old file or the new one, never a part.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use super::destination::Destination;
use super::error::{AccessError, FileError};
use super::inputs::check_outputs;
use super::temporary::Temporary;

/// Makes a folder if need be, and fails unless it can be written to.
pub fn prepare_folder(folder: &Path) -> Result<(), FileError> {
    if folder.is_file() {
        return Err(FileError::new(folder, AccessError::IsFile));
    }
    let probe = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    probe.map(drop).map_err(|error| FileError::new(folder, error))
}

/// Replaces a file that is none of the inputs, or leaves the old one whole.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), FileError> {
    AtomicFile::new(path)?.commit_with(contents.as_ref())
}

/// As [`write`](fn@write), for a file that is read in order to be written again.
pub fn update(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), FileError> {
    AtomicFile::over(path)?.commit_with(contents.as_ref())
}

/// A file's next contents, which take its place on [`commit`](Self::commit) and not before.
///
/// What is not a plain file of its own is added to instead.
#[derive(Debug)]
pub struct AtomicFile {
    path: PathBuf,
    /// It has no name, so a run that is killed leaves nothing behind.
    contents: File,
    destination: Destination,
}

impl AtomicFile {
    /// Fails at once if `path` cannot be written, or is an input.
    pub fn new(path: &Path) -> Result<Self, FileError> {
        check_outputs([path])?;
        Self::over(path)
    }

    fn over(path: &Path) -> Result<Self, FileError> {
        let (existing, destination) = (fs::metadata(path).ok(), Destination::of(path));
        let is_folder_name = path.to_string_lossy().ends_with(std::path::is_separator);
        if is_folder_name || existing.as_ref().is_some_and(fs::Metadata::is_dir) {
            return Err(FileError::new(path, AccessError::IsFolder));
        }
        let contents = match &destination {
            // Renaming over it would succeed all the same.
            Destination::Replaced(_) if existing.is_some_and(|it| it.permissions().readonly()) => {
                return Err(FileError::new(path, AccessError::ReadOnly));
            }
            Destination::Replaced(target) => tempfile::tempfile_in(folder_of(target)),
            _ => tempfile::tempfile(),
        };
        let contents = contents.map_err(|error| FileError::new(path, error))?;
        Ok(Self { path: path.to_owned(), contents, destination })
    }

    /// Puts what was written in the file's place.
    pub fn commit(mut self) -> Result<(), FileError> {
        self.deliver().map_err(|error| FileError::new(&self.path, error))
    }

    fn commit_with(mut self, contents: &[u8]) -> Result<(), FileError> {
        self.write_all(contents).map_err(|error| FileError::new(&self.path, error))?;
        self.commit()
    }

    fn deliver(&mut self) -> io::Result<()> {
        self.contents.rewind()?;
        let append = || File::options().append(true).create(true).open(&self.path);
        let mut shared = match &self.destination {
            Destination::Replaced(target) => return replace(target, &mut self.contents),
            Destination::Stream(stream) => stream.try_clone()?,
            Destination::Appended => append()?,
            Destination::StepSummary => {
                let mut summary = append()?;
                // Without an empty line, Markdown would run on from the text before.
                if summary.metadata()?.len() > 0 {
                    summary.write_all(b"\n\n")?;
                }
                summary
            }
        };
        io::copy(&mut self.contents, &mut shared).map(drop)
    }
}

fn replace(target: &Path, contents: &mut File) -> io::Result<()> {
    let (name, mut next) = Temporary::file_in(&folder_of(target))?;
    if let Ok(existing) = fs::metadata(target) {
        next.set_permissions(existing.permissions())?;
    }
    io::copy(contents, &mut next)?;
    next.sync_all()?;
    fs::rename(name.path(), target)
}

fn folder_of(file: &Path) -> PathBuf {
    Path::new(".").join(file.parent().unwrap_or(file))
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.contents.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
