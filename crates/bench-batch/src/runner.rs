//! Does the tasks of a batch that the cache does not hold.

use std::num::NonZeroUsize;
use std::sync::Once;

use bench_io::text::number::counted;
use bench_io::text::{note, warn};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::progress::{Progress, ProgressShare};
use crate::store::Cache;
use crate::task::Task;
use crate::threads::parallel_map;

/// The cost that one step of the progress bar stands for.
const COST_A_STEP: f64 = 1e5;

/// How a batch is run on this host.
#[derive(Debug, Default)]
pub struct Runner {
    /// By default, one for each core.
    pub threads: Option<NonZeroUsize>,
    pub cache: Option<Cache>,
}

impl Runner {
    /// The record of each task, in order, or else the first error.
    ///
    /// Every run is cached as soon as it ends, whatever becomes of the others. A cache that fails
    /// does not stop the work.
    pub fn run<Work, Record, Failure>(
        &self,
        tasks: &[Task<Work>],
        perform: impl Fn(&Work, &mut ProgressShare) -> Result<Record, Failure> + Sync,
    ) -> Result<Vec<Record>, Failure>
    where
        Work: Sync,
        Record: Serialize + DeserializeOwned + Send,
        Failure: Send,
    {
        self.run_keeping(tasks, perform, |_| true)
    }

    /// As [`run`](Self::run), but caches only the records that are `lasting`: those that another
    /// try would give again.
    pub fn run_keeping<Work, Record, Failure>(
        &self,
        tasks: &[Task<Work>],
        perform: impl Fn(&Work, &mut ProgressShare) -> Result<Record, Failure> + Sync,
        lasting: fn(&Record) -> bool,
    ) -> Result<Vec<Record>, Failure>
    where
        Work: Sync,
        Record: Serialize + DeserializeOwned + Send,
        Failure: Send,
    {
        let cached: Vec<Option<Record>> =
            tasks.iter().map(|task| self.cache.as_ref()?.get(&task.key)).collect();
        let uncached = tasks.iter().zip(&cached).filter(|(_, record)| record.is_none());
        let left: Vec<_> = uncached.map(|(task, _)| task).collect();
        self.note_reuse(tasks.len() - left.len(), tasks.len());

        let steps = |task: &Task<Work>| (task.cost / COST_A_STEP).ceil() as u64;
        let progress = Progress::of_steps(left.iter().copied().map(steps).sum());
        let first_loss = Once::new();
        let run_one = |task: &&Task<Work>| {
            let mut share = progress.share_of(steps(task));
            let record = perform(&task.work, &mut share)?;
            share.advance_to(1.0);
            if let Some(cache) = self.cache.as_ref().filter(|_| lasting(&record)) {
                cache.put(&task.key, &record).unwrap_or_else(|error| {
                    first_loss.call_once(|| {
                        warn(&format!(
                            "some runs are not kept; --cache names another folder: {error}"
                        ));
                    });
                });
            }
            Ok(record)
        };
        let mut fresh = progress.logged(|| parallel_map(&left, self.threads, run_one)).into_iter();
        cached.into_iter().filter_map(|record| record.map(Ok).or_else(|| fresh.next())).collect()
    }

    fn note_reuse(&self, reused: usize, all: usize) {
        if let Some(cache) = self.cache.as_ref().filter(|_| reused > 0) {
            let all = counted(all as u64, "run");
            note(&format!("Reusing {reused} of {all} from {}.", cache.folder.display()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::BatchError;

    fn tasks(numbers: &[u32]) -> Vec<Task<u32>> {
        numbers.iter().map(|&work| Task { key: work.to_string(), cost: 1.0, work }).collect()
    }

    #[test]
    fn a_failed_batch_keeps_its_finished_runs_for_the_next() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Some(Cache::open(folder.path(), "test").unwrap());
        let runner = Runner { threads: NonZeroUsize::new(2), cache };
        let failed = runner.run(&tasks(&[2, 3, 4]), |&number, _| match number {
            3 => Err(BatchError::NoCacheFolder),
            _ => Ok(10 * number),
        });
        assert!(matches!(failed, Err(BatchError::NoCacheFolder)));

        let resumed =
            runner.run(&tasks(&[1, 2, 3, 4, 5]), |&number, _| Ok::<_, BatchError>(number));
        assert_eq!(resumed.unwrap(), [1, 20, 3, 40, 5]);
    }

    #[test]
    fn a_cache_that_takes_no_more_does_not_end_the_batch() {
        let folder = tempfile::tempdir().unwrap();
        let runner = Runner { threads: None, cache: Cache::open(folder.path(), "test").ok() };
        assert!(runner.cache.is_some());
        folder.close().unwrap();
        let records = runner.run(&tasks(&[1, 2]), |&number, _| Ok::<_, BatchError>(number));
        assert_eq!(records.unwrap(), [1, 2]);
    }
}
