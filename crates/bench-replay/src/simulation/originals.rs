//! The authors' own libraries, in a folder that the user brings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bench_batch::Task;
use bench_io::files::{self, AccessError, FileError};
use bench_measure::guest::Guest;
use bench_measure::request::Benchmark;
use sha2::{Digest, Sha256};

use super::folder_search::search;
use crate::error::{Error, Result};
use crate::paper::{PaperId, RunSpec};

/// The authors' files that were found.
#[derive(Debug, Default)]
pub struct Originals {
    /// The path and the SHA-256 of each, by the name that the papers' data use.
    files: BTreeMap<&'static str, (PathBuf, String)>,
    /// Whether the folder was too large or too deep to search in full.
    pub is_cut_short: bool,
}

impl Originals {
    /// The name, the path and the SHA-256 of each file.
    pub fn found(&self) -> impl Iterator<Item = (&'static str, &Path, &str)> {
        self.files.iter().map(|(name, (path, hash))| (*name, path.as_path(), hash.as_str()))
    }

    /// The files that the tables use and that were not found.
    pub fn missing(&self) -> Vec<&'static str> {
        Self::names().into_iter().filter(|name| self.path(name).is_none()).collect()
    }

    /// Every name that a table uses.
    fn names() -> Vec<&'static str> {
        let tables = PaperId::ALL.into_iter().flat_map(|id| &id.paper().tables);
        let mut names: Vec<_> = tables.filter_map(|table| table.original.as_deref()).collect();
        names.dedup();
        names
    }

    /// Searches `folder` and the folders within it. One file at least must be there.
    pub fn find(folder: &Path) -> Result<Self> {
        let search = search(folder, &Self::names())
            .map_err(|error| FileError::<AccessError>::new(folder, error))?;
        let mut originals = Self { is_cut_short: search.is_cut_short, ..Self::default() };
        for name in Self::names() {
            let mut named = (search.files.iter())
                .filter(|path| path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name)));
            // A damaged file is kept if there is no other, so that running it says what is wrong.
            let first = named.clone().find(|path| Guest::from_file(path).is_err());
            if let Some(path) = named.find(|path| is_genuine(path, name)).or(first) {
                let hash = hex::encode(Sha256::digest(files::read(path)?));
                originals.files.insert(name, (path.clone(), hash));
            }
        }
        if originals.files.is_empty() {
            let (folder, is_cut_short) = (folder.to_owned(), search.is_cut_short);
            return Err(Error::NoOriginals { folder, wanted: Self::names(), is_cut_short });
        }
        Ok(originals)
    }

    pub(crate) fn path(&self, name: &str) -> Option<&Path> {
        self.files.get(name).map(|(path, _)| path.as_path())
    }

    /// The benchmark that a run stands for, with an author's library where it names one.
    pub fn benchmark(&self, run: &RunSpec) -> Result<Benchmark> {
        run.benchmark(self.path(run.name()))
    }

    /// A run as a task, whose key is its command with the hash of any file that it runs.
    pub(crate) fn task(&self, run: RunSpec, cost: f64) -> Task<RunSpec> {
        let key = match self.files.get(run.name()) {
            Some((_, hash)) => format!("{run} ({hash})"),
            None => run.to_string(),
        };
        Task { key, cost, work: run }
    }
}

/// A library loads only if a built-in manifest has its hash. The name of its database then tells
/// Wong's `DESLib.prc` from pilotSSLeay's.
fn is_genuine(path: &Path, name: &str) -> bool {
    Guest::from_file(path).is_ok_and(|guest| guest.library_name() == name.strip_suffix(".prc"))
}
