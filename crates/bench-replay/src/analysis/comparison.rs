//! One test of a claim, applied to the cells and across their uncertainty.

use bench_io::text::number::significant;

use super::cell::Cell;
use super::uncertainty::{Errors, Spread, extremes};
use crate::paper::{Need, Sum, Test, Value};

/// How a test comes out across the uncertainty, the worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outcome {
    Fails,
    Open,
    Passes,
}

/// What a test found.
pub(super) struct Tested<'a> {
    /// Whether our figures pass as they stand.
    pub(super) passes: bool,
    pub(super) outcome: Outcome,
    /// Whether the paper's own figures pass, if it has them all.
    pub(super) paper_passes: Option<bool>,
    pub(super) cells: Vec<&'a Cell>,
    pub(super) evidence: String,
}

/// One figure of a test: a sum of cells, perhaps set against another sum.
struct Comparison<'a> {
    of: Vec<&'a Cell>,
    other: Vec<&'a Cell>,
    combine: fn(f64, f64) -> f64,
}

impl<'a> Comparison<'a> {
    fn cells(&self) -> impl Iterator<Item = &'a Cell> {
        self.of.iter().chain(&self.other).copied()
    }

    fn figure(&self, number: impl Fn(&Cell) -> Option<f64>) -> Option<f64> {
        let sum = |cells: &[&Cell]| cells.iter().map(|cell| number(cell)).sum::<Option<f64>>();
        Some((self.combine)(sum(&self.of)?, sum(&self.other)?))
    }

    fn range(&self) -> Spread {
        let sources: Vec<_> = self.cells().flat_map(|cell| cell.found.formula.sources()).collect();
        let at = |errors: &Errors| {
            self.figure(|cell| Some(cell.found.formula.at(cell.standing_number()?, errors)))
        };
        extremes(&sources, |errors| at(errors).unwrap_or(f64::NAN))
    }
}

impl Sum {
    /// The cells that add up to each figure.
    fn addends<'a>(&self, cells: &'a [Cell]) -> Vec<Vec<&'a Cell>> {
        let terms = self.0.iter().map(|selector| {
            selector.select(cells).into_iter().map(|cell| vec![cell]).collect::<Vec<_>>()
        });
        let add = |sum: Vec<Vec<_>>, term: Vec<Vec<_>>| {
            pair_off(&sum, &term).map(|(left, right)| [left, right].concat()).collect()
        };
        terms.reduce(add).unwrap_or_default()
    }
}

/// Pairs two lists place by place. The shorter starts again until the longer ends.
fn pair_off<T: Clone>(left: &[T], right: &[T]) -> impl Iterator<Item = (T, T)> {
    let count = left.len().max(right.len());
    debug_assert!(count.is_multiple_of(left.len().min(right.len())));
    left.iter().cloned().cycle().zip(right.iter().cloned().cycle()).take(count)
}

