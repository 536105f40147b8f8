//! All cases of a gate, measured and set against a baseline.

use std::num::NonZeroUsize;

use bench_batch::{Progress, parallel_map};

use super::case::{Case, CaseResult};
use crate::baseline::{Baseline, Record, normalised};
use crate::compare::{Comparison, Row, Status};
use crate::error::{Error, Result};
use crate::metrics::Limits;

/// All that the cases came to.
#[derive(Debug)]
pub struct GateRun(Vec<CaseResult>);

impl GateRun {
    /// Measures the cases side by side, on up to `threads` threads.
    pub fn measure(cases: &[Case], threads: Option<NonZeroUsize>) -> Result<Self> {
        let progress = Progress::new(cases.len());
        let results = parallel_map(cases, threads, |case| case.measure(&mut progress.share()));
        let mut results = results.into_iter().collect::<Result<Vec<_>>>()?;
        results.sort_by_key(|result| normalised(&result.name));
        match results.windows(2).find(|pair| normalised(&pair[0].name) == normalised(&pair[1].name))
        {
            Some(pair) => Err(Error::DuplicateCase(pair[0].name.clone())),
            None => Ok(Self(results)),
        }
    }

    /// The new baseline. There is none unless every case gave a result.
    pub fn baseline(&self) -> Result<Baseline> {
        let records = self.0.iter().map(|result| match &result.record {
            Ok(record) => Ok(record.clone()),
            Err(error) => Err(Error::NotRecorded(error.clone())),
        });
        Baseline::new(records.collect::<Result<_>>()?)
    }

    /// What `--update` shows: the new figures, and how they differ from any old ones.
    pub fn changes_from(&self, old: Option<&Baseline>) -> Comparison {
        let records =
            self.0.iter().filter_map(|result| Some((result, result.record.as_ref().ok()?)));
        let rows = records.map(|(result, now)| {
            let row = match old.and_then(|old| old.find(&now.name)) {
                Some(recorded) if recorded.seeds == now.seeds => row(recorded, now, result.limits),
                _ => Row::measured(now.name.clone(), now.metrics()),
            };
            Row { output_checked: result.output_checked, ..row }
        });
        Comparison { results: rows.collect(), notes: Vec::new() }
    }

    /// The verdict. A status of at least `failing` fails the gate.
    pub fn against(&self, baseline: &Baseline, failing: Status) -> Result<Comparison> {
        let with_note = |row: Row, note: &str| Row { notes: vec![note.to_owned()], ..row };
        let rows = self.0.iter().map(|CaseResult { name, limits, record, output_checked }| {
            let recorded = baseline.find(name);
            let alone =
                |after| Row::new(name.clone(), recorded.map(Record::metrics), after, *limits);
            let error = |note: &str| with_note(Row { status: Status::Error, ..alone(None) }, note);
            let row = match (recorded, record) {
                (_, Err(problem)) => error(&problem.to_string()),
                (None, Ok(now)) => with_note(alone(Some(now.metrics())), NOT_RECORDED),
                (Some(recorded), Ok(now)) if recorded.seeds != now.seeds => error(OTHER_SEEDS),
                (Some(recorded), Ok(now)) => row(recorded, now, *limits),
            };
            Row { output_checked: *output_checked, ..row }
        });
        let is_gone = |record: &&Record| {
            self.0.iter().all(|result| normalised(&result.name) != normalised(&record.name))
        };
        let gone = baseline.benchmark.iter().filter(is_gone).map(|record| {
            let row =
                Row::new(record.name.clone(), Some(record.metrics()), None, Limits::default());
            with_note(row, NOT_IN_THE_GATE)
        });
        let results = rows.chain(gone).map(|row| Row { failed: row.status >= failing, ..row });
        Ok(Comparison { results: results.collect(), notes: emulator_notes(baseline)? })
    }
}

const NOT_RECORDED: &str = "it is not in the baseline; record it with --update";
const NOT_IN_THE_GATE: &str = "it is in the baseline but not in the gate; drop it with --update";
const OTHER_SEEDS: &str = "the baseline was recorded with other seeds; record it with --update";

fn row(recorded: &Record, now: &Record, limits: Limits) -> Row {
    let mut row = Row::new(now.name.clone(), Some(recorded.metrics()), Some(now.metrics()), limits);
    if normalised(&recorded.output_sha256) != now.output_sha256 {
        row.status = Status::OutputChanged;
        row.notes.push("the same input now gives another output".into());
    }
    if row.status == Status::Unchanged {
        return row;
    }
    if normalised(&recorded.image_sha256) == now.image_sha256 {
        let cause =
            "the guest is the same, so the emulator's timing model or the baseline has changed";
        row.notes.push(cause.into());
    }
    for (what, recorded, now) in
        [("compiler", &recorded.compiler, &now.compiler), ("flags", &recorded.flags, &now.flags)]
    {
        if let Some((recorded, now)) =
            recorded.as_ref().zip(now.as_ref()).filter(|(a, b)| normalised(a) != normalised(b))
        {
            row.notes.push(format!("the {what} changed from `{recorded}` to `{now}`"));
        }
    }
    row.notes.extend(runtime_note(recorded.runtime.as_deref(), now.runtime.as_deref()));
    row
}

/// The first release named no runtime, and had only the one that is now called `period`.
fn runtime_note(recorded: Option<&str>, now: Option<&str>) -> Option<String> {
    let [recorded, now] = [recorded, now].map(|name| name.unwrap_or("period"));
    (normalised(recorded) != normalised(now))
        .then(|| format!("the runtime changed from `{recorded}` to `{now}`"))
}

fn emulator_notes(recorded: &Baseline) -> Result<Vec<String>> {
    let now = Baseline::new(Vec::new())?;
    let version = (normalised(&recorded.bench_runner) != now.bench_runner).then(|| {
        let (old, new) = (&recorded.bench_runner, &now.bench_runner);
        format!(
            "The emulator's version has changed: the baseline is from {old}, and this is {new}."
        )
    });
    let model = (normalised(&recorded.timing_model) != now.timing_model).then(|| {
        "The emulator's timing model has changed since the baseline was recorded, so counts may \
         differ although your code has not. Record a new baseline from unchanged code: run this \
         command again with `--update`, as in `bench-runner check --update`."
            .to_owned()
    });
    Ok(model.into_iter().chain(version).collect())
}
