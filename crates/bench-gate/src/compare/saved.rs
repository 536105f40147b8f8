//! The results in a file, as `compare` takes them.

use std::path::Path;

use bench_io::files::{self, FileError};
use bench_io::formats::json_file::{self, JsonError};
use bench_measure::results::{Execution, Measurement, ResultName, device_label};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::baseline::Baseline;
use crate::error::{BaselineError, Error, Result};
use crate::metrics::Metrics;

/// One result that was read back.
#[derive(Debug)]
pub struct SavedResult {
    pub name: String,
    pub(crate) metrics: Metrics,
}

impl SavedResult {
    /// Reads what `run`, `build` or `exec` wrote with `--format json`, or a baseline.
    pub fn read(path: &Path) -> Result<Vec<Self>> {
        let text = files::read_saved(path)?;
        if !json_file::resembles(&text) && Baseline::resembles(&text) {
            return Ok(of_baseline(&text)
                .map_err(|problem| FileError::<BaselineError>::new(path, problem))?);
        }
        of_json(&text).map_err(|cause| Error::NoSavedResult { path: path.to_owned(), cause })
    }

    pub(super) fn of_execution(run: &Execution) -> Self {
        let metrics = [run.cycles, run.stack_bytes.into(), run.heap_bytes.into(), 0];
        let name = format!("{} {}", run.program, device_label(&run.device, run.what_if));
        Self { name, metrics: Metrics::from_values(metrics) }
    }
}

fn of_baseline(text: &str) -> Result<Vec<SavedResult>, BaselineError> {
    let records = Baseline::parse(text)?.benchmark.into_iter();
    Ok(records.map(|record| SavedResult { metrics: record.metrics(), name: record.name }).collect())
}

fn of_json(text: &str) -> Result<Vec<SavedResult>, JsonError> {
    #[derive(Deserialize)]
    struct Document<T> {
        results: Vec<T>,
    }
    #[derive(Deserialize)]
    struct Kind {
        d0: Option<IgnoredAny>,
    }
    let Document::<Kind> { results } = json_file::parse(text)?;
    if results.first().is_some_and(|first| first.d0.is_some()) {
        let Document::<Execution> { results } = json_file::parse(text)?;
        return Ok(results.iter().map(SavedResult::of_execution).collect());
    }
    let Document::<Measurement> { results } = json_file::parse(text)?;
    Ok(results
        .iter()
        .map(|run| SavedResult { name: ResultName::of(run).full(), metrics: Metrics::of(run) })
        .collect())
}
