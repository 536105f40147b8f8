//! A paper as data: its figures, the command for each cell, its errata and its claims.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::claim::Claim;
use super::command::Command;
use super::gap::Gap;
use super::selector::Selector;
use super::space::{Finding, Space};
use super::unit::{Phase, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum PaperId {
    Wong,
    Olson,
    Cryptopalm,
    Potlapally,
    Preneel,
}

impl PaperId {
    pub(crate) const ALL: [Self; 5] =
        [Self::Wong, Self::Olson, Self::Cryptopalm, Self::Potlapally, Self::Preneel];

    /// Its name, and the text of its figures, its claims and its gaps.
    fn files(self) -> [&'static str; 4] {
        macro_rules! files {
            ($name:literal) => {
                [
                    $name,
                    include_str!(concat!("../../data/papers/", $name, ".toml")),
                    include_str!(concat!("../../data/claims/", $name, ".toml")),
                    include_str!(concat!("../../data/gaps/", $name, ".toml")),
                ]
            };
        }
        match self {
            Self::Wong => files!("wong"),
            Self::Olson => files!("olson"),
            Self::Cryptopalm => files!("cryptopalm"),
            Self::Potlapally => files!("potlapally"),
            Self::Preneel => files!("preneel"),
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.files()[0]
    }

    pub(crate) fn paper(self) -> &'static Paper {
        static PAPERS: [OnceLock<Paper>; 5] = [const { OnceLock::new() }; 5];
        PAPERS[self as usize].get_or_init(|| {
            let [_, figures, claims, gaps] = self.files();
            let paper = Paper { claims: parse::<Claims>(claims).claim, ..parse(figures) };
            Paper { gaps: parse::<Gaps>(gaps).gap, ..paper }
        })
    }
}

fn parse<T: for<'a> Deserialize<'a>>(text: &str) -> T {
    let mut table: toml::Table = text.parse().expect("a built-in file is TOML");
    assert_eq!(table.remove("version"), Some(1.into()));
    table.try_into().expect("a built-in file is sound")
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Claims {
    claim: Vec<Claim>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Gaps {
    #[serde(default)]
    gap: Vec<Gap>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Paper {
    pub(crate) name: String,
    pub(crate) authors: String,
    pub(crate) title: String,
    pub(crate) method: String,
    /// Whether its figures are a DragonBall's, so that a cell has an error.
    pub(crate) absolute: bool,
    /// Arguments that `$name` stands for.
    macros: BTreeMap<String, String>,
    columns: BTreeMap<String, Vec<Line>>,
    pub(crate) space: Option<Space>,
    #[serde(rename = "table")]
    pub(crate) tables: Vec<Table>,
    #[serde(rename = "figure")]
    pub(crate) figures: Vec<Figure>,
    #[serde(rename = "remark")]
    pub(crate) remarks: Vec<Remark>,
    #[serde(skip)]
    pub(crate) claims: Vec<Claim>,
    #[serde(skip)]
    pub(crate) gaps: Vec<Gap>,
}

impl Paper {
    pub(crate) fn columns<'a>(&'a self, columns: &'a Columns) -> &'a [Line] {
        match columns {
            Columns::Shared(name) => &self.columns[name],
            Columns::Own(columns) => columns,
        }
    }

    pub(crate) fn table(&self, id: &str) -> &Table {
        self.tables.iter().find(|table| table.id == id).expect("a built-in file is sound")
    }

    /// `base` with more arguments, which may use the macros.
    pub(crate) fn extend(&self, base: &Command, arguments: &str) -> Command {
        base.with(&self.expand(arguments))
    }

    fn expand(&self, arguments: &str) -> String {
        let words = arguments.split_whitespace().map(|word| match word.strip_prefix('$') {
            Some(name) => self.expand(&self.macros[name]),
            None => word.to_owned(),
        });
        words.collect::<Vec<_>>().join(" ")
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Table {
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) unit: Unit,
    pub(crate) phase: Option<Phase>,
    /// A cell's command is these arguments, then its row's, then its column's.
    #[serde(default)]
    pub(crate) run: String,
    /// What turns a cell's command into the one that it is compared with.
    pub(crate) against: Option<String>,
    /// A cell adds up one run with each of these.
    #[serde(default)]
    pub(crate) sum: Vec<String>,
    /// A cell is the mean over this many seeds.
    pub(crate) seeds: Option<u32>,
    /// The work of a call that has no message.
    pub(crate) bits: Option<u32>,
    /// A rough cost of a run, where no published figure gives one. It orders and shares the work.
    pub(crate) cycles: Option<f64>,
    /// The file of the authors' own library.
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
    pub(crate) run: String,
    pub(crate) unit: Option<Unit>,
    pub(crate) phase: Option<Phase>,
    pub(crate) sum: Vec<String>,
    pub(crate) bits: Option<u32>,
    pub(crate) cycles: Option<f64>,

    /// A row's figure in each column: `"-"` where the paper has none. A short list is a short row.
    pub(crate) published: Vec<Value>,
    pub(crate) ticks: Vec<u64>,
    /// More arguments for each of a row's cells.
    pub(crate) each: Vec<String>,
    pub(crate) finding: Option<Finding>,
    /// The paper's words for an option's values.
    pub(crate) words: BTreeMap<String, String>,

    /// A column of somebody else's figures, which nothing here measures.
    pub(crate) quoted: bool,
    /// A column that the paper lacks, and the one to set it beside.
    pub(crate) beside: Option<String>,
    pub(crate) explored: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
