//! Counts before and after: what `check` and `compare` find, and what CI formats are made from.

use serde::Serialize;

use crate::Measurement;
use crate::saved::Saved;

/// The figures that are compared. Less is better in each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Metrics {
    pub(crate) cycles: u64,
    pub(crate) stack_bytes: u64,
    pub(crate) heap_bytes: u64,
    pub(crate) code_bytes: u64,
}

impl Metrics {
    pub(crate) const NAMES: [&str; 4] = ["cycles", "stack", "heap", "code"];

    pub(crate) fn values(&self) -> [u64; 4] {
        [self.cycles, self.stack_bytes, self.heap_bytes, self.code_bytes]
    }

    pub(crate) fn from_values([cycles, stack_bytes, heap_bytes, code_bytes]: [u64; 4]) -> Self {
        Self { cycles, stack_bytes, heap_bytes, code_bytes }
    }

    pub(crate) fn of(it: &Measurement) -> Self {
        Self::from_values([
            it.cycles,
            it.stack_bytes.into(),
            it.heap_bytes.into(),
            it.code_bytes.into(),
        ])
    }
}

/// How far a metric may move, either way, and still count as the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Limit {
    Absolute(u64),
    Percent(f64),
}

/// One for each of [`Metrics::NAMES`]. An absent one allows nothing.
pub(crate) type Limits = [Option<Limit>; 4];

impl Limit {
    /// The metric's index, and its limit: `16` or `0.5%`.
    pub(crate) fn parse(metric: &str, amount: &str) -> Result<(usize, Self), String> {
        let name = metric.trim().to_lowercase().replace('-', "_");
        let name = name.trim_end_matches("_bytes").trim_end_matches("_size");
        let index = Metrics::NAMES.iter().position(|known| *known == name);
        let index = index.ok_or(format!("'{metric}' is none of {}", Metrics::NAMES.join(", ")))?;
        let limit = match amount.trim().strip_suffix('%') {
            Some(share) => share
                .trim()
                .parse()
                .ok()
                .filter(|it: &f64| (0.0..f64::INFINITY).contains(it))
                .map(Self::Percent),
            None => amount.trim().parse().ok().map(Self::Absolute),
        };
        let problem = || {
            format!("the limit of {name} is '{amount}'; write a count, or a share such as \"0.5%\"")
        };
        Ok((index, limit.ok_or_else(problem)?))
    }

    fn allows(self, before: u64, after: u64) -> bool {
        match self {
            Self::Absolute(most) => before.abs_diff(after) <= most,
            Self::Percent(most) => before.abs_diff(after) as f64 * 100.0 <= most * before as f64,
        }
    }
}

/// What became of one benchmark, the least serious first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    /// There is nothing to compare it with, and nothing was expected.
    Measured,
    Unchanged,
    WithinLimits,
    Improved,
    Regressed,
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
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
    /// Explanations.
    pub(crate) notes: Vec<String>,
    #[serde(skip)]
    pub(crate) limits: Limits,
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
            notes: vec![],
            limits,
        };
        if before.is_some() && after.is_some() {
            row.status = row.changes().map(|it| it.status).max().unwrap_or(Status::Unchanged);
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

#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub(crate) metric: &'static str,
    pub(crate) before: u64,
    pub(crate) after: u64,
    pub(crate) status: Status,
}

/// The result of `check` or `compare`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Comparison {
    /// One for each benchmark.
    pub(crate) results: Vec<Row>,
    /// Explanations that concern them all.
    pub(crate) notes: Vec<String>,
}

impl Comparison {
    /// Pairs results by name or, if two lists of one length share no name, in order.
    pub(crate) fn between(first: &[Saved], second: &[Saved]) -> Self {
        let find =
            |all: &[Saved], name: &str| all.iter().find(|it| it.name == name).map(|it| it.metrics);
        let row = |name, before, after| Row::new(name, before, after, Limits::default());
        let only_second: Vec<_> =
            second.iter().filter(|it| find(first, &it.name).is_none()).collect();

        let results = if only_second.len() == second.len() && first.len() == second.len() {
            let pairs = first.iter().zip(second);
            pairs
                .map(|(a, b)| {
                    row(format!("{} -> {}", a.name, b.name), Some(a.metrics), Some(b.metrics))
                })
                .collect()
        } else {
            let shared = first
                .iter()
                .map(|it| row(it.name.clone(), Some(it.metrics), find(second, &it.name)));
            shared
                .chain(only_second.iter().map(|it| row(it.name.clone(), None, Some(it.metrics))))
                .collect()
        };
        Self { results, notes: Vec::new() }
    }
}
