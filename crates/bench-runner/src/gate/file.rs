//! The gate file: which benchmarks to check, and how strictly.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use bench_guest::catalogue::{Kind, Variant};
use mc68ez328::Device;
use serde::Deserialize;

use super::Case;
use crate::comparison::{Limit, Limits};
use crate::message::Message;
use crate::source::Lengths;
use crate::toml_file::{self, Text, Texts};
use crate::{Benchmark, Error, Guest, Result, Source, values};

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
    limits: BTreeMap<String, Text>,
    #[serde(default, alias = "benchmarks")]
    benchmark: Vec<Entry>,
}

/// Its keys are named after the flags of `run` and `build`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Entry {
    name: Option<Text>,
    file: Option<Text>,
    #[serde(alias = "source")]
    sources: Texts,

    variant: Option<Text>,
    #[serde(alias = "devices")]
    device: Texts,
    #[serde(alias = "clocks")]
    clock: Texts,
    #[serde(alias = "sizes")]
    size: Texts,
    mode: Option<Text>,
    set: BTreeMap<String, Text>,
    calls: Option<u32>,
    #[serde(alias = "seed")]
    seeds: Texts,
    limits: BTreeMap<String, Text>,

    like: Option<Text>,
    answers: Option<Text>,
    kind: Option<Text>,
    key_bytes: Option<u16>,
    iv_bytes: Option<u16>,
    block_bytes: Option<u16>,
    result_bytes: Option<u16>,
    short_int: bool,
    globals: bool,
    stack: Option<Text>,
    flags: Texts,
}

/// Builds what the file names. A file that names nothing sets limits for the built-in guests.
pub(super) fn read(path: &Path) -> Result<Vec<Case>> {
    let file: GateFile = toml_file::parse(&toml_file::read_text(path)?, VERSION)
        .map_err(|it| Error::file(path, it))?;
    let in_file = |error| match error {
        Error::Usage(problem) => Error::file(path, problem),
        other => other,
    };
    let limits = with_limits(Limits::default(), &file.limits).map_err(in_file)?;
    if file.benchmark.is_empty() && file.limits.is_empty() {
        return Err(Error::file(path, "it has neither a [[benchmark]] nor limits"));
    } else if file.benchmark.is_empty() {
        return super::built_in_cases(limits);
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut cases = Vec::new();
    for entry in &file.benchmark {
        let guest = entry.guest(folder).map_err(in_file)?;
        entry.add_cases(&guest, limits, &mut cases).map_err(in_file)?;
    }
    Ok(cases)
}

fn with_limits(mut limits: Limits, given: &BTreeMap<String, Text>) -> Result<Limits> {
    for (metric, amount) in given {
        let (index, limit) = Limit::parse(metric, &amount.0).map_err(Error::Usage)?;
        limits[index] = Some(limit);
    }
    Ok(limits)
}

fn parsed<T, E: ToString>(
    key: &str,
    text: &str,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<T> {
    parse(text)
        .map_err(|problem| Error::Usage(format!("{key} = \"{text}\": {}", problem.to_string())))
}

fn each<T, E: ToString>(
    key: &str,
    texts: &Texts,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<Vec<T>> {
    texts.0.iter().map(|text| parsed(key, text, &parse)).collect()
}

fn one<T, E: ToString>(
    key: &str,
    text: &Option<Text>,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<Option<T>> {
    text.as_ref().map(|text| parsed(key, &text.0, parse)).transpose()
}

impl Entry {
    pub(super) fn of_variant(variant: Variant) -> Self {
        Self { variant: Some(Text(variant.to_string())), ..Self::default() }
    }

    fn source(&self, folder: &Path) -> Result<Source> {
        let Self { key_bytes, iv_bytes, block_bytes, result_bytes, short_int, globals, .. } = *self;
        let kind = one("kind", &self.kind, FromStr::from_str)?;
        Ok(Source {
            root: folder.to_owned(),
            paths: self.sources.0.iter().map(PathBuf::from).collect(),
            name: self.name.clone().map(|name| name.0),
            like: self.like.clone().map(|name| name.0),
            lengths: Lengths { kind, key_bytes, iv_bytes, block_bytes, result_bytes },
            answers: self.answers.clone().map(|path| path.0.into()),
            paper: one("variant", &self.variant, Variant::from_str)? == Some(Variant::Paper),
            short_int,
            globals,
            stack_bytes: one("stack", &self.stack, values::size)?.map(|bytes| bytes as u32),
            flags: self.flags.0.clone(),
        })
    }

    fn guest(&self, folder: &Path) -> Result<Guest> {
        let source = self.source(folder)?;
        let Source { root, name, paper, .. } = source.clone();
        let builds_nothing = source == Source { root, name, paper, ..Source::default() };
        match (&self.name, &self.file) {
            (_, None) if !source.paths.is_empty() => source.build(),
            (Some(name), None) if builds_nothing => Guest::built_in(&name.0),
            (None, Some(file)) if builds_nothing => Guest::from_file(folder.join(&file.0)),
            _ => Err(Error::Usage(
                "each [[benchmark]] needs one of `name`, `file` and `sources`, and only `sources` \
                 go with the keys of `build`"
                    .into(),
            )),
        }
    }

    /// One for each device, clock and size.
    pub(super) fn add_cases(
        &self,
        guest: &Guest,
        limits: Limits,
        cases: &mut Vec<Case>,
    ) -> Result<()> {
        let mut base = Benchmark::new(guest.clone()).calls(self.calls.unwrap_or(1));
        base.variant = one("variant", &self.variant, Variant::from_str)?;
        let mode = self.mode.iter().map(|mode| ("mode", mode));
        for (option, value) in mode.chain(self.set.iter().map(|(key, value)| (&**key, value))) {
            base = base.set(option, &value.0)?;
        }

        let mut devices = each("device", &self.device, Device::from_str)?;
        let clocks = each("clock", &self.clock, values::clock)?;
        if devices.is_empty() && clocks.is_empty() {
            devices = vec![Device::PalmV, Device::PalmIIIc];
        }
        let sizes = each("size", &self.size, |text| values::sizes(text).map(|it| it.0))?.concat();
        if guest.algorithm.kind == Kind::Operation && !sizes.is_empty() {
            return Err(Error::Usage(format!("{} takes no message, so no `size`", guest.name())));
        }
        let mut seeds = each("seeds", &self.seeds, |seed| seed.parse::<u32>().map(u64::from))?;
        if seeds.is_empty() {
            seeds.push(Benchmark::DEFAULT_SEED);
        }

        let count = values::combinations([devices.len(), clocks.len(), sizes.len()]);
        if count > CASE_LIMIT - cases.len() || seeds.len() > SEED_LIMIT {
            return Err(Error::Usage(format!(
                "a gate has at most {CASE_LIMIT} benchmarks, counting each device, clock and size, \
                 and each at most {SEED_LIMIT} seeds; split it"
            )));
        }

        let limits = with_limits(limits, &self.limits)?;
        for machine in values::machines(&devices, &clocks) {
            base.platform.settings.machine = machine;
            for size in values::or_unset(&sizes) {
                base.message = size.map_or(Message::Usual, Message::Seeded);
                cases.push(Case { benchmark: base.clone(), seeds: seeds.clone(), limits });
            }
        }
        Ok(())
    }
}
