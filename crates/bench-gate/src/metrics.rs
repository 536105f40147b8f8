//! The figures that are compared, and how far each may move.

use bench_measure::results::Measurement;
use serde::Serialize;

use crate::error::{LimitError, Result};

/// The figures that are compared. Less is better in each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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

    pub(crate) fn of(run: &Measurement) -> Self {
        Self::from_values([
            run.cycles,
            run.stack_bytes.into(),
            run.heap_bytes.into(),
            run.code_bytes.into(),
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
    /// Reads a count such as `16`, or a share such as `0.5%`.
    fn parse(amount: &str) -> Option<Self> {
        let Some(share) = amount.trim().strip_suffix('%') else {
            return amount.trim().parse().ok().map(Self::Absolute);
        };
        share
            .trim()
            .parse()
            .ok()
            .filter(|share| (0.0..f64::INFINITY).contains(share))
            .map(Self::Percent)
    }

    pub(crate) fn allows(self, before: u64, after: u64) -> bool {
        match self {
            Self::Absolute(most) => before.abs_diff(after) <= most,
            Self::Percent(most) => before.abs_diff(after) as f64 * 100.0 <= most * before as f64,
        }
    }
}

/// A limit on one metric.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MetricLimit {
    /// An index into [`Metrics::NAMES`].
    metric: usize,
    limit: Limit,
}

impl MetricLimit {
    pub(crate) fn parse(metric: &str, amount: &str) -> Result<Self, LimitError> {
        let name = metric.trim().to_lowercase().replace('-', "_");
        let name = name.trim_end_matches("_bytes").trim_end_matches("_size");
        let index = Metrics::NAMES.iter().position(|known| *known == name);
        let metric = index.ok_or_else(|| LimitError::UnknownMetric(metric.to_owned()))?;
        let limit = Limit::parse(amount).ok_or_else(|| LimitError::BadAmount {
            metric: Metrics::NAMES[metric],
            amount: amount.to_owned(),
        })?;
        Ok(Self { metric, limit })
    }

    /// The name of each metric to which `limits` give more than one amount.
    pub fn contradicted(limits: &[Self]) -> impl Iterator<Item = &'static str> {
        let is_overridden =
            |it: &&Self| limits.iter().any(|other| other.metric == it.metric && other != *it);
        limits.iter().filter(is_overridden).map(|it| Metrics::NAMES[it.metric])
    }

    /// Puts it in place of any other limit on its metric.
    pub(crate) fn apply_to(self, limits: &mut Limits) {
        limits[self.metric] = Some(self.limit);
    }
}

/// `cycles=0.5%`
impl std::str::FromStr for MetricLimit {
    type Err = LimitError;

    fn from_str(text: &str) -> Result<Self, LimitError> {
        let (metric, amount) = text.split_once('=').ok_or(LimitError::NotAPair)?;
        Self::parse(metric, amount)
    }
}
