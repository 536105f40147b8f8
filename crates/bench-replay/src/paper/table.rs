//! A paper's table: its published figures, and the run behind each.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::run_spec::RunSpec;
use super::selector::Selector;
use super::unit::{Phase, Unit};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Table {
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) unit: Unit,
    pub phase: Option<Phase>,
    /// A cell's run has these settings, then its row's, then its column's.
    #[serde(default)]
    pub(crate) run: RunSpec,
    /// What turns a cell's run into the one that it is compared with.
    pub(crate) against: Option<RunSpec>,
    /// A cell adds up one run with each of these.
    #[serde(default)]
    pub sum: Vec<RunSpec>,
    /// A cell is the mean over this many seeds.
    pub(crate) seeds: Option<u32>,
    /// The work of a call that has no message.
    pub(crate) bits: Option<u32>,
    /// A rough cost of a run, where no published figure gives one. It orders and shares the work.
    pub cycles: Option<f64>,
    /// The file of the authors' own library. It runs this table's algorithm in every table.
    pub(crate) original: Option<String>,
    pub(crate) stated: Option<Stated>,
    /// Its rows' findings are read from the exploration.
    #[serde(default)]
    pub(crate) explored: bool,
    /// Each row correlates these cells with the column of its own name.
    pub(crate) ranks: Option<Selector>,
    pub(crate) columns: Columns,
    pub(crate) rows: Vec<Line>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub(crate) enum Columns {
    Shared(String),
    Own(Vec<Line>),
}

/// A row or a column. What it sets takes the place of its table's.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Line {
    pub(crate) label: String,
    pub(crate) run: RunSpec,
    pub(crate) unit: Option<Unit>,
    pub(crate) phase: Option<Phase>,
    pub(crate) sum: Vec<RunSpec>,
    pub(crate) bits: Option<u32>,
    pub(crate) cycles: Option<f64>,

    /// A row's figure in each column: `"-"` where the paper has none. A short list is a short row.
    pub(crate) published: Vec<Value>,
    pub(crate) ticks: Vec<u64>,
    /// More settings for each of a row's cells.
    pub(crate) each: Vec<RunSpec>,
    pub(crate) finding: Option<SearchQuery>,
    /// The paper's words for an option's values.
    pub(crate) words: BTreeMap<String, String>,

    /// A column of somebody else's figures, which nothing here measures.
    pub(crate) quoted: bool,
    /// A column that the paper lacks, and the one to set it beside.
    pub(crate) beside: Option<String>,
    pub(crate) explored: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub(crate) enum Value {
    Number(f64),
    Word(String),
}

impl Value {
    pub(crate) fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Word(_) => None,
        }
    }
}

/// How often the paper says that it measured.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stated {
    pub(crate) samples: u32,
    pub(crate) calls: Option<u32>,
}

/// What a cell reads from the search.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SearchQuery {
    /// This option's value in the fastest configuration.
    Best(String),
    Fastest,
    Slowest,
    Conventional,
    /// The first stage's fastest, in every stage.
    Fixed,
}
