//! The gate file: which benchmarks to check, and how strictly.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use bench_guest::catalogue::Variant;
use bench_io::files::FileError;
use bench_io::formats::toml_file::{self, Scalar, Scalars};
use bench_measure::compile::{PartialShape, Source};
use bench_measure::error::Error as MeasureError;
use bench_measure::guest::Guest;
use bench_measure::request::{Benchmark, Message, combinations, machines, or_unset, values};
use mc68ez328::Device;
use serde::Deserialize;

use super::case::{Case, DEFAULT_DEVICES, built_in_cases};
use crate::error::{BadValue, Error, GateFileError, LimitError, Result};
use crate::metrics::{Limits, MetricLimit};

const VERSION: u32 = 1;
/// Their baseline fits the limit of a TOML file.
const CASE_LIMIT: usize = 3000;
const SEED_LIMIT: usize = 1000;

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

/// Its keys are named after the flags of `run` and `build`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Entry {
    name: Option<Scalar>,
    file: Option<Scalar>,
    #[serde(alias = "source")]
    sources: Scalars,

    variant: Option<Scalar>,
    #[serde(alias = "devices")]
    device: Scalars,
    #[serde(alias = "clocks")]
    clock: Scalars,
    #[serde(alias = "sizes")]
    size: Scalars,
    mode: Option<Scalar>,
    set: BTreeMap<String, Scalar>,
    calls: Option<u32>,
    #[serde(alias = "seed")]
    seeds: Scalars,
    limits: BTreeMap<String, Scalar>,

    like: Option<Scalar>,
    answers: Option<Scalar>,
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
    flags: Scalars,
    cc: Option<Scalar>,
}

/// The cases of a gate file or, without one, every variant of every built-in guest on both Palms.
pub fn cases(file: Option<&Path>) -> Result<Vec<Case>> {
    let Some(path) = file else { return Ok(built_in_cases(Limits::default())?) };
    let folder = path.parent().unwrap_or(Path::new(""));
    parse(&toml_file::read_text(path)?, folder).map_err(|problem| match problem {
        // A guest that does not load or compile names its own file.
        GateFileError::Measure(cause) if !matches!(cause, MeasureError::Request(_)) => cause.into(),
        problem => Error::GateFile(Box::new(FileError::new(path, problem))),
    })
}

/// Builds what the file names. A file that names nothing sets limits for the built-in guests.
fn parse(text: &str, folder: &Path) -> Result<Vec<Case>, GateFileError> {
    let file: GateFile = toml_file::parse(text, VERSION)?;
    let limits = with_limits(Limits::default(), &file.limits)?;
    if file.benchmark.is_empty() && file.limits.is_empty() {
        return Err(GateFileError::Empty);
    } else if file.benchmark.is_empty() {
        return Ok(built_in_cases(limits)?);
    }
    let mut cases = Vec::new();
    for entry in &file.benchmark {
        entry.add_cases(&entry.guest(folder)?, limits, &mut cases)?;
    }
    Ok(cases)
}

fn with_limits(mut limits: Limits, given: &BTreeMap<String, Scalar>) -> Result<Limits, LimitError> {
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

fn list<T, E: Into<BadValue>>(
    key: &'static str,
    texts: &Scalars,
    parse: fn(&str) -> Result<T, E>,
) -> Result<Vec<T>, GateFileError> {
    texts.0.iter().map(|text| value(key, text, parse)).collect()
}

fn optional<T, E: Into<BadValue>>(
    key: &'static str,
    text: &Option<Scalar>,
    parse: fn(&str) -> Result<T, E>,
) -> Result<Option<T>, GateFileError> {
    text.as_ref().map(|text| value(key, &text.0, parse)).transpose()
}

impl Entry {
    fn variant(&self) -> Result<Option<Variant>, GateFileError> {
        optional("variant", &self.variant, Variant::from_name)
    }

    fn source(&self, folder: &Path) -> Result<Source, GateFileError> {
        let Self { key_bytes, iv_bytes, block_bytes, result_bytes, short_int, globals, .. } = *self;
        let kind = optional("kind", &self.kind, str::parse)?;
        Ok(Source {
            root: folder.to_owned(),
            paths: self.sources.0.iter().map(PathBuf::from).collect(),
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
            max_cycles: None,
            compiler: self.cc.clone().map(|command| command.0),
        })
    }

    fn guest(&self, folder: &Path) -> Result<Guest, GateFileError> {
        let source = self.source(folder)?;
        let Source { root, name, paper, .. } = source.clone();
        let builds_nothing = source == Source { root, name, paper, ..Source::default() };
        let guest = match (&self.name, &self.file) {
            (_, None) if !source.paths.is_empty() => source.build(),
            (Some(name), None) if builds_nothing => Guest::built_in(&name.0),
            (None, Some(file)) if builds_nothing => Guest::from_file(folder.join(&file.0)),
            _ => return Err(GateFileError::NoGuest),
        };
        Ok(guest?)
    }

    /// One for each device, clock and size.
    fn add_cases(
        &self,
        guest: &Guest,
        limits: Limits,
        cases: &mut Vec<Case>,
    ) -> Result<(), GateFileError> {
        let mut base = Benchmark::new(guest.clone()).calls(self.calls.unwrap_or(1));
        base.variant = self.variant()?;
        let mode = self.mode.iter().map(|mode| ("mode", mode));
        for (option, value) in mode.chain(self.set.iter().map(|(key, value)| (&**key, value))) {
            base = base.set(option, &value.0)?;
        }

        let mut devices = list("device", &self.device, Device::from_str)?;
        let clocks = list("clock", &self.clock, values::clock)?;
        if devices.is_empty() && clocks.is_empty() {
            devices = DEFAULT_DEVICES.into();
        }
        let sizes =
            list("size", &self.size, |text| values::sizes(text).map(|sweep| sweep.0))?.concat();
        if !base.takes_message() && !sizes.is_empty() {
            return Err(GateFileError::SizeOfOperation { guest: guest.name().to_owned() });
        }
        let mut seeds = list("seeds", &self.seeds, |seed| seed.parse::<u32>().map(u64::from))?;
        if seeds.is_empty() {
            seeds.push(Benchmark::DEFAULT_SEED);
        }

        let count = combinations([devices.len(), clocks.len(), sizes.len()]);
        if count > CASE_LIMIT - cases.len() || seeds.len() > SEED_LIMIT {
            return Err(GateFileError::TooLarge { cases: CASE_LIMIT, seeds: SEED_LIMIT });
        }

        let limits = with_limits(limits, &self.limits)?;
        for machine in machines(&devices, &clocks) {
            base.platform.settings.machine = machine;
            for size in or_unset(&sizes) {
                base.message = size.map_or(Message::Usual, Message::Seeded);
                let each = base.clone().each_operation()?.into_iter();
                cases.extend(each.map(|benchmark| Case {
                    benchmark,
                    seeds: seeds.clone(),
                    limits,
                }));
            }
        }
        Ok(())
    }
}
