//! One figure of a paper beside ours. The fields are those of `--format json`.

use bench_measure::results::Breakdown;
use serde::Serialize;

use super::uncertainty::{Formula, Spread};
use crate::paper::{PaperId, Selector, Unit, Value};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Cell {
    pub(crate) paper: PaperId,
    pub(crate) table: &'static str,
    pub(crate) row: &'static str,
    pub(crate) column: &'static str,
    pub(crate) unit: Unit,
    pub(crate) published: Option<Value>,
    pub(crate) published_ticks: Option<u64>,
    pub(crate) code: Code,
    #[serde(flatten)]
    pub(crate) found: Measured,
    /// What our own code gives, where an original fills the cell.
    pub(crate) reconstruction: Option<Measured>,
    pub(crate) erratum: Option<&'static str>,
    /// How the cell was used for fitting.
    pub(crate) fitted: Option<&'static str>,
    pub(crate) assumptions: Vec<&'static str>,
    pub(crate) notes: Vec<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Code {
    Original,
    Reconstruction,
    /// Somebody else's figure.
    Quoted,
}

/// Our side of a cell. It is empty until the cell has run.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Measured {
    pub(crate) measured: Option<Value>,
    /// measured / published - 1, where the two compare directly.
    pub(crate) error: Option<f64>,
    /// Where the figure would lie with the authors' compiler on the real device, in the cell's unit.
    pub(crate) uncertainty: Option<Spread>,
    #[serde(skip)]
    pub(crate) formula: Formula,
    /// The name of an algorithm behind the figure whose very definition is reconstructed.
    #[serde(skip)]
    pub(crate) guessed_algorithm: Option<String>,
    /// For a result of the search: whether every seed gives the same choice.
    pub(crate) stable: Option<bool>,
    /// For a choice: whether it beats every other across the uncertainty.
    pub(crate) decisive: Option<bool>,
    /// Over the seeded samples, where they differ.
    pub(crate) spread: Option<Spread>,
    /// The counts of one sample, for a cell of one run.
    #[serde(flatten)]
    pub(crate) counts: Counts,
    /// Says so, if less ran than the paper states.
    pub(crate) fewer_calls: Option<String>,
    /// Whether the output of every run behind the figure was checked.
    pub(crate) verified: bool,
    /// Why the original's output is known to be wrong.
    pub(crate) defect: Option<String>,
    pub(crate) commands: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Counts {
    pub(crate) samples: Option<u32>,
    pub(crate) calls: Option<u32>,
    pub(crate) cycles: Option<u64>,
    pub(crate) ticks: Option<u64>,
    pub(crate) breakdown: Option<Breakdown>,
}

impl Selector {
    pub(crate) fn matches(&self, cell: &Cell) -> bool {
        self.names(cell.labels())
    }

    /// In the paper's order.
    pub(crate) fn select<'a>(&self, cells: &'a [Cell]) -> Vec<&'a Cell> {
        cells.iter().filter(|cell| self.matches(cell)).collect()
    }
}

impl Cell {
    pub(crate) fn labels(&self) -> [&'static str; 3] {
        [self.table, self.row, self.column]
    }

    pub(crate) fn is_measured(&self) -> bool {
        self.found.measured.is_some()
    }

    pub(crate) fn measured_number(&self) -> Option<f64> {
        self.found.measured.as_ref()?.number()
    }

    pub(crate) fn published_number(&self) -> Option<f64> {
        self.published.as_ref()?.number()
    }

    /// What a claim is judged on: our figure or, in a quoted column, the quoted one.
    pub(crate) fn standing_number(&self) -> Option<f64> {
        if self.code == Code::Quoted { self.published_number() } else { self.measured_number() }
    }
}
