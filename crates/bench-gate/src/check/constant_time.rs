//! Entries that demand constant time.

use std::sync::Arc;

use bench_batch::parallel_map;
use bench_measure::run::Workload;

use super::case::CaseResult;
use super::run::GateRun;
use crate::compare::{Row, Status};
use crate::error::{EntryError, LeakTestError};

/// Describes a workload's leaks, if it has any, given what its entry says is secret.
pub type LeakTest<'a> =
    &'a (dyn Fn(Workload, Option<&str>) -> Result<Option<String>, LeakTestError> + Sync);

impl GateRun {
    /// Tests each case that demands constant time and has given a result, with its first seed.
    pub fn find_leaks(&mut self, test: LeakTest) {
        let outcomes =
            parallel_map(&self.results, self.threads, |CaseResult { case, record, .. }| {
                match case.demands_constant_time && record.is_ok() {
                    true => test(case.workload(None), case.vary.as_deref()),
                    false => Ok(None),
                }
            });
        for (result, outcome) in self.results.iter_mut().zip(outcomes) {
            match outcome {
                Ok(leak) => result.leak = leak,
                Err(cause) => result.record = Err(Arc::new(EntryError::Untested(cause))),
            }
        }
    }
}

impl CaseResult {
    /// No baseline and no limit excuses a leak.
    pub(super) fn with_leak(&self, mut row: Row) -> Row {
        if let Some(leak) = &self.leak {
            row.status = row.status.max(Status::Leaks);
            row.notes.push(format!("it is not constant-time: {leak}; `leakage --gate` shows all"));
        }
        row
    }
}
