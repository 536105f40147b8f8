//! The authors' own libraries, in a folder that the user brings.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use bench_batch::Task;
use bench_io::files::{self, AccessError, FileError};
use bench_measure::request::Benchmark;
use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::paper::{PaperId, RunSpec};

/// The path and the SHA-256 of each file, by the name that the papers' data use.
#[derive(Debug, Default)]
pub struct Originals(BTreeMap<&'static str, (PathBuf, String)>);

impl Originals {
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

    /// Letter case does not matter. One file at least must be there.
    pub fn find(folder: &Path) -> Result<Self> {
        let entries =
            fs::read_dir(folder).map_err(|error| FileError::<AccessError>::new(folder, error))?;
        let mut entries: Vec<_> = entries.flatten().map(|entry| entry.file_name()).collect();
        entries.sort();
        let mut found = BTreeMap::new();
        for name in Self::names() {
            if let Some(entry) = entries.iter().find(|entry| entry.eq_ignore_ascii_case(name)) {
                let path = Path::new(".").join(folder).join(entry);
                let hash = hex::encode(Sha256::digest(files::read(&path)?));
                found.insert(name, (path, hash));
            }
        }
        if found.is_empty() {
            return Err(Error::NoOriginals { folder: folder.to_owned(), wanted: Self::names() });
        }
        Ok(Self(found))
    }

    pub(crate) fn path(&self, name: &str) -> Option<&Path> {
        self.0.get(name).map(|(path, _)| path.as_path())
    }

    /// The benchmark that a run stands for, with an author's library where it names one.
    pub fn benchmark(&self, run: &RunSpec) -> Result<Benchmark> {
        run.benchmark(self.path(run.name()))
    }

    /// A run as a task, whose key is its command with the hash of any file that it runs.
    pub(crate) fn task(&self, run: RunSpec, cost: f64) -> Task<RunSpec> {
        let key = match self.0.get(run.name()) {
            Some((_, hash)) => format!("{run} ({hash})"),
            None => run.to_string(),
        };
        Task { key, cost, work: run }
    }
}
