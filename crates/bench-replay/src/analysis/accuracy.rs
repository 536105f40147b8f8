//! How far the cells are from the paper, and why.

use std::collections::BTreeMap;

use bench_measure::results::Breakdown;
use serde::Serialize;

use super::cell::{Cell, Code};
use super::statistics::median;
use crate::paper::{Gap, PaperId, RunSpec};
use crate::simulation::Records;

/// An error beyond this wants an explanation.
pub(crate) const LARGE: f64 = 0.2;

/// A gap with this replay's evidence. The fields are those of `--format json`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Explanation {
    pub(crate) paper: PaperId,
    pub(crate) subject: &'static str,
    /// How many of its cells have a large error, and the median of those errors.
    pub(crate) cells: usize,
    pub(crate) error: f64,
    pub(crate) because: &'static str,
    /// That of the first such cell.
    pub(crate) breakdown: Option<Breakdown>,
    /// Percent of the instructions' cycles, by type.
    pub(crate) mix: BTreeMap<String, f64>,
    pub(crate) command: String,
}

impl Cell {
    pub(crate) fn is_far_off(&self) -> bool {
        self.code == Code::Reconstruction
            && self.found.error.is_some_and(|error| error.abs() > LARGE)
    }
}

impl Gap {
    pub(crate) fn covers(&self, cell: &Cell) -> bool {
        cell.code == Code::Reconstruction
            && self.cells.iter().any(|selector| selector.matches(cell))
    }

    pub(crate) fn run(&self, paper: PaperId) -> RunSpec {
        let mut run = paper.paper().extend(&RunSpec::default(), &self.profile);
        run.profile = Some(self.phase);
        run
    }

    /// Nothing, unless one of its cells is far off.
    pub(crate) fn explain(&'static self, cells: &[Cell], records: &Records) -> Option<Explanation> {
        let far: Vec<_> =
            cells.iter().filter(|cell| self.covers(cell) && cell.is_far_off()).collect();
        let first = far.first()?;
        let run = self.run(first.paper);
        Some(Explanation {
            paper: first.paper,
            subject: &self.subject,
            cells: far.len(),
            error: median(far.iter().filter_map(|cell| cell.found.error).collect())?,
            because: &self.because,
            breakdown: first.found.counts.breakdown,
            mix: records.mix(&run)?.shares(),
            command: run.to_string(),
        })
    }
}

/// The errors of a group of cells. The fields are those of `--format json`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Accuracy {
    pub(crate) paper: PaperId,
    pub(crate) code: Code,
    /// Whether the cells were used for fitting, or null for both kinds together.
    pub(crate) fitted: Option<bool>,
    pub(crate) cells: usize,
    /// The median of the errors' sizes.
    pub(crate) median_error: f64,
    pub(crate) within_4_percent: usize,
    pub(crate) within_20_percent: usize,
}

/// For the originals, and for the reconstructions with and without the fitted cells.
pub(super) fn accuracy(paper: PaperId, cells: &[Cell]) -> Vec<Accuracy> {
    let group = |code, fitted: Option<bool>| {
        let members = cells.iter().filter(|cell| cell.code == code);
        let members =
            members.filter(|cell| fitted.is_none_or(|wanted| wanted == cell.fitted.is_some()));
        let errors: Vec<_> = members.filter_map(|cell| cell.found.error).map(f64::abs).collect();
        let within = |limit| errors.iter().filter(|error| **error <= limit).count();
        Some(Accuracy {
            paper,
            code,
            fitted,
            cells: errors.len(),
            within_4_percent: within(0.04),
            within_20_percent: within(LARGE),
            median_error: median(errors)?,
        })
    };
    let groups = [Code::Original, Code::Reconstruction].into_iter().flat_map(|code| {
        let mut kinds: Vec<_> =
            [false, true].iter().flat_map(|fitted| group(code, Some(*fitted))).collect();
        if kinds.len() > 1 {
            kinds.extend(group(code, None));
        }
        kinds
    });
    groups.collect()
}
