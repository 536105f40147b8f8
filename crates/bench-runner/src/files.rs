//! Reading within a limit, and writing all or nothing.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// The most that is read into memory from one file: eight times the larger Palm's RAM.
const FILE_LIMIT: u64 = 64 << 20;

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(FILE_LIMIT + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::file(path, error))?;
    if bytes.len() as u64 > FILE_LIMIT {
        return Err(Error::file(path, format!("larger than the limit of {} MB", FILE_LIMIT >> 20)));
    }
    Ok(bytes)
}

/// UTF-8 text, without any byte-order mark.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let text = String::from_utf8(read(path)?);
    let text =
        text.map_err(|_| Error::file(path, "not text in UTF-8; save it in that encoding"))?;
    Ok(text.trim_start_matches('\u{FEFF}').to_owned())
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
    temporary: NamedTempFile,
    /// A pipe or a device is written to, not replaced.
    special: bool,
}

impl Draft {
    pub(crate) fn new(path: &Path) -> Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(fs::Metadata::is_dir) {
            return Err(Error::file(path, "a folder; name a file"));
        }
        let special = existing.as_ref().is_some_and(|existing| !existing.is_file());
        // A link stays a link.
        let path = path.canonicalize().ok().filter(|_| !special).unwrap_or_else(|| path.to_owned());
        let create =
            |name: &Path| File::options().read(true).write(true).create_new(true).open(name);
        let temporary = match path.parent().filter(|_| !special) {
            Some(folder) => tempfile::Builder::new().make_in(Path::new(".").join(folder), create),
            None => NamedTempFile::new(),
        };
        let temporary = temporary.map_err(|error| Error::file(&path, error))?;
        if let Some(existing) = existing.filter(|_| !special) {
            let kept = temporary.as_file().set_permissions(existing.permissions());
            kept.map_err(|error| Error::file(&path, error))?;
        }
        Ok(Self { path, temporary, special })
    }

    pub(crate) fn commit(self) -> Result<()> {
        let Self { path, temporary, special } = self;
        let done = if special {
            let copy = |mut from| io::copy(&mut from, &mut File::create(&path)?).map(drop);
            temporary.reopen().and_then(copy)
        } else {
            let synced = temporary.as_file().sync_all();
            synced.and_then(|()| temporary.persist(&path).map(drop).map_err(io::Error::from))
        };
        done.map_err(|error| Error::file(&path, error))
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.temporary.as_file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
