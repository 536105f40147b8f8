//! How far a figure may be from what the authors' program would give on the real device.
//!
//! A figure is kept as a formula over counts of cycles, and each count names the errors that scale
//! it. An error that two figures share then cancels in their ratio, and no other does.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use bench_guest::calibration;
use bench_guest::catalogue::Variant;
use bench_measure::results::Measurement;
use mc68ez328::Device;
use serde::Serialize;

use crate::paper::{Phase, RunSpec};
use crate::simulation::Mix;

/// Options that change a guest's input or how it is called, and not which of its code runs.
const SAME_CODE_OPTIONS: [&str; 6] =
    ["bits", "block-bits", "cache-entries", "exponent", "link", "stage"];

/// The measured errors that every uncertainty comes from, as fractions of the true time.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct ErrorBounds {
    /// The largest error against a real device that has no named cause.
    pub(crate) board: f64,
    /// The largest error of our compiler against CodeWarrior, on the same source.
    pub(crate) compiler: f64,
}

/// A test holds the board's figure to the table in `docs/validation.md`.
pub(crate) static ERROR_BOUNDS: LazyLock<ErrorBounds> = LazyLock::new(|| ErrorBounds {
    board: 0.018,
    compiler: calibration::pairs().iter().map(|pair| pair.error().abs()).fold(0.0, f64::max),
});

/// The ends of a range of figures.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Spread {
    pub(crate) least: f64,
    pub(crate) most: f64,
}

/// One error of unknown size. Equal sources are the same error.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    /// The timing model's, in one run. It differs between runs even on one device.
    Board(String),
    /// The compiler's, in one part of a program. Set-up and bulk work differ in the calibration.
    Compiler { program: String, part: String },
    /// That of a figure whose range was worked out by itself.
    Own(String),
}

/// Where each error lies, from -1 to 1 times its bound. One that is not listed is 0.
pub(crate) type Errors<'a> = BTreeMap<&'a Source, f64>;

/// Some cycles, and the errors that scale them.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub(crate) cycles: f64,
    pub(crate) sources: Vec<Source>,
}

/// A sum of terms.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cycles(pub(crate) Vec<Term>);

impl Cycles {
    /// The cycles of one call of each run, in this phase.
    pub(super) fn of_runs<'a>(
        runs: impl IntoIterator<Item = (&'a RunSpec, &'a Measurement)>,
        phase: Phase,
    ) -> Self {
        Self(runs.into_iter().flat_map(|(spec, run)| terms(spec, run, phase)).collect())
    }

    /// The cycles of some types of instruction. The compiler's error may differ for each type.
    pub(super) fn of_mix(run: &RunSpec, mix: &Mix, is_counted: impl Fn(&str) -> bool) -> Self {
        let shares = mix.shares().into_iter().filter(|(name, _)| is_counted(name));
        let term = |(part, cycles)| Term {
            cycles,
            sources: vec![Source::Compiler { program: run.to_string(), part }],
        };
        Self(shares.map(term).collect())
    }

    fn at(&self, errors: &Errors) -> f64 {
        let ours_over_true = |source: &Source| {
            let bound = match source {
                Source::Board(_) => ERROR_BOUNDS.board,
                _ => ERROR_BOUNDS.compiler,
            };
            1.0 + bound * errors.get(source).copied().unwrap_or(0.0)
        };
        let corrected =
            |term: &Term| term.cycles / term.sources.iter().map(ours_over_true).product::<f64>();
        self.0.iter().map(corrected).sum()
    }

    fn sources(&self) -> impl Iterator<Item = &Source> {
        self.0.iter().flat_map(|term| &term.sources)
    }
}

fn terms(spec: &RunSpec, run: &Measurement, phase: Phase) -> Vec<Term> {
    let (setup, all) = (Phase::Setup.cycles_a_call(run), phase.cycles_a_call(run));
    let parts = match phase {
        Phase::Whole => vec![("set-up", setup), ("bulk", all - setup)],
        Phase::Setup => vec![("set-up", all)],
        Phase::Bulk => vec![("bulk", all)],
    };
    // These two stand for a way of counting, which has no board to get wrong.
    let has_board = ![Device::Ideal, Device::OneWait].map(Device::name).contains(&&*run.device);
    let board = has_board.then(|| Source::Board(spec.to_string()));
    let options =
        run.options.0.iter().filter(|(name, _)| !SAME_CODE_OPTIONS.contains(&name.as_str()));
    let options: String = options.map(|(name, value)| format!(" {name}={value}")).collect();
    let program = format!("{} {}{options}", run.benchmark, run.variant);
    let term = |(part, cycles): (&str, f64)| {
        let compiler = (run.variant != Variant::Original)
            .then(|| Source::Compiler { program: program.clone(), part: part.into() });
        Term { cycles, sources: compiler.into_iter().chain(board.clone()).collect() }
    };
    parts.into_iter().map(term).collect()
}

