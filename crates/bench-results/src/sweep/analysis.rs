//! What runs at several sizes say together: fixed cost, cost a byte, and where two guests cross.

use bench_measure::results::{Measurement, ResultName, cycles_per_call};
use serde::Serialize;

/// Runs that differ only in their size, from the shortest up.
#[derive(Debug)]
pub(crate) struct Series<'a> {
    pub(crate) name: String,
    pub(crate) runs: Vec<&'a Measurement>,
}

/// The straight line through a series, with the least relative error.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Fit {
    /// The benchmark, its options, variant and device.
    pub(crate) name: String,
    /// The cycles of a call that do not depend on its size.
    pub(crate) fixed_cycles: f64,
    /// The cycles that each byte adds.
    pub(crate) cycles_per_byte: f64,
    /// The line's largest distance from a measured count, as a share of that count. Two
    /// sizes give none, since a line always meets both.
    pub(crate) worst_error: Option<f64>,
}

/// Two series on one device change places between two measured sizes.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Crossing {
    /// The faster one for shorter messages.
    pub(crate) faster_below: String,
    /// The faster one for longer messages.
    pub(crate) faster_above: String,
    /// The two measured sizes.
    pub(crate) between: [u64; 2],
    /// The size at which they are level, interpolated.
    pub(crate) bytes: u64,
}

/// The series that have two sizes or more.
pub(crate) fn series(results: &[Measurement]) -> Vec<Series<'_>> {
    let mut all: Vec<Series> = Vec::new();
    for run in results {
        let name = ResultName::of(run).series();
        match all.iter_mut().find(|series| series.name == name) {
            Some(series) => series.runs.push(run),
            None => all.push(Series { name, runs: vec![run] }),
        }
    }
    for series in &mut all {
        series.runs.sort_by_key(|run| run.bytes);
        series.runs.dedup_by_key(|run| run.bytes);
    }
    all.retain(|series| series.runs.len() > 1);
    all
}

impl Series<'_> {
    pub(crate) fn fit(&self) -> Fit {
        let points = || self.runs.iter().map(|run| (run.bytes as f64, cycles_per_call(run)));
        // Without the weights, the longest message alone would decide the fixed cost.
        let sum = |term: &dyn Fn(f64, f64) -> f64| {
            points().map(|(x, y)| term(x, y) / (y * y)).sum::<f64>()
        };
        let weight = sum(&|_, _| 1.0);
        let (mean_x, mean_y) = (sum(&|x, _| x) / weight, sum(&|_, y| y) / weight);
        let slope =
            sum(&|x, y| (x - mean_x) * (y - mean_y)) / sum(&|x, _| (x - mean_x) * (x - mean_x));
        let fixed_cycles = mean_y - slope * mean_x;
        let errors = points().map(|(x, y)| ((fixed_cycles + slope * x) / y - 1.0).abs());
        let worst_error = errors.reduce(f64::max).filter(|_| self.runs.len() > 2);
        Fit { name: self.name.clone(), fixed_cycles, cycles_per_byte: slope, worst_error }
    }

    fn crossings(&self, other: &Self) -> Vec<Crossing> {
        let leads = self.runs.iter().filter_map(|ours| {
            let place = |run: &'_ Measurement| (run.device.clone(), run.clock_hz, run.bytes);
            let theirs = other.runs.iter().find(|theirs| place(theirs) == place(ours))?;
            Some((ours.bytes, cycles_per_call(theirs) - cycles_per_call(ours)))
        });
        let leads: Vec<_> = leads.filter(|&(_, lead)| lead != 0.0).collect();
        let changes = leads.windows(2).filter(|pair| pair[0].1 * pair[1].1 < 0.0);
        let crossings = changes.map(|pair| {
            let [(short, before), (long, after)] = [pair[0], pair[1]];
            let (below, above) = if before > 0.0 { (self, other) } else { (other, self) };
            Crossing {
                faster_below: below.name.clone(),
                faster_above: above.name.clone(),
                between: [short, long],
                bytes: short + ((long - short) as f64 * before / (before - after)).round() as u64,
            }
        });
        crossings.collect()
    }
}

pub(crate) fn crossings(all: &[Series]) -> Vec<Crossing> {
    let pairs = all.iter().enumerate().flat_map(|(i, a)| all[i + 1..].iter().map(move |b| (a, b)));
    pairs.flat_map(|(a, b)| a.crossings(b)).collect()
}
