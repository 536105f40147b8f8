//! What finished runs leave behind.

use std::collections::BTreeMap;

use bench_batch::Task;
use bench_measure::results::Measurement;
use serde::{Deserialize, Serialize};

use super::mix::Mix;
use crate::paper::RunSpec;

/// The result of one run, as the cache and the shards keep it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Record {
    Measurement(Box<Measurement>),
    Mix(Mix),
}

/// The records of a batch, by their runs.
#[derive(Debug, Default)]
pub struct Records(BTreeMap<RunSpec, Record>);

impl Records {
    /// `records` has one for each of `tasks`.
    pub fn new(tasks: Vec<Task<RunSpec>>, records: Vec<Record>) -> Self {
        Self(tasks.into_iter().map(|task| task.work).zip(records).collect())
    }

    pub(crate) fn measurement(&self, run: &RunSpec) -> Option<&Measurement> {
        if let Record::Measurement(measurement) = self.0.get(run)? {
            Some(measurement)
        } else {
            None
        }
    }

    pub(crate) fn mix(&self, run: &RunSpec) -> Option<&Mix> {
        if let Record::Mix(mix) = self.0.get(run)? { Some(mix) } else { None }
    }
}