/// How a figure depends on the errors.
#[derive(Clone, Debug, Default)]
pub(crate) enum Formula {
    /// A count that no timing enters, or somebody else's figure.
    #[default]
    Exact,
    /// In proportion to these cycles.
    Time(Cycles),
    /// In inverse proportion to them.
    Speed(Cycles),
    /// `offset + scale * of / over`
    Ratio { of: Cycles, over: Cycles, scale: f64, offset: f64 },
    /// Anywhere in a range.
    Within(Spread, Source),
}

impl Formula {
    /// What `figure` would truly be, if the errors were these.
    pub(crate) fn at(&self, figure: f64, errors: &Errors) -> f64 {
        match self {
            Self::Exact => figure,
            Self::Time(cycles) | Self::Speed(cycles) if cycles.at(errors) == 0.0 => figure,
            Self::Time(cycles) => figure * (cycles.at(errors) / cycles.at(&Errors::new())),
            Self::Speed(cycles) => figure * (cycles.at(&Errors::new()) / cycles.at(errors)),
            Self::Ratio { of, over, scale, offset } => {
                offset + scale * of.at(errors) / over.at(errors)
            }
            Self::Within(range, source) => match errors.get(source) {
                None => figure,
                Some(..0.0) => range.least,
                Some(_) => range.most,
            },
        }
    }

    pub(crate) fn sources(&self) -> Vec<&Source> {
        match self {
            Self::Exact => Vec::new(),
            Self::Time(cycles) | Self::Speed(cycles) => cycles.sources().collect(),
            Self::Ratio { of, over, .. } => of.sources().chain(over.sources()).collect(),
            Self::Within(_, source) => vec![source],
        }
    }

    pub(crate) fn range(&self, figure: f64) -> Spread {
        extremes(&self.sources(), |errors| self.at(figure, errors))
    }
}

/// The least and the most of `value`, with each error anywhere within its bound.
///
/// A ratio of sums is monotonic in each error and has no local extreme but the global one. So it is
/// enough to move one error at a time to its better end, until no move helps.
pub(crate) fn extremes(sources: &[&Source], value: impl Fn(&Errors) -> f64) -> Spread {
    let furthest = |direction: f64| {
        let mut errors: Errors = sources.iter().map(|source| (*source, 1.0)).collect();
        let mut best = direction * value(&errors);
        loop {
            let before = best;
            for &source in sources {
                let kept = errors[source];
                errors.insert(source, -kept);
                match direction * value(&errors) {
                    moved if moved > best => best = moved,
                    _ => _ = errors.insert(source, kept),
                }
            }
            if best.total_cmp(&before).is_eq() {
                return direction * best;
            }
        }
    };
    Spread { least: furthest(-1.0), most: furthest(1.0) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cycles(terms: &[(f64, &str)], run: &str) -> Cycles {
        let term = |&(cycles, program): &(f64, &str)| {
            let compiler = Source::Compiler { program: program.into(), part: "bulk".into() };
            Term { cycles, sources: vec![compiler, Source::Board(run.into())] }
        };
        Cycles(terms.iter().map(term).collect())
    }

    fn ratio(of: Cycles, over: Cycles) -> Formula {
        Formula::Ratio { of, over, scale: 1.0, offset: 0.0 }
    }

    #[test]
    fn only_a_shared_error_cancels() {
        let widest = |bound: f64| (1.0 + bound) / (1.0 - bound);
        let (board, compiler) = (widest(ERROR_BOUNDS.board), widest(ERROR_BOUNDS.compiler));
        for (program, run, width) in
            [("a", "1", 1.0), ("a", "2", board), ("b", "2", board * compiler)]
        {
            let range =
                ratio(cycles(&[(6.0, "a")], "1"), cycles(&[(2.0, program)], run)).range(3.0);
            assert!((range.most - 3.0 * width).abs() < 1e-12, "{range:?}");
            assert!((range.least - 3.0 / width).abs() < 1e-12, "{range:?}");
        }
    }

    #[test]
    fn the_search_finds_the_extremes_of_all_corners() {
        let formula = ratio(
            cycles(&[(9.0, "a"), (1.0, "b"), (4.0, "c")], "1"),
            cycles(&[(2.0, "a"), (7.0, "b"), (4.5, "c")], "2"),
        );
        let mut sources = formula.sources();
        sources.sort();
        sources.dedup();
        let corners = (0..1 << sources.len()).map(|corner: u32| {
            let end = |index: usize| if corner >> index & 1 == 0 { -1.0 } else { 1.0 };
            let errors = sources.iter().enumerate().map(|(index, source)| (*source, end(index)));
            formula.at(0.0, &errors.collect())
        });
        let least = corners.clone().fold(f64::MAX, f64::min);
        assert_eq!(formula.range(0.0), Spread { least, most: corners.fold(0.0, f64::max) });
    }
}
