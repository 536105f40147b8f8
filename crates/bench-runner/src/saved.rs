//! The results in a file, as `compare` takes them.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::comparison::Metrics;
use crate::gate::Baseline;
use crate::program::Execution;
use crate::{Error, Measurement, Result, files, json_file, report};

#[derive(Debug)]
pub(crate) struct Saved {
    pub(crate) name: String,
    pub(crate) metrics: Metrics,
}

impl Saved {
    /// Reads what `run`, `build` or `exec` wrote with `--format json`, or a baseline.
    pub(crate) fn read(path: &Path) -> Result<Vec<Self>> {
        let text = files::read_text(path)?;
        let advice = "save one with `bench-runner run NAME --format json > FILE`";
        let all = match Baseline::resembles(&text) {
            true => of_baseline(&text),
            false => of_json(&text).map_err(|why| format!("no saved result ({why}); {advice}")),
        };
        all.map_err(|problem| Error::file(path, problem))
    }
}

fn of_baseline(text: &str) -> Result<Vec<Saved>, String> {
    let records = Baseline::parse(text)?.benchmark.into_iter();
    Ok(records.map(|it| Saved { metrics: it.metrics(), name: it.name }).collect())
}

fn of_json(text: &str) -> Result<Vec<Saved>, String> {
    #[derive(Deserialize)]
    struct Document<T> {
        results: Vec<T>,
    }
    #[derive(Deserialize)]
    struct Kind {
        d0: Option<IgnoredAny>,
    }
    let Document::<Kind> { results } = json_file::parse(text)?;
    if results.first().is_some_and(|it| it.d0.is_some()) {
        let Document::<Execution> { results } = json_file::parse(text)?;
        let saved = results.iter().map(|it| Saved {
            name: format!("{} {}", it.program, report::device(&it.device, it.what_if)),
            metrics: Metrics::from_values([
                it.cycles,
                it.stack_bytes.into(),
                it.heap_bytes.into(),
                0,
            ]),
        });
        return Ok(saved.collect());
    }
    let Document::<Measurement> { results } = json_file::parse(text)?;
    Ok(results
        .iter()
        .map(|it| Saved { name: it.identity().name(), metrics: Metrics::of(it) })
        .collect())
}
