//! Why some cells are far from the paper.

use serde::Deserialize;

use super::run_spec::RunSpec;
use super::selector::Selector;
use super::unit::Phase;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Gap {
    pub(crate) subject: String,
    pub(crate) cells: Vec<Selector>,
    /// A short run of the same code, to show its instruction mix.
    pub(crate) profile: RunSpec,
    #[serde(default)]
    pub(crate) phase: Phase,
    pub(crate) because: String,
}
