//! The verdict of the cells on each of a paper's claims.

use bench_io::text::number::significant;
use serde::Serialize;

use super::cell::Cell;
use crate::paper::{Claim, Need, PaperId, Sum, Test, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) enum Verdict {
    #[serde(rename = "holds")]
    Holds,
    #[serde(rename = "does not hold")]
    DoesNotHold,
    #[serde(rename = "not testable here")]
    NotTestable,
}

/// A claim with its verdict. The fields are those of `--format json`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Judgement {
    pub(crate) paper: PaperId,
    pub(crate) section: &'static str,
    pub(crate) claim: &'static str,
    pub(crate) verdict: Verdict,
    pub(crate) tolerance: Option<f64>,
    /// What each test asks and what it found, or why there is no test.
    pub(crate) evidence: Vec<String>,
}

type FigureOf = fn(&Cell) -> Option<f64>;

impl Claim {
    /// Nothing, if a cell that it needs has not run.
    pub(crate) fn judge(&'static self, paper: PaperId, cells: &[Cell]) -> Option<Judgement> {
        let tolerance = self.tolerance.unwrap_or_default();
        let results = self.tests.iter().map(|test| test.apply(cells, tolerance));
        let (passes, mut evidence): (Vec<_>, Vec<_>) = results.collect::<Option<_>>()?;
        evidence.extend(self.untestable.clone());
        let verdict = match (passes.is_empty(), passes.contains(&false)) {
            (true, _) => Verdict::NotTestable,
            (_, true) => Verdict::DoesNotHold,
            (_, false) => Verdict::Holds,
        };
        let (section, claim, tolerance) = (&self.section, &self.says, self.tolerance);
        Some(Judgement { paper, section, claim, verdict, tolerance, evidence })
    }
}

impl Sum {
    fn figures(&self, cells: &[Cell], figure: FigureOf) -> Option<Vec<f64>> {
        let terms =
            self.0.iter().map(|selector| selector.select(cells).into_iter().map(figure).collect());
        let terms = terms.collect::<Option<Vec<Vec<_>>>>()?;
        terms.into_iter().reduce(|sum, term| pair_off(&sum, &term, |a, b| a + b))
    }
}

/// Combines two lists place by place. The shorter starts again until the longer ends.
fn pair_off(left: &[f64], right: &[f64], combine: impl Fn(f64, f64) -> f64) -> Vec<f64> {
    let count = left.len().max(right.len());
    debug_assert!(count.is_multiple_of(left.len().min(right.len())));
    let pairs = left.iter().cycle().zip(right.iter().cycle());
    pairs.take(count).map(|(left, right)| combine(*left, *right)).collect()
}

impl Test {
    /// Whether it passes, and the evidence in words.
    fn apply(&self, cells: &[Cell], tolerance: f64) -> Option<(bool, String)> {
        if let Some(words) = &self.agrees {
            return agreement(&words.select(cells));
        }
        let ours = self.figures(cells, Cell::standing_number)?;
        let (least, most) = self.bounds(tolerance);
        let is_strict = self.above.or(self.below).is_some();
        let fits = |figure: &&f64| {
            (least..=most).contains(figure) && !(is_strict && [least, most].contains(figure))
        };
        let (passed, count) = (ours.iter().filter(fits).count(), ours.len());

        let suffix = if self.gain_over.is_some() { "%" } else { "" };
        let asked = match (least.is_finite(), most.is_finite()) {
            (true, true) => range(&[least, most], suffix),
            (true, false) => format!("above {}", range(&[least], suffix)),
            (false, _) => format!("below {}", range(&[most], suffix)),
        };
        let kind = if self.over.is_some() { "a ratio of " } else { "" };
        let need = if self.need == Need::Most { " in most cases" } else { "" };
        let tally = if count > 1 { format!(", {passed} of {count} pass") } else { String::new() };
        let theirs = self.figures(cells, Cell::published_number);
        let theirs =
            theirs.map(|figures| format!(" The paper's figures give {}.", range(&figures, suffix)));
        let evidence = format!(
            "Ours: {kind}{}. Needs {asked}{need}{tally}.{}",
            range(&ours, suffix),
            theirs.unwrap_or_default()
        );
        Some((if self.need == Need::All { passed == count } else { 2 * passed > count }, evidence))
    }

    fn figures(&self, cells: &[Cell], figure: FigureOf) -> Option<Vec<f64>> {
        let of = self.of.as_ref()?.figures(cells, figure)?;
        let (other, combine): (_, fn(f64, f64) -> f64) = match self {
            Self { over: Some(other), .. } => (other, |a, b| a / b),
            Self { gain_over: Some(other), .. } => (other, |a, b| 100.0 * (a / b - 1.0)),
            Self { minus: Some(other), .. } => (other, |a, b| a - b),
            _ => return Some(of),
        };
        Some(pair_off(&of, &other.figures(cells, figure)?, combine))
    }

    fn bounds(&self, tolerance: f64) -> (f64, f64) {
        let least = self.about.or(self.above).or(self.between.map(|range| range[0]));
        let most = self.about.or(self.below).or(self.between.map(|range| range[1]));
        (
            least.map_or(f64::NEG_INFINITY, |bound| bound - tolerance * bound.abs()),
            most.map_or(f64::INFINITY, |bound| bound + tolerance * bound.abs()),
        )
    }
}

fn agreement(cells: &[&Cell]) -> Option<(bool, String)> {
    let words = |side: fn(&Cell) -> &Option<Value>| {
        let words = cells.iter().map(|cell| match side(cell) {
            Some(Value::Word(word)) => Some(word.as_str()),
            _ => None,
        });
        Some(words.collect::<Option<Vec<_>>>()?.join(", "))
    };
    let (ours, theirs) = (words(|cell| &cell.found.measured)?, words(|cell| &cell.published)?);
    Some((ours == theirs, format!("Ours: {ours}. Needs {theirs}.")))
}

/// `1.06 to 1.12`
fn range(figures: &[f64], suffix: &str) -> String {
    let ends = [f64::min, f64::max].map(|pick| figures.iter().copied().reduce(pick));
    let [least, most] = ends.map(|end| significant(end.unwrap_or_default()) + suffix);
    if least == most { least } else { format!("{least} to {most}") }
}
