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
    Profile(Mix, Binary),
}

/// The code that a run executed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Binary {
    pub(crate) benchmark: String,
    pub(crate) sha256: String,
    /// The compiler and its flags.
    pub(crate) built_with: Option<(String, String)>,
}

/// The records of a batch, by their runs.
#[derive(Debug, Default)]
pub struct Records(BTreeMap<RunSpec, Record>);

impl Records {
    /// `records` has one for each of `tasks`.
    pub fn new(tasks: &[Task<RunSpec>], records: &[Record]) -> Self {
        Self(tasks.iter().map(|task| task.work.clone()).zip(records.iter().cloned()).collect())
    }

    pub(crate) fn measurement(&self, run: &RunSpec) -> Option<&Measurement> {
        if let Record::Measurement(measurement) = self.0.get(run)? {
            Some(measurement)
        } else {
            None
        }
    }

    pub(crate) fn mix(&self, run: &RunSpec) -> Option<&Mix> {
        if let Record::Profile(mix, _) = self.0.get(run)? { Some(mix) } else { None }
    }

    /// One for each run.
    pub(crate) fn binaries(&self) -> impl Iterator<Item = Binary> {
        self.0.values().map(|record| match record {
            Record::Measurement(run) => Binary {
                benchmark: run.benchmark.clone(),
                sha256: run.provenance.image_sha256.clone(),
                built_with: run.provenance.compiler.clone().zip(run.provenance.flags.clone()),
            },
            Record::Profile(_, binary) => binary.clone(),
        })
    }
}
