//! Finished runs, kept so that a batch that was stopped carries on where it was.

use std::path::{Path, PathBuf};

use bench_io::files;
use bench_io::formats::json_file;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::executable::build_hash;
use crate::error::BatchError;

/// A folder with a file for each run.
#[derive(Debug)]
pub struct Cache {
    pub folder: PathBuf,
    build: &'static str,
    /// Ends every key, so that runs under other settings of the host are kept apart.
    scope: String,
}

#[derive(Serialize, Deserialize)]
struct Entry<Record> {
    build: String,
    key: String,
    record: Record,
}

impl Cache {
    /// Makes the folder if need be. Only runs that were kept with the same `scope` are reused.
    pub fn open(folder: &Path, scope: &str) -> Result<Self, BatchError> {
        files::prepare_folder(folder)?;
        Ok(Self { folder: folder.to_owned(), build: build_hash()?, scope: scope.to_owned() })
    }

    /// The cache in the user's own cache folder.
    pub fn open_default(scope: &str) -> Result<Self, BatchError> {
        Self::open(&dirs::cache_dir().ok_or(BatchError::NoCacheFolder)?.join("bench-runner"), scope)
    }

    fn scoped(&self, key: &str) -> String {
        format!("{key} ({})", self.scope)
    }

    /// Another build's run has the same name and is replaced, so the cache does not grow.
    fn path(&self, key: &str) -> PathBuf {
        self.folder.join(format!("{:.32}.json", hex::encode(Sha256::digest(self.scoped(key)))))
    }

    /// A damaged file is as good as none.
    pub fn get<Record: DeserializeOwned>(&self, key: &str) -> Option<Record> {
        let text = files::read_saved(&self.path(key)).ok()?;
        let entry: Entry<Record> = json_file::parse(&text).ok()?;
        (entry.build == self.build && entry.key == self.scoped(key)).then_some(entry.record)
    }

    pub(crate) fn put(&self, key: &str, record: &impl Serialize) -> Result<(), BatchError> {
        let entry = Entry { build: self.build.to_owned(), key: self.scoped(key), record };
        Ok(files::update(&self.path(key), json_file::to_string(entry))?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_reused_only_by_the_same_build_and_only_if_whole() {
        let folder = tempfile::tempdir().unwrap();
        let cache =
            |build, scope: &str| Cache { folder: folder.path().into(), build, scope: scope.into() };
        let old = cache("old", "auto");
        old.put("key", &7).unwrap();
        assert_eq!(old.get("key"), Some(7));
        assert_eq!(old.get::<u8>("other"), None);
        assert_eq!(cache("new", "auto").get::<u8>("key"), None);
        assert_eq!(cache("old", "interpreter").get::<u8>("key"), None);
        std::fs::write(old.path("key"), "{\"build\": \"old\", \"ke").unwrap();
        assert_eq!(old.get::<u8>("key"), None);
    }
}
