//! Finds the implementations below some folders.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use bench_io::files::FileError;
use bench_measure::folder::Folder;
use walkdir::{DirEntry, WalkDir};

use crate::error::Error;
use crate::request::NameFilter;

/// A folder that looks like an implementation, or that cannot be looked into.
#[derive(Clone, Debug)]
pub struct Implementation {
    /// The folder that was searched, as it was named.
    pub(crate) dir: String,
    /// Its path below that one, with a `/` on every host.
    pub(crate) name: String,
    pub(crate) path: PathBuf,
}

/// The implementations that `filter` allows: those of each of `dirs` in turn, by name.
pub fn find(dirs: &[PathBuf], filter: &NameFilter) -> Result<Vec<Implementation>, Error> {
    let (mut all, mut seen) = (Vec::new(), BTreeSet::new());
    for dir in dirs {
        fs::read_dir(dir).map_err(|error| FileError::new(dir, error))?;
        let found = below(dir);
        if found.is_empty() {
            return Err(Error::NoImplementation(dir.clone()));
        }
        // One of the folders may lie inside another.
        all.extend(found.into_iter().filter(|it| seen.insert(std::path::absolute(&it.path).ok())));
    }
    let (found, example) = (all.len(), all.first().map(|it| it.name.clone()).unwrap_or_default());
    all.retain(|implementation| filter.allows(&implementation.name));
    if all.is_empty() { Err(Error::NoneIncluded { found, example }) } else { Ok(all) }
}

/// SUPERCOP shares implementations through links, so those are followed.
fn below(dir: &Path) -> Vec<Implementation> {
    let is_visible = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(dir).follow_links(true).sort_by_file_name().into_iter();
    let folders =
        walk.filter_entry(|it| it.depth() == 0 || it.file_type().is_dir() && is_visible(it));
    let paths = folders.filter_map(|entry| match entry {
        Ok(entry) => Folder::is_at(entry.path()).then(|| entry.into_path()),
        Err(error) if error.loop_ancestor().is_some() => None,
        // A folder that cannot be read may hold anything, and gets a row that says so.
        Err(error) => error.path().filter(|path| path.is_dir()).map(Path::to_owned),
    });
    let implementation = |path: PathBuf| {
        let parts = path.strip_prefix(dir).unwrap_or(&path).iter();
        let name = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        let dir = dir.display().to_string();
        Implementation { name: if name.is_empty() { dir.clone() } else { name }, dir, path }
    };
    paths.map(implementation).collect()
}
