//! What the cells allow us to conclude about each of a paper's claims.

use serde::Serialize;

use super::cell::{Cell, Code};
use super::comparison::{Outcome, Tested};
use crate::paper::{Claim, PaperId, Unit};

/// What follows from the evidence, given its uncertainty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Conclusion {
    Confirmed,
    Contradicted,
    Undecided,
    Untestable,
}

/// Whether our figures pass the test as they stand. It ignores their uncertainty, so cite the
/// conclusion.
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

/// A claim with its conclusion. The fields are those of `--format json`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Judgement {
    pub(crate) conclusion: Conclusion,
    /// Why that is the conclusion.
    pub(crate) reason: String,
    pub(crate) paper: PaperId,
    pub(crate) section: &'static str,
    pub(crate) claim: &'static str,
    pub(crate) verdict: Verdict,
    pub(crate) tolerance: Option<f64>,
    /// What each test asks and what it found, or why there is no test.
    pub(crate) evidence: Vec<String>,
}

impl Claim {
    /// Nothing, if a cell that it needs has not run.
    pub(crate) fn judge(&'static self, paper: PaperId, cells: &[Cell]) -> Option<Judgement> {
        let tolerance = self.tolerance.unwrap_or_default();
        let tests = self.tests.iter().map(|test| test.apply(cells, tolerance));
        let tests = tests.collect::<Option<Vec<_>>>()?;
        let verdict = match (tests.is_empty(), tests.iter().all(|test| test.passes)) {
            (true, _) => Verdict::NotTestable,
            (_, true) => Verdict::Holds,
            (_, false) => Verdict::DoesNotHold,
        };
        let (conclusion, reason) = self.conclude(paper, &tests);
        let evidence = tests.into_iter().map(|test| test.evidence);
        let evidence = evidence.chain(self.untestable.clone()).collect();
        let (section, claim, tolerance) = (&self.section, &self.says, self.tolerance);
        Some(Judgement { conclusion, reason, paper, section, claim, verdict, tolerance, evidence })
    }

    fn conclude(&self, paper: PaperId, tests: &[Tested]) -> (Conclusion, String) {
        use Conclusion::{Confirmed, Contradicted, Undecided, Untestable};

        let Some(outcome) = tests.iter().map(|test| test.outcome).min() else {
            return (Untestable, self.untestable.clone().unwrap_or_default());
        };
        let cells: Vec<_> = tests.iter().flat_map(|test| test.cells.iter().copied()).collect();
        let is_unstable = cells.iter().any(|cell| cell.found.stable == Some(false));
        let stand_in = self.stand_in(paper, &cells);
        let (conclusion, seen) = match outcome {
            _ if is_unstable => (Undecided, "the best configuration changes with the seed"),
            Outcome::Open => (Undecided, "the uncertainty allows either answer"),
            Outcome::Passes => (Confirmed, "it holds across the whole uncertainty"),
            Outcome::Fails if stand_in.is_some() => (Undecided, "our code gives another result"),
            Outcome::Fails if tests.iter().any(contradicts) => {
                (Contradicted, "it fails across the whole uncertainty")
            }
            Outcome::Fails => (
                Undecided,
                "the result differs, but our code misses the paper's own figures by more than the \
                 uncertainty, so it is probably not the program that was timed",
            ),
        };
        let reason = match stand_in {
            Some(stand_in) => format!("{stand_in} On the DragonBall, {seen}."),
            None => format!("With {}, {seen}.", code_behind(&cells)),
        };
        (conclusion, reason)
    }

    /// Why the test is of something other than what the paper measured, and cannot contradict it.
    fn stand_in(&self, paper: PaperId, cells: &[&Cell]) -> Option<String> {
        let processor = paper.paper().other_processor.as_ref();
        let guessed = cells.iter().find_map(|cell| cell.found.guessed_algorithm.as_ref());
        let is_our_memory =
            |cell: &&Cell| cell.unit == Unit::HeapBytes && cell.code == Code::Reconstruction;
        let reasons = [
            processor.map(|processor| format!("The paper measured {processor}.")),
            guessed
                .map(|name| format!("Our {name} is reconstructed, and may not be the authors'.")),
            cells.iter().any(is_our_memory).then(|| "The memory layout is our own.".to_owned()),
            self.stand_in.clone(),
        ];
        reasons.into_iter().flatten().next()
    }
}

