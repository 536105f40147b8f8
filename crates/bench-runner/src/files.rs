//! Reading within a limit, and writing all or nothing.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// The most that is read into memory from one file: eight times the larger Palm's RAM.
const FILE_LIMIT: u64 = 64 << 20;
/// Parsed text takes many times the memory of its file.
const TEXT_LIMIT: u64 = 16 << 20;
pub(crate) const STANDARD_INPUT: &str = "-";
const A_FOLDER: &str = "a folder; name a file";

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    read_within(path, FILE_LIMIT)
}

fn read_within(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let too_large = || Error::file(path, format!("larger than the limit of {} MB", limit >> 20));
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => return Err(Error::file(path, A_FOLDER)),
        Ok(found) if found.len() > limit => return Err(too_large()),
        _ => {}
    }
    // A pipe has no length to ask for.
    let mut bytes = Vec::new();
    let read = match path == Path::new(STANDARD_INPUT) {
        true => io::stdin().take(limit + 1).read_to_end(&mut bytes),
        false => File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)),
    };
    read.map_err(|error| Error::file(path, error))?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    read_text_within(path, TEXT_LIMIT)
}

/// Text in UTF-8 or, as Windows PowerShell redirects it, in UTF-16 with a byte-order mark.
pub(crate) fn read_text_within(path: &Path, limit: u64) -> Result<String> {
    match encoding_rs::UTF_8.decode(&read_within(path, limit)?) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(Error::file(path, "not text in UTF-8; save it in that encoding")),
    }
}

/// Makes a folder if need be, and fails unless it can be written to.
pub(crate) fn prepare_folder(folder: &Path) -> Result<()> {
    if folder.is_file() {
        return Err(Error::file(folder, "a file; name a folder"));
    }
    let probe = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    probe.map(drop).map_err(|error| Error::file(folder, error))
}

/// Replaces a file, or leaves the old one whole.
pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let mut draft = Draft::new(path)?;
    draft.write_all(contents.as_ref()).map_err(|error| Error::file(path, error))?;
    draft.commit()
}

/// A file's next contents, which take its place on [`commit`](Self::commit) and not before.
#[derive(Debug)]
pub(crate) struct Draft {
    path: PathBuf,
    /// It has no name, so an interrupted run leaves nothing behind.
    contents: File,
    /// `None` for a pipe or a device, which is written to, not replaced.
    folder: Option<PathBuf>,
}

impl Draft {
    pub(crate) fn new(path: &Path) -> Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(fs::Metadata::is_dir) {
            return Err(Error::file(path, A_FOLDER));
        }
        // Renaming over it would succeed all the same.
        if existing.as_ref().is_some_and(|existing| existing.permissions().readonly()) {
            return Err(Error::file(path, "read-only; make it writable, or name another file"));
        }
        let special = existing.is_some_and(|existing| !existing.is_file());
        // A link stays a link.
        let path = path.canonicalize().ok().filter(|_| !special).unwrap_or_else(|| path.to_owned());
        let folder = path.parent().filter(|_| !special).map(|folder| Path::new(".").join(folder));
        let contents = folder.as_ref().map_or_else(tempfile::tempfile, tempfile::tempfile_in);
        Ok(Self { contents: contents.map_err(|error| Error::file(&path, error))?, path, folder })
    }

    pub(crate) fn commit(mut self) -> Result<()> {
        self.deliver().map_err(|error| Error::file(&self.path, error))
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

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.contents.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
