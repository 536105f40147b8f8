//! What stands beside a paper's tables: its figures, and our remarks on it.

use serde::Deserialize;

use super::selector::Selector;

#[derive(Debug, Deserialize)]
pub(crate) struct Figure {
    pub(crate) id: String,
    pub(crate) title: String,
    #[serde(default)]
    pub(crate) logarithmic: bool,
    #[serde(flatten)]
    pub(crate) drawing: Drawing,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub(crate) enum Drawing {
    /// Groups of cells, each with the start of its labels.
    Bars { bars: Vec<(String, Selector)> },
    /// A table, with a bar for each row.
    Stacked { stacked: String },
    /// A table whose rows are numbers, with a line for each column.
    Lines { lines: String, x: String },
    /// Measured against published.
    Scatter { scatter: Selector },
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Remark {
    pub(crate) kind: RemarkKind,
    /// None, for a remark on the paper as a whole.
    #[serde(default)]
    pub(crate) cells: Vec<Selector>,
    pub(crate) text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RemarkKind {
    Assumed,
    Erratum,
    Fitted,
    Note,
}
