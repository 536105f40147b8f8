//! The authors' own libraries, in a folder that the user brings.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::command::Command;
use super::paper::PaperId;
use crate::{Error, Result, files};

/// The path and the SHA-256 of each file, by the name that the papers' data use.
#[derive(Debug, Default)]
pub(crate) struct Originals(BTreeMap<&'static str, (PathBuf, String)>);

impl Originals {
    /// Every name that a table uses.
    pub(crate) fn names() -> Vec<&'static str> {
        let tables = PaperId::ALL.into_iter().flat_map(|id| &id.paper().tables);
        let mut names: Vec<_> = tables.filter_map(|table| table.original.as_deref()).collect();
        names.dedup();
        names
    }

    /// Letter case does not matter. One file at least must be there.
    pub(crate) fn find(folder: &Path) -> Result<Self> {
        let entries = fs::read_dir(folder).map_err(|error| Error::file(folder, error))?;
        let mut entries: Vec<_> = entries.flatten().map(|entry| entry.file_name()).collect();
        entries.sort();
        let mut found = BTreeMap::new();
        for name in Self::names() {
            if let Some(entry) = entries.iter().find(|it| it.eq_ignore_ascii_case(name)) {
                // The leading dot keeps a folder whose name starts with a hyphen from being a flag.
                let path = Path::new(".").join(folder).join(entry);
                let hash = hex::encode(Sha256::digest(files::read(&path)?));
                found.insert(name, (path, hash));
            }
        }
        if found.is_empty() {
            let names = Self::names().join(" and ");
            return Err(Error::file(folder, format!("none of the authors' {names} is here")));
        }
        Ok(Self(found))
    }

    pub(crate) fn path(&self, name: &str) -> Option<&Path> {
        self.0.get(name).map(|(path, _)| path.as_path())
    }

    /// A command in words, with the hash of the file that it runs, if any.
    pub(crate) fn identify(&self, command: &Command) -> String {
        match self.0.get(&*command.name) {
            Some((_, hash)) => format!("{command} ({hash})"),
            None => command.to_string(),
        }
    }
}
