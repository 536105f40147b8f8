//! Finished runs on disk: the cache, and the files of shards.
//!
//! The program holds the emulator, the costs, the guests and the papers, so its own hash stands
//! for all that a run depends on beyond its command.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::originals::Originals;
use super::runs::{Record, Records, Shard, Task};
use crate::report::number::counted;
use crate::{Error, Result, files, json_file, report};

/// The SHA-256 of the running program.
fn build() -> Result<String> {
    static BUILD: LazyLock<Result<String, String>> = LazyLock::new(hash_program);
    BUILD.clone().map_err(Error::Failed)
}

fn hash_program() -> Result<String, String> {
    let hash = || -> std::io::Result<_> {
        let (mut file, mut hash) =
            (BufReader::new(File::open(std::env::current_exe()?)?), Sha256::new());
        while let piece @ [_, ..] = file.fill_buf()? {
            hash.update(piece);
            let length = piece.len();
            file.consume(length);
        }
        Ok(hex::encode(hash.finalize()))
    };
    hash().map_err(|error| format!("bench-runner cannot read its own file: {error}"))
}

/// A folder with a file for each run.
#[derive(Debug)]
pub(crate) struct Cache {
    pub(crate) folder: PathBuf,
    build: String,
}

#[derive(Serialize, Deserialize)]
struct Entry<R> {
    build: String,
    key: String,
    record: R,
}

impl Cache {
    pub(crate) fn open(folder: &Path) -> Result<Self> {
        files::prepare_folder(folder)?;
        Ok(Self { folder: folder.to_owned(), build: build()? })
    }

    /// Another build's run has the same name and is replaced, so the cache does not grow.
    fn path(&self, key: &str) -> PathBuf {
        self.folder.join(format!("{:.32}.json", hex::encode(Sha256::digest(key))))
    }

    /// A damaged file is as good as none.
    pub(crate) fn get(&self, key: &str) -> Option<Record> {
        let entry: Entry<Record> =
            serde_json::from_slice(&files::read(&self.path(key)).ok()?).ok()?;
        (entry.build == self.build && entry.key == key).then_some(entry.record)
    }

    pub(crate) fn put(&self, key: &str, record: &Record) -> Result<()> {
        let entry = Entry { build: self.build.clone(), key: key.to_owned(), record };
        files::write(&self.path(key), report::json(entry))
    }
}

#[derive(Serialize, Deserialize)]
struct ShardFile {
    build: String,
    shard: Shard,
    runs: BTreeMap<String, Record>,
    /// A report shows only figures that were simulated, never ones that were edited or damaged.
    runs_sha256: String,
}

fn hash_of(runs: &BTreeMap<String, Record>) -> String {
    hex::encode(Sha256::digest(serde_json::to_vec(runs).expect("runs are plain data")))
}

impl Shard {
    pub(crate) fn file_name(self, subject: &str) -> String {
        format!("{subject}-shard-{}-of-{}.json", self.index, self.count)
    }

    pub(crate) fn json(self, records: Records, originals: &Originals) -> Result<String> {
        let runs = records.0.into_iter().map(|(command, it)| (originals.identify(&command), it));
        let runs = runs.collect();
        let runs_sha256 = hash_of(&runs);
        Ok(report::json(ShardFile { build: build()?, shard: self, runs, runs_sha256 }))
    }
}

/// The record of every task, from the shards' files, or from folders that hold them.
pub(crate) fn merge(paths: &[PathBuf], tasks: &[Task], originals: &Originals) -> Result<Records> {
    let (build, mut runs, mut shards) = (build()?, BTreeMap::new(), Vec::new());
    for path in shard_files(paths)? {
        let file = read_shard(&path)?;
        if file.build != build {
            let problem = "made by another build of bench-runner, whose counts may differ; give \
                           every shard and the merge the same executable";
            return Err(Error::file(&path, problem));
        }
        shards.push(file.shard);
        runs.extend(file.runs);
    }
    let found = tasks.iter().filter_map(|Task { command, .. }| {
        Some((command.clone(), runs.remove(&originals.identify(command))?))
    });
    let records = Records(found.collect());
    match tasks.len() - records.0.len() {
        0 => Ok(records),
        missing => Err(incomplete(missing, &shards)),
    }
}

fn shard_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = BTreeSet::new();
    for path in paths {
        let Ok(entries) = fs::read_dir(path) else {
            found.insert(path.clone());
            continue;
        };
        let names = entries.flatten().map(|entry| entry.file_name());
        let is_shard = |name: &str| name.contains("-shard-") && name.ends_with(".json");
        let names: Vec<_> = names.filter(|name| is_shard(&name.to_string_lossy())).collect();
        if names.is_empty() {
            return Err(Error::file(path, "no shard is here; `--shard I/N --out DIR` writes one"));
        }
        found.extend(names.iter().map(|name| path.join(name)));
    }
    Ok(found.into_iter().collect())
}

fn read_shard(path: &Path) -> Result<ShardFile> {
    let refuse = |why: &str| {
        Error::file(path, format!("not a whole file from --shard ({why}); run that shard again"))
    };
    let file: ShardFile = json_file::parse(&files::read_text(path)?).map_err(|why| refuse(&why))?;
    match file.runs_sha256.trim().eq_ignore_ascii_case(&hash_of(&file.runs)) {
        true => Ok(file),
        false => Err(refuse("its runs have been changed")),
    }
}

fn incomplete(missing: usize, shards: &[Shard]) -> Error {
    let count = shards.first().map_or(0, |it| it.count);
    let absent = (1..=count).find(|&index| !shards.contains(&Shard { index, count }));
    let remedy = match absent {
        Some(index) => format!("add shard {index}/{count}"),
        None => "give the merge the same paper and options as the shards".to_owned(),
    };
    Error::Failed(format!("the shards lack {}; {remedy}", counted(missing as u64, "run")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::replay::mix::Mix;

    #[test]
    fn a_run_is_reused_only_by_the_same_build_and_only_if_whole() {
        let folder = tempfile::tempdir().unwrap();
        let cache = |build: &str| Cache { folder: folder.path().into(), build: build.into() };
        let record = Record::Mix(Mix::default());
        cache("old").put("key", &record).unwrap();
        assert_eq!(cache("old").get("key"), Some(record));
        assert_eq!((cache("new").get("key"), cache("old").get("other")), (None, None));
        fs::write(cache("old").path("key"), "{\"build\": \"old\", \"ke").unwrap();
        assert_eq!(cache("old").get("key"), None);
    }
}
