//! What a cell's figure is, and how runs give it.

use bench_measure::results::Measurement;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) enum Unit {
    #[serde(rename = "B/s")]
    BytesPerSecond,
    #[serde(rename = "Kbit/s")]
    KilobitsPerSecond,
    #[serde(rename = "Mbit/s")]
    MegabitsPerSecond,
    #[serde(rename = "s")]
    Seconds,
    #[serde(rename = "ms")]
    Milliseconds,
    #[serde(rename = "µs")]
    Microseconds,
    #[serde(rename = "cycles")]
    Cycles,
    #[serde(rename = "Kcycles")]
    Kilocycles,
    #[serde(rename = "Kcycles/B")]
    KilocyclesPerByte,
    #[serde(rename = "heap bytes")]
    HeapBytes,
    #[serde(rename = "% hits")]
    HitRatio,
    /// More speed than the other run.
    #[serde(rename = "% faster")]
    Faster,
    /// Less time than the other run.
    #[serde(rename = "% saved")]
    Saved,
    /// Of the instruction type that the column names.
    #[serde(rename = "% of cycles")]
    Share,
    #[serde(rename = "correlation")]
    Correlation,
    /// How many rows a correlation is over.
    #[serde(rename = "rows")]
    Rows,
    /// A word.
    #[serde(rename = "choice")]
    Choice,
}

/// The part of a call that counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Phase {
    #[default]
    Whole,
    Setup,
    Bulk,
}

impl Phase {
    pub(crate) fn cycles_a_call(self, run: &Measurement) -> f64 {
        let cycles = match self {
            Self::Whole => run.cycles,
            Self::Setup => run.setup_cycles,
            Self::Bulk => run.bulk_cycles,
        };
        cycles as f64 / f64::from(run.calls)
    }
}

/// One call's work, and the cycles that it took.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Work {
    pub(crate) bytes: f64,
    pub(crate) cycles: f64,
    pub(crate) clock_hz: f64,
}

impl Unit {
    pub(crate) fn name(self) -> String {
        toml::Value::try_from(self).ok().and_then(|value| value.try_into().ok()).unwrap_or_default()
    }

    /// Whether a figure means the same on any machine.
    pub(crate) fn is_relative(self) -> bool {
        self.of_work(Work { bytes: 1.0, cycles: 1.0, clock_hz: 1.0 }).is_none()
    }

    /// For the units of time and speed.
    pub(crate) fn of_work(self, Work { bytes, cycles, clock_hz }: Work) -> Option<f64> {
        let seconds = cycles / clock_hz;
        Some(match self {
            Self::BytesPerSecond => bytes / seconds,
            Self::KilobitsPerSecond => 8.0 * bytes / seconds / 1e3,
            Self::MegabitsPerSecond => 8.0 * bytes / seconds / 1e6,
            Self::Seconds => seconds,
            Self::Milliseconds => seconds * 1e3,
            Self::Microseconds => seconds * 1e6,
            Self::Cycles => cycles,
            Self::Kilocycles => cycles / 1e3,
            Self::KilocyclesPerByte => cycles / 1e3 / bytes,
            _ => return None,
        })
    }

    /// The cycles a call that `figure` stands for: the inverse of [`of_work`](Self::of_work).
    pub(crate) fn cycles_behind(self, figure: f64, bytes: f64, clock_hz: f64) -> Option<f64> {
        let with = |cycles| self.of_work(Work { bytes, cycles, clock_hz });
        let (one, two) = (with(1.0)?, with(2.0)?);
        Some(if two > one { figure / one } else { one / figure })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_and_its_cycles_convert_both_ways() {
        // Wong's MD5: 51,200 bytes in 1.36 s.
        let work = Work { bytes: 51_200.0, cycles: 1.36e6, clock_hz: 1e6 };
        for (unit, figure) in [
            (Unit::BytesPerSecond, 37_647.06),
            (Unit::KilobitsPerSecond, 301.1765),
            (Unit::Milliseconds, 1360.0),
        ] {
            assert!((unit.of_work(work).unwrap() / figure - 1.0).abs() < 1e-6, "{unit:?}");
            assert!((unit.cycles_behind(figure, work.bytes, 1e6).unwrap() - 1.36e6).abs() < 1.0);
        }
    }
}