/// The uncertainty covers the compiler, but not a program that was written differently. A published
/// figure beyond it is evidence of such a program, and then only the paper can contradict itself.
fn contradicts(test: &Tested) -> bool {
    let is_other_program = |cell: &&Cell| {
        let Some((range, theirs)) = cell.found.uncertainty.zip(cell.published_number()) else {
            return false;
        };
        cell.code == Code::Reconstruction && !(range.least..=range.most).contains(&theirs)
    };
    test.outcome == Outcome::Fails
        && (test.paper_passes == Some(false) || !test.cells.iter().any(is_other_program))
}

fn code_behind(cells: &[&Cell]) -> &'static str {
    let has = |code| cells.iter().any(|cell| cell.code == code);
    match (has(Code::Original), has(Code::Reconstruction)) {
        (true, true) => "the authors' binaries and our reconstructions",
        (true, false) => "the authors' binaries",
        (false, _) => "our reconstructions",
    }
}

#[cfg(test)]
mod tests {
    use super::Conclusion::{Confirmed, Contradicted, Undecided};
    use super::*;
    use crate::analysis::cell::Measured;
    use crate::analysis::plan::plans;
    use crate::analysis::uncertainty::{Cycles, ERROR_BOUNDS, Formula, Source, Term};
    use crate::paper::Value;
    use crate::simulation::Originals;

    /// Judges a claim on cells that `fill` has changed.
    fn judged(paper: PaperId, words: &str, fill: impl Fn(&mut Cell)) -> Judgement {
        let plans = plans(paper, &Originals::default()).into_iter();
        let mut cells: Vec<_> = plans.map(|plan| plan.cell).collect();
        cells.iter_mut().for_each(fill);
        let claim = paper.paper().claims.iter().find(|claim| claim.says.contains(words));
        claim.unwrap().judge(paper, &cells).unwrap()
    }

    /// A speed with the compiler's error in `program`, and no other.
    fn speed(figure: f64, program: &str) -> Measured {
        let sources = vec![Source::Compiler { program: program.into(), part: "bulk".into() }];
        let formula = Formula::Speed(Cycles(vec![Term { cycles: 1.0, sources }]));
        let (measured, uncertainty) = (Some(Value::Number(figure)), Some(formula.range(figure)));
        Measured { measured, uncertainty, formula, ..Measured::default() }
    }

    /// The claim is that DES runs at under 14.4 Kbit/s.
    fn modem(ours: f64, theirs: Option<f64>) -> Conclusion {
        let fill = |cell: &mut Cell| {
            (cell.found, cell.published) = (speed(ours, "des"), theirs.map(Value::Number));
        };
        judged(PaperId::Olson, "DES cannot", fill).conclusion
    }

    #[test]
    fn a_conclusion_turns_where_the_uncertainty_reaches_the_limit() {
        let [low, high] = [1.0, -1.0].map(|sign| 14.4 / (1.0 + sign * ERROR_BOUNDS.compiler));
        let figures = [low - 0.01, low + 0.01, high - 0.01, high + 0.01];
        let conclusions = figures.map(|figure| modem(figure, None));
        assert_eq!(conclusions, [Confirmed, Undecided, Undecided, Contradicted]);
    }

    #[test]
    fn a_program_far_from_the_papers_contradicts_only_if_the_paper_does_too() {
        assert_eq!([6.1, 15.0].map(|theirs| modem(100.0, Some(theirs))), [Undecided, Contradicted]);
    }

    #[test]
    fn a_guessed_algorithm_contradicts_nothing() {
        let headline = |guessed: Option<&str>| {
            judged(PaperId::Wong, "10% faster than ARC4", |cell| {
                cell.published = None;
                cell.found = speed(if cell.table == "1" { 1.0 } else { 9.0 }, cell.table);
                cell.found.guessed_algorithm = guessed.map(str::to_owned);
            })
        };
        let (known, guessed) = (headline(None), headline(Some("SSC2")));
        assert_eq!((known.conclusion, guessed.conclusion), (Contradicted, Undecided));
        assert_eq!(guessed.verdict, Verdict::DoesNotHold);
    }

    #[test]
    fn a_choice_needs_a_margin_every_seed_and_the_papers_processor() {
        let choice = |word: &str, stable, decisive| {
            judged(PaperId::Potlapally, "512-bit blocks are best", |cell| {
                cell.found.measured = Some(Value::Word(word.into()));
                (cell.found.stable, cell.found.decisive) = (Some(stable), Some(decisive));
            })
        };
        assert_eq!(choice("512", true, true).conclusion, Confirmed);
        for (found, words) in [
            (choice("512", false, true), "changes with the seed"),
            (choice("512", true, false), "either answer"),
            (choice("32", true, true), "an Xtensa. On the DragonBall, our code gives another"),
        ] {
            assert!(found.conclusion == Undecided && found.reason.contains(words), "{found:?}");
        }
    }
}
