//! A gate's results, set against a baseline.

use bench_measure::run::Workload;

use super::case::CaseResult;
use super::explain::explain;
use super::gate::{Unbuilt, starts_with_label};
use super::run::GateRun;
use crate::baseline::{Baseline, Record, normalised};
use crate::compare::{Comparison, Row, Status};
use crate::error::Result;
use crate::metrics::{Limits, Metrics};

impl GateRun {
    /// What `--update` shows: the new figures, and how they differ from any old ones.
    pub fn changes_from(&self, old: Option<&Baseline>, explains: bool) -> Comparison {
        let pairing = old.map(|old| self.pair_with(old));
        let rows = self.results.iter().enumerate().map(|(index, result)| {
            let recorded = pairing.as_ref().and_then(|pairing| pairing.records[index]);
            let row = match (recorded, &result.record) {
                (_, Err(problem)) => failure(&result.name, recorded, problem),
                (Some(recorded), Ok(now)) if recorded.seeds == now.seeds => {
                    row(result, recorded, now, explains)
                }
                (_, Ok(now)) => Row::measured(now.name.clone(), now.metrics()),
            };
            result.with_leak(Row { output_checked: result.output_checked, ..row })
        });
        let mut left = pairing.as_ref().map(|pairing| pairing.left.clone()).unwrap_or_default();
        let rows = rows.chain(self.unbuilt_rows(&mut left));
        let results = rows.map(|row| Row { failed: row.status == Status::Error, ..row });
        Comparison { results: results.collect(), notes: Vec::new() }
    }

    /// The verdict. A status of at least `failing` fails the gate.
    pub fn against(&self, baseline: &Baseline, failing: Status) -> Result<Comparison> {
        let mut pairing = self.pair_with(baseline);
        let rows = self.results.iter().zip(pairing.records).map(|(result, recorded)| {
            let CaseResult { name, record, output_checked, .. } = result;
            let row = match (recorded, record) {
                (_, Err(problem)) => failure(name, recorded, problem),
                (None, Ok(now)) => alone(name, None, Some(now.metrics()), NOT_RECORDED),
                (Some(old), Ok(now)) if old.seeds != now.seeds => {
                    failure(name, recorded, OTHER_SEEDS)
                }
                (Some(recorded), Ok(now)) => row(result, recorded, now, true),
            };
            let has_moved = (failing..=Status::OutputChanged).contains(&row.status);
            let profile_command =
                result.profile_command(self.gate.as_deref()).filter(|_| has_moved);
            result.with_leak(Row { output_checked: *output_checked, profile_command, ..row })
        });
        let unbuilt = self.unbuilt_rows(&mut pairing.left);
        let gone = pairing.left.into_iter().filter(|_| self.part_of.is_none());
        let gone = gone.map(|record| alone(&record.name, Some(record), None, NOT_IN_THE_GATE));
        let results = rows.chain(unbuilt).chain(gone);
        let results = results.map(|row| Row { failed: row.status >= failing, ..row });
        Ok(Comparison { results: results.collect(), notes: emulator_notes(baseline)? })
    }

    /// An entry that was not built fails under each name that it has among the `left` records, which
    /// it takes from there, or else under its label.
    fn unbuilt_rows(&self, left: &mut Vec<&Record>) -> Vec<Row> {
        let mut rows = Vec::new();
        for Unbuilt { label, error } in &self.unbuilt {
            let count = rows.len();
            let own = left.extract_if(.., |record| starts_with_label(&record.name, label));
            rows.extend(own.map(|record| failure(&record.name, Some(record), error)));
            if rows.len() == count {
                rows.push(failure(label, None, error));
            }
        }
        rows
    }
}

const NOT_RECORDED: &str = "it is not in the baseline; record it with --update";
const NOT_IN_THE_GATE: &str = "it is in the baseline but not in the gate; drop it with --update";
const SAME_GUEST: &str =
    "the guest is the same, so the emulator's timing model or the baseline has changed";
const SAME_PROGRAM: &str = "the program is the same, so its steps, its files, the ROM, the emulator's timing model or the baseline has changed";
const OTHER_SEEDS: &str = "the baseline was recorded with other seeds; record it with --update";

fn alone(name: &str, recorded: Option<&Record>, now: Option<Metrics>, note: &str) -> Row {
    let row = Row::new(name.to_owned(), recorded.map(Record::metrics), now, Limits::default());
    Row { notes: vec![note.to_owned()], ..row }
}

fn failure(name: &str, recorded: Option<&Record>, problem: impl ToString) -> Row {
    Row { status: Status::Error, ..alone(name, recorded, None, &problem.to_string()) }
}

fn row(result: &CaseResult, recorded: &Record, now: &Record, explains: bool) -> Row {
    let is_renamed = normalised(&recorded.name) != normalised(&now.name);
    let mut before = recorded.metrics();
    if is_renamed {
        // The code is the same, but for the length of its name.
        before.code_bytes = now.metrics().code_bytes;
    }
    let mut row = Row::new(now.name.clone(), Some(before), Some(now.metrics()), result.case.limits);
    if is_renamed {
        row.notes
            .push(format!("it is in the baseline as '{}'; --update renames it", recorded.name));
    }
    if result.case.checks_output && normalised(&recorded.output_sha256) != now.output_sha256 {
        row.status = Status::OutputChanged;
        row.notes.push("the same input now gives another output".into());
    }
    if row.status == Status::Unchanged {
        return row;
    }
    if explains {
        explain(&mut row, recorded, now);
    }
    if normalised(&recorded.image_sha256) == now.image_sha256 {
        let cause = match result.case.workload {
            Workload::Benchmark(_) => SAME_GUEST,
            Workload::Program(_) => SAME_PROGRAM,
        };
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
