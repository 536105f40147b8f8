//! The cycle gate: measures some benchmarks, and holds them against a baseline.

mod baseline;
mod file;

use std::path::Path;

use bench_guest::catalogue::Catalogue;

use crate::comparison::{Comparison, Limits, Row, Status};
use crate::job::Job;
use crate::measure::{Monitor, measure};
use crate::{Benchmark, Error, Guest, Result};

use baseline::plain;
pub(crate) use baseline::{Baseline, Record};

/// One line of a baseline, to be measured.
#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub(crate) benchmark: Benchmark,
    seeds: Vec<u64>,
    pub(crate) limits: Limits,
}

/// The cases of a gate file or, without one, every variant of every built-in guest on both Palms.
pub(crate) fn cases(file: Option<&Path>) -> Result<Vec<Case>> {
    file.map_or_else(|| built_in_cases(Limits::default()), file::read)
}

fn built_in_cases(limits: Limits) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for algorithm in Catalogue::built_in().algorithms() {
        let guest = Guest::built_in(&algorithm.name)?;
        for variant in algorithm.variants() {
            file::Entry::of_variant(variant).add_cases(&guest, limits, &mut cases)?;
        }
    }
    Ok(cases)
}

/// What came of a case.
#[derive(Debug)]
pub(crate) struct Finding {
    name: String,
    limits: Limits,
    record: Result<Record>,
}

impl Case {
    /// Fails if the case makes no sense. A guest that goes wrong is a finding.
    pub(crate) fn measure(&self, monitor: &mut dyn Monitor) -> Result<Finding> {
        let jobs = self.seeds.iter().map(|&seed| Job::new(&self.benchmark.clone().seed(seed)));
        let jobs = jobs.collect::<Result<Vec<_>>>().map_err(Error::failed)?;
        let runs: Result<Vec<_>> = jobs.iter().map(|job| measure(job, monitor, None)).collect();
        let name = jobs[0].identity().name();
        Ok(Finding {
            record: runs.map(|runs| Record::of(name.clone(), &runs)),
            name,
            limits: self.limits,
        })
    }
}

/// All that the cases came to.
#[derive(Debug)]
pub(crate) struct Findings(Vec<Finding>);

impl Findings {
    pub(crate) fn new(mut findings: Vec<Finding>) -> Result<Self> {
        findings.sort_by_key(|finding| plain(&finding.name));
        match findings.windows(2).find(|pair| plain(&pair[0].name) == plain(&pair[1].name)) {
            Some(pair) => Err(Error::Failed(format!("the gate has '{}' twice", pair[0].name))),
            None => Ok(Self(findings)),
        }
    }

    /// The new baseline. There is none unless every case gave a result.
    pub(crate) fn baseline(&self) -> Result<Baseline> {
        let records = self.0.iter().map(|finding| match &finding.record {
            Ok(record) => Ok(record.clone()),
            Err(error) => Err(Error::Failed(format!("{error}\nThe baseline is left as it was."))),
        });
        Baseline::new(records.collect::<Result<_>>()?)
    }

    /// What `--update` shows: the new figures, and how they differ from any old ones.
    pub(crate) fn changes_from(&self, old: Option<&Baseline>) -> Comparison {
        let records =
            self.0.iter().filter_map(|finding| Some((finding, finding.record.as_ref().ok()?)));
        let rows = records.map(|(finding, now)| match old.and_then(|old| old.find(&now.name)) {
            Some(then) if then.seeds == now.seeds => row(then, now, finding.limits),
            _ => Row::measured(now.name.clone(), now.metrics()),
        });
        Comparison { results: rows.collect(), notes: Vec::new() }
    }

    /// The verdict. A status of at least `failing` fails the gate.
    pub(crate) fn against(&self, baseline: &Baseline, failing: Status) -> Result<Comparison> {
        let with_note = |row: Row, note: &str| Row { notes: vec![note.to_owned()], ..row };
        let rows = self.0.iter().map(|Finding { name, limits, record }| {
            let then = baseline.find(name);
            let alone = |after| Row::new(name.clone(), then.map(Record::metrics), after, *limits);
            let error = |note: &str| with_note(Row { status: Status::Error, ..alone(None) }, note);
            match (then, record) {
                (_, Err(problem)) => error(&problem.to_string()),
                (None, Ok(now)) => with_note(alone(Some(now.metrics())), NOT_RECORDED),
                (Some(then), Ok(now)) if then.seeds != now.seeds => error(OTHER_SEEDS),
                (Some(then), Ok(now)) => row(then, now, *limits),
            }
        });
        let is_gone =
            |record: &&Record| self.0.iter().all(|it| plain(&it.name) != plain(&record.name));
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

fn row(then: &Record, now: &Record, limits: Limits) -> Row {
    let mut row = Row::new(now.name.clone(), Some(then.metrics()), Some(now.metrics()), limits);
    if plain(&then.output_sha256) != now.output_sha256 {
        row.status = Status::OutputChanged;
        row.notes.push("the same input now gives another output".into());
    }
    if row.status == Status::Unchanged {
        return row;
    }
    if plain(&then.image_sha256) == now.image_sha256 {
        let cause =
            "the guest is the same, so the emulator's timing model or the baseline has changed";
        row.notes.push(cause.into());
    }
    for (what, then, now) in
        [("compiler", &then.compiler, &now.compiler), ("flags", &then.flags, &now.flags)]
    {
        if let Some((then, now)) =
            then.as_ref().zip(now.as_ref()).filter(|(a, b)| plain(a) != plain(b))
        {
            row.notes.push(format!("the {what} changed from `{then}` to `{now}`"));
        }
    }
    row
}

fn emulator_notes(then: &Baseline) -> Result<Vec<String>> {
    let now = Baseline::new(Vec::new())?;
    let version = (plain(&then.bench_runner) != now.bench_runner).then(|| {
        let (then, now) = (&then.bench_runner, &now.bench_runner);
        format!(
            "The emulator's version has changed: the baseline is from {then}, and this is {now}."
        )
    });
    let model = (plain(&then.timing_model) != now.timing_model).then(|| {
        "The emulator's timing model has changed since the baseline was recorded, so counts may \
         differ although your code has not. Record a new baseline from unchanged code: run this \
         command again with `--update`, as in `bench-runner check --update`."
            .to_owned()
    });
    Ok(model.into_iter().chain(version).collect())
}
