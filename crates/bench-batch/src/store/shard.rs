//! Splits a batch between machines, and joins their files again.

use std::any::type_name;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use bench_io::files::{self, AccessError, FileError};
use bench_io::formats::json_file::{self, JsonError};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::executable::build_hash;
use crate::error::{BatchError, Damage, ParseShardError, ShardFileError};
use crate::task::Task;

/// One of `count` parts of the work, numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

#[derive(Serialize, Deserialize)]
struct ShardFile<Record> {
    build: String,
    /// The type of the records. Its name is the same within one build.
    kind: String,
    shard: Shard,
    runs: BTreeMap<String, Record>,
    /// A report shows only figures that were simulated, never ones that were edited or damaged.
    runs_sha256: String,
}

impl FromStr for Shard {
    type Err = ParseShardError;

    fn from_str(text: &str) -> Result<Self, ParseShardError> {
        let numbers: Result<Vec<_>, _> = text.split('/').map(|part| part.trim().parse()).collect();
        match numbers.as_deref() {
            Ok(&[index, count]) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err(ParseShardError),
        }
    }
}

impl Shard {
    /// This shard's part of a schedule. Each task goes to the shard with the least work so far.
    pub fn select<Work>(self, schedule: Vec<Task<Work>>) -> Vec<Task<Work>> {
        let mut loads = vec![0.0f64; self.count.min(schedule.len())];
        let is_ours = |task: &Task<Work>| {
            let least = (0..loads.len()).min_by(|&a, &b| loads[a].total_cmp(&loads[b]));
            least.inspect(|&shard| loads[shard] += task.cost) == Some(self.index - 1)
        };
        schedule.into_iter().filter(is_ours).collect()
    }

    /// The name by which [`merge`] finds this shard's file in a folder.
    pub fn file_name(self, batch: &str) -> String {
        format!("{batch}-shard-{}-of-{}.json", self.index, self.count)
    }

    /// The text of this shard's file. `records` has one for each of `tasks`.
    pub fn to_json<Work, Record: Serialize>(
        self,
        tasks: &[Task<Work>],
        records: Vec<Record>,
    ) -> Result<String, BatchError> {
        let runs = tasks.iter().map(|task| task.key.clone()).zip(records).collect();
        let (build, runs_sha256) = (build_hash()?.to_owned(), hash_of(&runs));
        let kind = type_name::<Record>().to_owned();
        Ok(json_file::to_string(ShardFile { build, kind, shard: self, runs, runs_sha256 }))
    }
}

/// The record of each task, in order, from the shards' files or from folders that hold them.
pub fn merge<Work, Record: Serialize + DeserializeOwned>(
    paths: &[PathBuf],
    tasks: &[Task<Work>],
) -> Result<Vec<Record>, BatchError> {
    let (build, mut runs, mut shards) = (build_hash()?, BTreeMap::new(), Vec::new());
    for path in shard_files(paths)? {
        let file = match files::read_saved(&path) {
            Err(FileError {
                problem: AccessError::NotText | AccessError::TooLarge { .. }, ..
            }) => Err(ShardFileError::NotAShard),
            text => parse_shard_file(&text?, build),
        };
        let file = file.map_err(|problem| bad_file(&path, problem))?;
        shards.push(file.shard);
        runs.extend(file.runs);
    }
    let records: Vec<_> = tasks.iter().filter_map(|task| runs.remove(&task.key)).collect();
    match tasks.len() - records.len() {
        0 => Ok(records),
        // Further shards of some other work would not help.
        missing if records.is_empty() && !runs.is_empty() => {
            Err(BatchError::MissingRuns { runs: missing as u64 })
        }
        missing => Err(incomplete(missing as u64, &shards)),
    }
}

fn hash_of<Record: Serialize>(runs: &BTreeMap<String, Record>) -> String {
    hex::encode(Sha256::digest(serde_json::to_vec(runs).expect("runs are plain data")))
}

fn shard_files(paths: &[PathBuf]) -> Result<BTreeSet<PathBuf>, BatchError> {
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
            return Err(bad_file(path, ShardFileError::EmptyFolder));
        }
        found.extend(names.iter().map(|name| path.join(name)));
    }
    Ok(found)
}

fn parse_shard_file<Record: Serialize + DeserializeOwned>(
    text: &str,
    build: &str,
) -> Result<ShardFile<Record>, ShardFileError> {
    /// What must be right before the records can be understood.
    #[derive(Deserialize)]
    struct Header {
        build: String,
        #[serde(default)]
        kind: String,
    }
    let header = json_file::parse::<Header>(text);
    let is_cut_short = matches!(&header, Err(JsonError::Malformed(error)) if error.is_eof());
    let has_its_hash = json_file::resembles(text) && text.contains("\"runs_sha256\"");
    if !is_cut_short && !has_its_hash {
        return Err(ShardFileError::NotAShard);
    }
    match header.map_err(Damage::Json)? {
        header if header.build != build => return Err(ShardFileError::OtherBuild),
        header if header.kind != type_name::<Record>() => return Err(ShardFileError::OtherCommand),
        _ => {}
    }
    let file: ShardFile<Record> = json_file::parse(text).map_err(Damage::Json)?;
    let is_whole = file.runs_sha256.trim().eq_ignore_ascii_case(&hash_of(&file.runs));
    if is_whole { Ok(file) } else { Err(Damage::Edited.into()) }
}

fn bad_file(path: &Path, problem: ShardFileError) -> BatchError {
    BatchError::ShardFile(FileError::new(path, problem))
}

fn incomplete(runs: u64, shards: &[Shard]) -> BatchError {
    let count = shards.first().map_or(0, |shard| shard.count);
    match (1..=count).find(|&index| !shards.contains(&Shard { index, count })) {
        Some(index) => BatchError::MissingShard { runs, index, count },
        None => BatchError::MissingRuns { runs },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::task::schedule;

    #[test]
    fn shards_share_every_task_once_and_evenly() {
        let task =
            |n: u32| Task { key: (n % 40).to_string(), cost: f64::from(n % 40 + 1), work: () };
        let all = schedule((0..80).map(task));
        let shards = [1, 2, 3].map(|index| Shard { index, count: 3 }.select(all.clone()));
        assert_eq!(
            (all.len(), schedule(shards.concat()).len(), shards.concat().len()),
            (40, 40, 40)
        );
        for shard in shards {
            let load: f64 = shard.iter().map(|task| task.cost).sum();
            assert!((load - 820.0 / 3.0).abs() < 2.0, "{load}");
        }
        assert!(Shard { index: 1000, count: usize::MAX }.select(all).is_empty());
    }

    #[test]
    fn a_shard_is_numbered_from_one() {
        assert_eq!(" 2 / 4".parse(), Ok(Shard { index: 2, count: 4 }));
        assert!(
            ["0/4", "5/4", "2", "1/0", "a/b"].iter().all(|text| text.parse::<Shard>().is_err())
        );
    }
}
