//! The five papers, each read from its three data files.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::annotations::{Figure, Remark};
use super::claim::Claim;
use super::gap::Gap;
use super::run_spec::RunSpec;
use super::space::Space;
use super::table::{Columns, Line, Table};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum PaperId {
    Wong,
    Olson,
    Cryptopalm,
    Potlapally,
    Preneel,
}

impl PaperId {
    /// In the order in which reports show them.
    pub const ALL: [Self; 5] =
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

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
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
    /// Where the authors worked, if the paper says.
    pub(crate) affiliations: Option<String>,
    pub(crate) title: String,
    pub(crate) method: String,
    /// Whether its figures are a DragonBall's, so that a cell has an error.
    pub(crate) absolute: bool,
    /// What it measured, if not a DragonBall. Our figures then cannot contradict it.
    pub(crate) other_processor: Option<String>,
    /// Settings that several runs share, by the name that their `with` gives.
    presets: BTreeMap<String, RunSpec>,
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

    /// The file of the authors' own library for this algorithm.
    pub(crate) fn original_of(&self, algorithm: &str) -> Option<&str> {
        let tables = self.tables.iter().filter(|table| table.run.name() == algorithm);
        tables.filter_map(|table| table.original.as_deref()).next()
    }

    /// `base` with the presets that `changes` names, and then with its own fields.
    pub(crate) fn extend(&self, base: &RunSpec, changes: &RunSpec) -> RunSpec {
        let presets = changes.presets.iter().map(|name| &self.presets[name]);
        presets.fold(base.clone(), |run, preset| self.extend(&run, preset)).overlaid(changes)
    }
}