impl Test {
    /// Nothing, if a cell that it needs has not run.
    pub(super) fn apply<'a>(&self, cells: &'a [Cell], tolerance: f64) -> Option<Tested<'a>> {
        if let Some(words) = &self.agrees {
            return agreement(words.select(cells));
        }
        let comparisons = self.comparisons(cells)?;
        let figures = |number: fn(&Cell) -> Option<f64>| -> Option<Vec<_>> {
            comparisons.iter().map(|comparison| comparison.figure(number)).collect()
        };
        let (ours, theirs) = (figures(Cell::standing_number)?, figures(Cell::published_number));
        let ranges: Vec<_> = comparisons.iter().map(Comparison::range).collect();

        let bounds = self.bounds(tolerance);
        let is_enough = |passed: usize| match self.need {
            Need::All => passed == ours.len(),
            Need::Most => 2 * passed > ours.len(),
        };
        let pass =
            |all: &[f64]| is_enough(all.iter().filter(|figure| bounds.admit(**figure)).count());
        let count =
            |outcome| ranges.iter().filter(|range| bounds.outcome(range) == outcome).count();
        let [passed, open] = [Outcome::Passes, Outcome::Open].map(count);
        let outcome = match (is_enough(passed), is_enough(passed + open)) {
            (true, _) => Outcome::Passes,
            (_, true) => Outcome::Open,
            _ => Outcome::Fails,
        };
        let mut evidence = self.describe(&ours, &ranges, &bounds);
        if ours.len() > 1 {
            let (count, outside) = (ours.len(), ours.len() - passed - open);
            evidence += &format!(
                " Of {count} cases, that is met in {passed}, open in {open} and not met in {outside}."
            );
        }
        if let Some(figures) = &theirs {
            evidence += &format!(" The paper's figures give {}.", self.span(figures));
        }
        Some(Tested {
            passes: pass(&ours),
            outcome,
            paper_passes: theirs.as_deref().map(pass),
            cells: comparisons.iter().flat_map(Comparison::cells).collect(),
            evidence,
        })
    }

    fn comparisons<'a>(&self, cells: &'a [Cell]) -> Option<Vec<Comparison<'a>>> {
        let (other, combine): (_, fn(f64, f64) -> f64) = match self {
            Self { over: Some(other), .. } => (other.addends(cells), |a, b| a / b),
            Self { gain_over: Some(other), .. } => {
                (other.addends(cells), |a, b| 100.0 * (a / b - 1.0))
            }
            Self { minus: Some(other), .. } => (other.addends(cells), |a, b| a - b),
            _ => (vec![Vec::new()], |a, _| a),
        };
        let of = self.of.as_ref()?.addends(cells);
        Some(pair_off(&of, &other).map(|(of, other)| Comparison { of, other, combine }).collect())
    }

    fn bounds(&self, tolerance: f64) -> Bounds {
        let least = self.about.or(self.above).or(self.between.map(|range| range[0]));
        let most = self.about.or(self.below).or(self.between.map(|range| range[1]));
        Bounds {
            least: least.map_or(f64::NEG_INFINITY, |bound| bound - tolerance * bound.abs()),
            most: most.map_or(f64::INFINITY, |bound| bound + tolerance * bound.abs()),
            is_strict: self.above.or(self.below).is_some(),
        }
    }

    fn describe(&self, ours: &[f64], ranges: &[Spread], bounds: &Bounds) -> String {
        let asked = match (bounds.least.is_finite(), bounds.most.is_finite()) {
            (true, true) => self.span(&[bounds.least, bounds.most]),
            (true, false) => format!("above {}", self.span(&[bounds.least])),
            (false, _) => format!("below {}", self.span(&[bounds.most])),
        };
        let kind = if self.over.is_some() { "a ratio of " } else { "" };
        let need = if self.need == Need::Most { " in most cases" } else { "" };
        let ends: Vec<_> = ranges.iter().flat_map(|range| [range.least, range.most]).collect();
        let (ours, wider) = (self.span(ours), self.span(&ends));
        let wider = if wider == ours {
            String::new()
        } else {
            format!(", or {wider} with the uncertainty")
        };
        format!("Ours: {kind}{ours}{wider}. Needs {asked}{need}.")
    }

    /// `1.06 to 1.12`
    fn span(&self, figures: &[f64]) -> String {
        let suffix = if self.gain_over.is_some() { "%" } else { "" };
        let ends = [f64::min, f64::max].map(|pick| figures.iter().copied().reduce(pick));
        let [least, most] = ends.map(|end| significant(end.unwrap_or_default()) + suffix);
        if least == most { least } else { format!("{least} to {most}") }
    }
}

/// Where a test wants its figures.
struct Bounds {
    least: f64,
    most: f64,
    is_strict: bool,
}

impl Bounds {
    fn admit(&self, figure: f64) -> bool {
        let Self { least, most, is_strict } = *self;
        (least..=most).contains(&figure) && !(is_strict && [least, most].contains(&figure))
    }

    fn outcome(&self, range: &Spread) -> Outcome {
        match (self.admit(range.least), self.admit(range.most)) {
            (true, true) => Outcome::Passes,
            (false, false) if range.most <= self.least || range.least >= self.most => {
                Outcome::Fails
            }
            _ => Outcome::Open,
        }
    }
}

fn agreement(cells: Vec<&Cell>) -> Option<Tested<'_>> {
    let words = |side: fn(&Cell) -> &Option<Value>| {
        let words = cells.iter().map(|cell| match side(cell) {
            Some(Value::Word(word)) => Some(word.as_str()),
            _ => None,
        });
        Some(words.collect::<Option<Vec<_>>>()?.join(", "))
    };
    let (ours, theirs) = (words(|cell| &cell.found.measured)?, words(|cell| &cell.published)?);
    let outcomes = cells.iter().map(|cell| match cell.found.decisive {
        Some(true) if cell.found.measured == cell.published => Outcome::Passes,
        Some(true) => Outcome::Fails,
        _ => Outcome::Open,
    });
    let mut evidence = format!("Ours: {ours}. Needs {theirs}.");
    if cells.iter().all(|cell| cell.found.stable == Some(true)) {
        evidence += " Ours is the same with every seed.";
    }
    let outcome = outcomes.min()?;
    Some(Tested { passes: ours == theirs, outcome, paper_passes: None, cells, evidence })
}
