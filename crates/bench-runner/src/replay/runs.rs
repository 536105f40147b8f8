//! The runs behind the cells: each simulated once, the longest first.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::str::FromStr;

use emu_core::Engine;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::command::Command;
use super::mix::Mix;
use super::originals::Originals;
use super::store::Cache;
use super::unit::Phase;
use crate::measure::Monitor;
use crate::profile::Profile;
use crate::{Benchmark, Error, Measurement, Result, batch, guest};

#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub(crate) command: Command,
    /// A guess at its length. No result depends on it.
    pub(crate) cycles: f64,
}

/// Each task once, the longest first. Those of equal guesses are shuffled, the same way on every
/// host, so that shards and the time left come out even.
pub(crate) fn schedule(tasks: impl IntoIterator<Item = Task>) -> Vec<Task> {
    let mut unique = BTreeMap::new();
    for task in tasks {
        unique.entry(task.command.clone()).or_insert(task);
    }
    let mut tasks: Vec<_> = unique.into_values().collect();
    tasks.sort_by_cached_key(|it| Sha256::digest(it.command.to_string()).to_vec());
    tasks.sort_by(|a, b| b.cycles.total_cmp(&a.cycles));
    tasks
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Record {
    Measurement(Box<Measurement>),
    Mix(Mix),
}

#[derive(Debug, Default)]
pub(crate) struct Records(pub(crate) BTreeMap<Command, Record>);

impl Records {
    pub(crate) fn measurement(&self, command: &Command) -> Option<&Measurement> {
        if let Record::Measurement(it) = self.0.get(command)? { Some(it) } else { None }
    }

    pub(crate) fn mix(&self, command: &Command) -> Option<&Mix> {
        if let Record::Mix(it) = self.0.get(command)? { Some(it) } else { None }
    }
}

/// One of `count` parts of the work, numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub(crate) index: usize,
    pub(crate) count: usize,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split('/').map(|it| it.trim().parse()).collect::<Result<Vec<_>, _>>();
        match numbers.as_deref() {
            Ok(&[index, count]) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("write I/N, such as 2/4, with I from 1 to N".into()),
        }
    }
}

impl Shard {
    /// Each task of a schedule goes to the shard with the least work so far.
    pub(crate) fn of(self, schedule: Vec<Task>) -> Vec<Task> {
        let mut loads = vec![0.0f64; self.count.min(schedule.len())];
        let is_ours = |task: &Task| {
            let least = (0..loads.len()).min_by(|&a, &b| loads[a].total_cmp(&loads[b]));
            least.inspect(|&it| loads[it] += task.cycles) == Some(self.index - 1)
        };
        schedule.into_iter().filter(is_ours).collect()
    }
}

#[derive(Debug)]
pub(crate) struct Runner<'a> {
    pub(crate) originals: &'a Originals,
    pub(crate) engine: Engine,
    pub(crate) jobs: Option<NonZeroUsize>,
    pub(crate) cache: Option<Cache>,
}

impl Runner<'_> {
    /// All that a run depends on, but for the program itself.
    fn key(&self, command: &Command) -> String {
        format!("{} ({:?} engine)", self.originals.identify(command), self.engine)
    }

    /// The runs that the cache holds, and the tasks that are left.
    pub(crate) fn recall(&self, tasks: Vec<Task>) -> (Records, Vec<Task>) {
        let (mut records, mut left) = (Records::default(), Vec::new());
        for task in tasks {
            match self.cache.as_ref().and_then(|cache| cache.get(&self.key(&task.command))) {
                Some(record) => drop(records.0.insert(task.command, record)),
                None => left.push(task),
            }
        }
        (records, left)
    }

    /// Every run is kept as soon as it ends, whatever becomes of the others.
    pub(crate) fn simulate<M: Monitor>(
        &self,
        tasks: &[Task],
        monitor: impl Fn(&Task) -> M + Sync,
    ) -> Result<Records> {
        // A mistake in any request is reported before the first run starts.
        let benchmarks = batch::map(tasks, self.jobs, |it| it.command.benchmark(self.originals));
        let benchmarks = benchmarks.into_iter().collect::<Result<Vec<_>>>()?;
        let work: Vec<_> = tasks.iter().zip(benchmarks).collect();
        let records = batch::map(&work, self.jobs, |(task, benchmark)| {
            let Task { command, .. } = task;
            let (benchmark, mut monitor) = (benchmark.clone().engine(self.engine), monitor(task));
            let record =
                run(benchmark, command.profile, &mut monitor).map_err(|error| match error {
                    Error::Usage(_) => error,
                    _ => Error::Failed(format!("{error}\nThe run was: {command}")),
                })?;
            monitor.progress(1.0);
            if let Some(cache) = &self.cache {
                cache.put(&self.key(command), &record)?;
            }
            Ok((command.clone(), record))
        });
        records.into_iter().collect::<Result<_>>().map(Records)
    }
}

fn run(benchmark: Benchmark, profile: Option<Phase>, monitor: &mut dyn Monitor) -> Result<Record> {
    let phase = match profile {
        None => return Ok(Record::Measurement(Box::new(benchmark.run_with(monitor, None)?))),
        Some(Phase::Whole) => None,
        Some(Phase::Setup) => Some(guest::Phase::Setup),
        Some(Phase::Bulk) => Some(guest::Phase::Bulk),
    };
    Ok(Record::Mix(Mix::of(&Profile::of(&benchmark.into(), phase, monitor)?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_share_every_task_once_and_evenly() {
        let task = |n: u32| Task {
            command: Command::default().with(&format!("--seed {}", n % 40)),
            cycles: f64::from(n % 40 + 1),
        };
        let all = schedule((0..80).map(task));
        let shards = [1, 2, 3].map(|index| Shard { index, count: 3 }.of(all.clone()));
        assert_eq!(
            (all.len(), schedule(shards.concat()).len(), shards.concat().len()),
            (40, 40, 40)
        );
        for shard in shards {
            let load: f64 = shard.iter().map(|it| it.cycles).sum();
            assert!((load - 820.0 / 3.0).abs() < 2.0, "{load}");
        }
        assert!(Shard { index: 1000, count: usize::MAX }.of(all).is_empty());
    }

    #[test]
    fn a_shard_is_numbered_from_one() {
        assert_eq!(" 2 / 4".parse(), Ok(Shard { index: 2, count: 4 }));
        assert!(["0/4", "5/4", "2", "1/0", "a/b"].iter().all(|it| it.parse::<Shard>().is_err()));
    }
}
