//! The counters of one sample, and Wong's mean of many.

use palmos_hle::System;

use crate::results::{Breakdown, Sample};

/// The counters at a `TimGetTicks`, or their change between two.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counters {
    pub(crate) breakdown: Breakdown,
    pub(crate) ticks: u64,
    pub(crate) instructions: u64,
    /// The cycles inside the library, gathered in a starting reading while the timer runs.
    pub(crate) setup: u64,
    pub(crate) bulk: u64,
}

impl Counters {
    pub(crate) fn of(system: &System, ticks: u32) -> Self {
        let (breakdown, instructions) = (system.breakdown().into(), system.instructions());
        Self { breakdown, ticks: ticks.into(), instructions, setup: 0, bulk: 0 }
    }

    pub(crate) fn since(&self, start: &Self) -> Self {
        let (now, then) = (self.breakdown.cycles(), start.breakdown.cycles());
        Self {
            breakdown: Breakdown::from_parts(std::array::from_fn(|i| now[i] - then[i])),
            ticks: (self.ticks as u32).wrapping_sub(start.ticks as u32).into(),
            instructions: self.instructions - start.instructions,
            ..*start
        }
    }
}

/// The mean of the samples within three standard deviations of the median, and all the samples.
///
/// It is worked out in integers, so that it is the same on every host.
pub(super) fn summarise(readings: &[Counters], keeps_all: bool) -> (Counters, Vec<Sample>) {
    let cycles: Vec<_> =
        readings.iter().map(|sample| i128::from(sample.breakdown.total())).collect();
    let (count, sum) = (cycles.len() as i128, cycles.iter().sum::<i128>());
    let mut sorted = cycles.clone();
    sorted.sort_unstable();
    let twice_median = sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2];
    // The sample variance is this over count * (count - 1).
    let spread = count * cycles.iter().map(|total| total * total).sum::<i128>() - sum * sum;
    let is_kept = |total: i128| {
        keeps_all || (2 * total - twice_median).pow(2) * count * (count - 1) <= 36 * spread
    };

    let kept: Vec<_> = readings.iter().zip(&cycles).filter(|(_, total)| is_kept(**total)).collect();
    let mean = |field: &dyn Fn(&Counters) -> u64| {
        let count = kept.len() as u64;
        (kept.iter().map(|(reading, _)| field(reading)).sum::<u64>() + count / 2) / count
    };
    // Rounding the running totals makes the parts add up to the rounded whole.
    let first_parts = |n: usize| mean(&|sample| sample.breakdown.cycles()[..n].iter().sum());
    let summary = Counters {
        breakdown: Breakdown::from_parts(std::array::from_fn(|i| {
            first_parts(i + 1) - first_parts(i)
        })),
        ticks: mean(&|sample| sample.ticks),
        instructions: mean(&|sample| sample.instructions),
        setup: mean(&|sample| sample.setup),
        bulk: mean(&|sample| sample.bulk),
    };
    let samples = readings.iter().zip(cycles).map(|(reading, cycles)| Sample {
        cycles: cycles as u64,
        ticks: reading.ticks,
        kept: is_kept(cycles),
    });
    (summary, samples.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reading(execution: u64, refresh: u64) -> Counters {
        Counters {
            breakdown: Breakdown { execution, refresh, ..Default::default() },
            ..Default::default()
        }
    }

    #[test]
    fn an_outlier_is_left_out_of_the_mean() {
        let mut readings = [reading(1000, 0), reading(1002, 0)].repeat(15);
        readings.push(reading(5000, 0));
        let (mean, samples) = summarise(&readings, false);
        assert_eq!(mean.breakdown.total(), 1001);
        assert_eq!(samples.iter().position(|sample| !sample.kept), Some(30));
        assert_eq!(summarise(&readings, true).0.breakdown.total(), 1130);
    }

    #[test]
    fn the_parts_of_a_mean_add_up() {
        let (mean, _) = summarise(&[reading(10, 1), reading(11, 2)], false);
        assert_eq!(mean.breakdown.total(), 12);
    }
}
