//! A design space, as a paper states it.

use serde::Deserialize;

use super::run_spec::RunSpec;
use super::table::Columns;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Space {
    pub(crate) conventional: RunSpec,
    pub(crate) stages: Columns,
    pub(crate) parameters: Vec<Parameter>,
    /// A parameter that is varied by itself, from the conventional configuration with `sweep_run`.
    pub(crate) sweep: Parameter,
    pub(crate) sweep_run: RunSpec,
    /// For each stage.
    pub(crate) published_best: Vec<RunSpec>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Parameter {
    pub(crate) option: String,
    pub(crate) values: Vec<bench_guest::catalogue::Value>,
}
