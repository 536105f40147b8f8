//! A paper's claims, each with the tests that its cells must pass.

use serde::Deserialize;

use super::selector::Selector;
use crate::error::{BadSelector, Result};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Claim {
    pub(crate) section: String,
    pub(crate) says: String,
    /// How far a figure may be beyond the stated one, as a part of the latter.
    pub(crate) tolerance: Option<f64>,
    /// All must pass.
    #[serde(default)]
    pub(crate) tests: Vec<Test>,
    /// Why the tests are of something other than what the paper measured, and cannot contradict it.
    pub(crate) stand_in: Option<String>,
    pub(crate) untestable: Option<String>,
}

/// Cells, perhaps compared one by one with others, and where the results must lie.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Test {
    /// Cells whose words must be the paper's.
    pub(crate) agrees: Option<Selector>,
    pub(crate) of: Option<Sum>,
    pub(crate) over: Option<Sum>,
    /// As `over`, less 1, in percent.
    pub(crate) gain_over: Option<Sum>,
    pub(crate) minus: Option<Sum>,
    pub(crate) about: Option<f64>,
    pub(crate) between: Option<[f64; 2]>,
    pub(crate) above: Option<f64>,
    pub(crate) below: Option<f64>,
    #[serde(default)]
    pub(crate) need: Need,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Need {
    #[default]
    All,
    Most,
}

/// Selectors joined by ` + `.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Sum(pub(crate) Vec<Selector>);

impl TryFrom<String> for Sum {
    type Error = BadSelector;

    fn try_from(text: String) -> Result<Self, BadSelector> {
        text.split(" + ").map(|term| term.to_owned().try_into()).collect::<Result<_, _>>().map(Self)
    }
}
