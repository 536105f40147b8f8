//! Counts before and after: what `check` and `compare` find, and what CI formats are made from.

use bench_measure::results::{Execution, Measurement, ResultName};
use serde::Serialize;

use super::saved::SavedResult;
use crate::metrics::{Limit, Limits, Metrics};

/// What became of one benchmark, the least serious first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// There is nothing to compare it with, and nothing was expected.
    Measured,
    Unchanged,
    WithinLimits,
    Improved,
    Regressed,
    /// Its entry demands constant time, and its time may depend on its secret.
    Leaks,
    /// Its output is not what it was, so its counts mean nothing.
    OutputChanged,
    /// It is on one side only.
    Missing,
    /// It gave no result.
    Error,
}

impl Status {
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::Measured => "measured",
            Self::Unchanged => "unchanged",
            Self::WithinLimits => "within limits",
            Self::Improved => "improved",
            Self::Regressed => "regressed",
            Self::Leaks => "leaks",
            Self::OutputChanged => "output changed",
            Self::Missing => "missing",
            Self::Error => "error",
        }
    }

    pub(crate) fn of_metric(before: u64, after: u64, limit: Option<Limit>) -> Self {
        match after.cmp(&before) {
            std::cmp::Ordering::Equal => Self::Unchanged,
            _ if limit.is_some_and(|limit| limit.allows(before, after)) => Self::WithinLimits,
            std::cmp::Ordering::Less => Self::Improved,
            std::cmp::Ordering::Greater => Self::Regressed,
        }
    }
}

/// One benchmark, before and after.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Row {
    /// The benchmark, its options, variant, device and size.
    pub(crate) name: String,
    /// The most serious of its metrics' fates.
    pub(crate) status: Status,
    /// Whether it fails the gate.
    pub(crate) failed: bool,
    /// The baseline's figures, or the first file's.
    pub(crate) before: Option<Metrics>,
    /// The figures now, or the second file's.
    pub(crate) after: Option<Metrics>,
    /// Whether the output behind `after` was compared with one that the host computed, if known.
    pub(crate) output_checked: Option<bool>,
    /// Explanations.
    pub(crate) notes: Vec<String>,
    /// If it fails the gate by its counts or its output, the command that profiles it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) profile_command: Option<String>,
    /// With `--explain`, the functions that take more cycles of their own, the most grown first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "schema", schemars(default))]
    pub(crate) grown_functions: Vec<Growth>,
    #[serde(skip)]
    pub(crate) limits: Limits,
}

/// A function's own cycles, before and after.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Growth {
    /// With its file, if another function has the same name.
    pub(crate) name: String,
    /// In the baseline, or 0 if it is new.
    pub(crate) before: u64,
    /// Now.
    pub(crate) after: u64,
}

impl Row {
    pub(crate) fn new(
        name: String,
        before: Option<Metrics>,
        after: Option<Metrics>,
        limits: Limits,
    ) -> Self {
        let mut row = Self {
            name,
            status: Status::Missing,
            failed: false,
            before,
            after,
            output_checked: None,
            notes: vec![],
            profile_command: None,
            grown_functions: vec![],
            limits,
        };
        if before.is_some() && after.is_some() {
            row.status =
                row.changes().map(|change| change.status).max().unwrap_or(Status::Unchanged);
        }
        row
    }

    pub(crate) fn measured(name: String, metrics: Metrics) -> Self {
        Self { status: Status::Measured, ..Self::new(name, None, Some(metrics), Limits::default()) }
    }

    /// The metrics that moved.
    pub(crate) fn changes(&self) -> impl Iterator<Item = Change> {
        let sides =
            self.before.zip(self.after).map(|(before, after)| (before.values(), after.values()));
        let all = sides.into_iter().flat_map(move |(before, after)| {
            (0..Metrics::NAMES.len()).map(move |i| Change {
                metric: Metrics::NAMES[i],
                before: before[i],
                after: after[i],
                status: Status::of_metric(before[i], after[i], self.limits[i]),
            })
        });
        all.filter(|change| change.status != Status::Unchanged)
    }
}

/// One metric that has moved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub(crate) metric: &'static str,
    pub(crate) before: u64,
    pub(crate) after: u64,
    pub(crate) status: Status,
}

/// The result of `check` or `compare`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Comparison {
    /// One for each benchmark.
    pub(crate) results: Vec<Row>,
    /// Explanations that concern them all.
    pub(crate) notes: Vec<String>,
}

impl Comparison {
    /// Results with nothing to compare them with, for the CI formats. `note` may remark on each.
    pub fn of_runs(runs: &[Measurement], note: fn(&Measurement) -> Option<String>) -> Self {
        let rows = runs.iter().map(|run| Row {
            notes: Vec::from_iter(note(run)),
            output_checked: Some(run.output_checked),
            ..Row::measured(ResultName::of(run).full(), Metrics::of(run))
        });
        Self { results: rows.collect(), notes: Vec::new() }
    }

    /// As [`of_runs`](Self::of_runs), for programs.
    pub fn of_executions(runs: &[Execution]) -> Self {
        let saved = runs.iter().map(SavedResult::of_execution);
        let rows = saved.map(|saved| Row::measured(saved.name, saved.metrics));
        Self { results: rows.collect(), notes: Vec::new() }
    }

    /// Whether any benchmark fails the gate.
    pub fn has_failed(&self) -> bool {
        self.results.iter().any(|row| row.failed)
    }

    /// How many benchmarks are missing or without a result.
    pub fn unchecked(&self) -> usize {
        self.results.iter().filter(|row| row.status >= Status::Missing).count()
    }

    /// Pairs results by name or, if two lists of one length share no name, in order.
    pub fn between(first: &[SavedResult], second: &[SavedResult]) -> Self {
        let find = |all: &[SavedResult], name: &str| {
            all.iter().find(|saved| saved.name == name).map(|saved| saved.metrics)
        };
        let row = |name, before, after| Row::new(name, before, after, Limits::default());
        let only_second: Vec<_> =
            second.iter().filter(|saved| find(first, &saved.name).is_none()).collect();

        let results = if only_second.len() == second.len() && first.len() == second.len() {
            let pairs = first.iter().zip(second);
            pairs
                .map(|(a, b)| {
                    row(format!("{} -> {}", a.name, b.name), Some(a.metrics), Some(b.metrics))
                })
                .collect()
        } else {
            let shared = first.iter().map(|saved| {
                row(saved.name.clone(), Some(saved.metrics), find(second, &saved.name))
            });
            shared
                .chain(
                    only_second
                        .iter()
                        .map(|saved| row(saved.name.clone(), None, Some(saved.metrics))),
                )
                .collect()
        };
        Self { results, notes: Vec::new() }
    }
}
