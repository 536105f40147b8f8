//! The gate file: which benchmarks to check, and how strictly.

use std::collections::BTreeMap;
use std::path::Path;

use bench_guest::catalogue::{Catalogue, Variant};
use bench_io::formats::toml_file::{self, Scalar, Scalars};
use bench_measure::compile::{PartialShape, Source};
use bench_measure::request::values;
use serde::Deserialize;

use super::globs;
use crate::error::{BadValue, GateFileError, LimitError, Result};
use crate::metrics::{Limits, MetricLimit};

const VERSION: u32 = 1;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct GateFile {
    #[serde(rename = "version")]
    _version: Option<u32>,
    #[serde(default)]
    limits: BTreeMap<String, Scalar>,
    #[serde(default, alias = "benchmarks")]
    benchmark: Vec<Entry>,
}

/// Its keys are named after the flags of `run`, `exec` and `build`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Entry {
    pub(super) name: Option<Scalar>,
    pub(super) file: Option<Scalar>,
    pub(super) manifest: Option<Scalar>,
    #[serde(alias = "source")]
    pub(super) sources: Scalars,

    pub(super) variant: Option<Scalar>,
    #[serde(alias = "devices")]
    pub(super) device: Scalars,
    #[serde(alias = "clocks")]
    pub(super) clock: Scalars,
    #[serde(alias = "sizes")]
    pub(super) size: Scalars,
    pub(super) mode: Option<Scalar>,
    pub(super) set: BTreeMap<String, Scalar>,
    pub(super) calls: Option<u32>,
    #[serde(alias = "seed")]
    pub(super) seeds: Scalars,
    pub(super) limits: BTreeMap<String, Scalar>,
    pub(super) constant_time: bool,
    pub(super) vary: Option<Scalar>,

    pub(super) rom: Option<Scalar>,
    pub(super) install: Scalars,
    #[serde(rename = "do", alias = "steps")]
    pub(super) steps: Scalars,
    pub(super) step_limit: Option<Scalar>,
    pub(super) max_cycles: Option<Scalar>,
    pub(super) ignore_output: bool,

    pub(super) program: bool,
    pub(super) like: Option<Scalar>,
    pub(super) answers: Option<Scalar>,
    kind: Option<Scalar>,
    key_bytes: Option<u16>,
    iv_bytes: Option<u16>,
    block_bytes: Option<u16>,
    result_bytes: Option<u16>,
    short_int: bool,
    globals: bool,
    #[serde(alias = "check-on-host")]
    check_on_host: bool,
    stack: Option<Scalar>,
    pub(super) flags: Scalars,
    cc: Option<Scalar>,
}

/// The file's limits and its entries. A file without entries sets limits for the built-in guests.
pub(super) fn parse(text: &str) -> Result<(Limits, Vec<Entry>), GateFileError> {
    let file: GateFile = toml_file::parse(text, VERSION)?;
    if file.benchmark.is_empty() && file.limits.is_empty() {
        return Err(GateFileError::Empty);
    }
    Ok((with_limits(Limits::default(), &file.limits)?, file.benchmark))
}

/// What the file says to no effect.
pub(super) fn warnings(text: &str) -> Vec<String> {
    let empty = toml_file::empty_lists(text).into_iter().filter_map(|(key, position)| {
        let instead = match key.trim().trim_end_matches('s') {
            "benchmark" => "every built-in guest is checked",
            "device" | "clock" | "size" | "seed" | "source" => "it counts as left out",
            _ => return None,
        };
        Some(format!("`{key}` is an empty list, at {position}, so {instead}"))
    });
    empty.collect()
}

pub(super) fn with_limits(
    mut limits: Limits,
    given: &BTreeMap<String, Scalar>,
) -> Result<Limits, LimitError> {
    for (metric, amount) in given {
        MetricLimit::parse(metric, &amount.0)?.apply_to(&mut limits);
    }
    Ok(limits)
}

/// The value of `key`, from its text.
fn value<T, E: Into<BadValue>>(
    key: &'static str,
    text: &str,
    parse: fn(&str) -> Result<T, E>,
) -> Result<T, GateFileError> {
    parse(text).map_err(|problem| GateFileError::Value {
        key,
        text: text.to_owned(),
        problem: problem.into(),
    })
}

pub(super) fn list<T, E: Into<BadValue>>(
    key: &'static str,
    texts: &Scalars,
    parse: fn(&str) -> Result<T, E>,
) -> Result<Vec<T>, GateFileError> {
    texts.0.iter().map(|text| value(key, text, parse)).collect()
}

pub(super) fn optional<T, E: Into<BadValue>>(
    key: &'static str,
    text: &Option<Scalar>,
    parse: fn(&str) -> Result<T, E>,
) -> Result<Option<T>, GateFileError> {
    text.as_ref().map(|text| value(key, &text.0, parse)).transpose()
}

impl Entry {
    /// Every variant of every built-in guest that has code of its own.
    pub(super) fn built_in() -> Vec<Self> {
        let entries = Catalogue::built_in().algorithms().flat_map(|algorithm| {
            algorithm.distinct_variants().into_iter().map(|variant| Self {
                name: Some(Scalar(algorithm.name.clone())),
                variant: Some(Scalar(variant.to_string())),
                ..Self::default()
            })
        });
        entries.collect()
    }

    pub(super) fn variant(&self) -> Result<Option<Variant>, GateFileError> {
        optional("variant", &self.variant, Variant::from_name)
    }

    pub(super) fn source(&self, folder: &Path) -> Result<Source, GateFileError> {
        let Self { key_bytes, iv_bytes, block_bytes, result_bytes, short_int, globals, .. } = *self;
        let kind = optional("kind", &self.kind, str::parse)?;
        Ok(Source {
            time_limit: None,
            root: folder.to_owned(),
            paths: globs::expand(&self.sources.0, folder)?,
            name: self.name.clone().map(|name| name.0),
            like: self.like.clone().map(|name| name.0),
            lengths: PartialShape { kind, key_bytes, iv_bytes, block_bytes, result_bytes },
            answers: self.answers.clone().map(|path| path.0.into()),
            paper: self.variant()? == Some(Variant::Paper),
            short_int,
            globals,
            check_on_host: self.check_on_host,
            stack_bytes: optional("stack", &self.stack, values::size)?.map(|bytes| bytes as u32),
            flags: self.flags.0.clone(),
            max_cycles: optional("max-cycles", &self.max_cycles, values::cycles)?,
            compiler: self.cc.clone().map(|command| command.0),
        })
    }
}
