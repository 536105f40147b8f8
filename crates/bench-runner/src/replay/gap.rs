//! How far the cells are from the paper, and why.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::cell::{Cell, Code};
use super::command::Command;
use super::paper::PaperId;
use super::runs::Records;
use super::selector::Selector;
use super::statistics::median;
use super::unit::Phase;
use crate::Breakdown;

/// An error beyond this wants an explanation.
pub(crate) const LARGE: f64 = 0.2;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Gap {
    subject: String,
    pub(crate) cells: Vec<Selector>,
    /// A short run of the same code, to show its instruction mix.
    profile: String,
    #[serde(default)]
    phase: Phase,
    because: String,
}

/// A gap with this replay's evidence. The fields are those of `--format json`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
        self.code == Code::Reconstruction && self.found.error.is_some_and(|it| it.abs() > LARGE)
    }
}

impl Gap {
    pub(crate) fn covers(&self, cell: &Cell) -> bool {
        cell.code == Code::Reconstruction && self.cells.iter().any(|it| it.matches(cell))
    }

    pub(crate) fn command(&self, paper: PaperId) -> Command {
        let mut command = paper.paper().extend(&Command::default(), &self.profile);
        command.profile = Some(self.phase);
        command
    }

    /// Nothing, unless one of its cells is far off.
    pub(crate) fn explain(&'static self, cells: &[Cell], records: &Records) -> Option<Explanation> {
        let far: Vec<_> = cells.iter().filter(|it| self.covers(it) && it.is_far_off()).collect();
        let first = far.first()?;
        let command = self.command(first.paper);
        Some(Explanation {
            paper: first.paper,
            subject: &self.subject,
            cells: far.len(),
            error: median(far.iter().filter_map(|it| it.found.error).collect())?,
            because: &self.because,
            breakdown: first.found.counts.breakdown,
            mix: records.mix(&command)?.shares(),
            command: command.to_string(),
        })
    }
}

/// The errors of a group of cells. The fields are those of `--format json`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
pub(crate) fn accuracy(paper: PaperId, cells: &[Cell]) -> Vec<Accuracy> {
    let group = |code, fitted: Option<bool>| {
        let members = cells.iter().filter(|cell| cell.code == code);
        let members = members.filter(|cell| fitted.is_none_or(|it| it == cell.fitted.is_some()));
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
            [false, true].iter().flat_map(|it| group(code, Some(*it))).collect();
        if kinds.len() > 1 {
            kinds.extend(group(code, None));
        }
        kinds
    });
    groups.collect()
}
