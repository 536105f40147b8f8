//! A manifest as it is written. `docs/libraries.md` describes each key.

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use bench_guest::catalogue::{KnownAnswer, Options, Shape, Value};
use bench_io::formats::toml_file::{self, Scalars};
use serde::Deserialize;

use crate::error::{ManifestError, Result, UnknownStatus};
use crate::guest::binding::{Phase, Section};
use crate::guest::lookup::find_algorithm;

const VERSION: u32 = 1;
/// More than any library has, and few enough to check each call against each algorithm.
const ALGORITHM_LIMIT: usize = 64;
/// The values of `returns` that name no pointer.
pub(super) const RESULT: &str = "result";
pub(super) const RESULT_LENGTH: &str = "result-length";

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Manifest {
    version: Option<u32>,
    pub(super) sha256: Option<String>,
    /// Names from the catalogue or, with a `shape`, any.
    pub(super) algorithms: Vec<String>,
    pub(super) shape: Option<Shape>,
    #[serde(default)]
    pub(super) answers: Vec<KnownAnswer>,
    #[serde(default = "usual_stack")]
    pub(super) stack_bytes: u16,
    #[serde(default = "any_length")]
    pub(super) length_multiple: NonZeroU16,
    pub(super) piece_bytes: Option<NonZeroU16>,
    #[serde(default)]
    pub(super) buffers: BTreeMap<String, NonZeroU16>,
    /// For each option, the choices that the library has, and its numbers for them.
    #[serde(default)]
    pub(super) values: BTreeMap<String, BTreeMap<String, i64>>,
    #[serde(default)]
    open: Vec<Step>,
    #[serde(default)]
    prepare: Vec<Step>,
    #[serde(default)]
    setup: Vec<Step>,
    work: Vec<Step>,
    #[serde(default)]
    finish: Vec<Step>,
    #[serde(default)]
    close: Vec<Step>,
    #[serde(default)]
    pub(super) defects: Vec<Defect>,
}

fn usual_stack() -> u16 {
    8 * 1024
}

fn any_length() -> NonZeroU16 {
    NonZeroU16::MIN
}

/// A call of `function`, or a `store` of the arguments at an address.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Step {
    pub(super) function: Option<u16>,
    pub(super) store: Option<String>,
    #[serde(default)]
    pub(super) arguments: Vec<String>,
    pub(super) status: Option<Status>,
    /// A name for the pointer that the function returns, or `result` or `result-length`.
    pub(super) returns: Option<String>,
    /// What `long result` passes with the first piece of a message.
    #[serde(default)]
    pub(super) initial_result: u32,
    /// In place of the manifest's.
    pub(super) piece_bytes: Option<NonZeroU16>,
    #[serde(default)]
    pub(super) when: Condition,
}

/// The part of a result that is zero on success. Its value is the mask.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) enum Status {
    Byte = 0x00FF,
    Word = 0xFFFF,
}

impl TryFrom<String> for Status {
    type Error = UnknownStatus;

    fn try_from(text: String) -> Result<Self, UnknownStatus> {
        match &*plain(&text) {
            "byte" => Ok(Self::Byte),
            "word" => Ok(Self::Word),
            _ => Err(UnknownStatus(text)),
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Defect {
    #[serde(default)]
    pub(super) when: Condition,
    pub(super) because: String,
}

/// Holds if each of these options has one of its values.
#[derive(Debug, Default, Deserialize)]
pub(super) struct Condition(BTreeMap<String, Scalars>);

impl Condition {
    /// Each option with its values.
    pub(super) fn entries(&self) -> impl Iterator<Item = (String, Vec<String>)> {
        let values = |texts: &Scalars| texts.0.iter().map(|value| plain(value)).collect();
        self.0.iter().map(move |(option, texts)| (plain(option), values(texts)))
    }

    pub(super) fn holds(&self, options: &Options) -> bool {
        self.entries().all(|(option, values)| {
            options.0.get(&option).is_some_and(|value| values.contains(&value.to_string()))
        })
    }
}

/// A name as options are spelt: in lower case, with hyphens, and without stray spaces.
pub(super) fn plain(name: &str) -> String {
    name.trim().to_lowercase().replace('_', "-")
}

fn with_plain_keys<T>(table: BTreeMap<String, T>) -> BTreeMap<String, T> {
    table.into_iter().map(|(key, value)| (plain(&key), value)).collect()
}

impl Manifest {
    pub(super) fn parse(text: &str) -> Result<Self, ManifestError> {
        let mut manifest: Self = toml_file::parse(text, VERSION)?;
        if manifest.version.is_none() {
            return Err(ManifestError::NoVersion { expected: VERSION });
        }
        if !(1..=ALGORITHM_LIMIT).contains(&manifest.algorithms.len()) {
            return Err(ManifestError::AlgorithmCount { most: ALGORITHM_LIMIT });
        }
        for name in &mut manifest.algorithms {
            *name = match manifest.shape {
                Some(_) => plain(name),
                None => find_algorithm(name)?.name.clone(),
            };
        }
        if let Some(piece) = manifest.piece_sizes().max() {
            manifest.length_multiple = manifest.length_multiple.max(piece);
        }
        for answer in &mut manifest.answers {
            answer.set.0 = with_plain_keys(std::mem::take(&mut answer.set.0));
            for value in answer.set.0.values_mut() {
                if let Value::Word(word) = value {
                    *word = plain(word);
                }
            }
        }
        manifest.buffers = with_plain_keys(manifest.buffers);
        let values = with_plain_keys(manifest.values).into_iter();
        manifest.values = values.map(|(option, table)| (option, with_plain_keys(table))).collect();
        Ok(manifest)
    }

    /// Every step, with the key that it stands under.
    pub(super) fn steps(&self) -> impl Iterator<Item = (&'static str, Section, Phase, &Step)> {
        let lists = [
            ("open", Section::Open, Phase::Setup, &self.open),
            ("prepare", Section::BeforeSample, Phase::Setup, &self.prepare),
            ("setup", Section::Timed, Phase::Setup, &self.setup),
            ("work", Section::Timed, Phase::Bulk, &self.work),
            ("finish", Section::AfterSample, Phase::Bulk, &self.finish),
            ("close", Section::Close, Phase::Setup, &self.close),
        ];
        lists.into_iter().flat_map(|(key, section, phase, steps)| {
            steps.iter().map(move |step| (key, section, phase, step))
        })
    }

    /// The index of a pointer that some step returns.
    pub(super) fn returned_pointer(&self, name: &str) -> Option<usize> {
        let mut names = self.steps().filter_map(|(.., step)| step.returns.as_deref());
        names
            .position(|known| plain(known) == name)
            .filter(|_| ![RESULT, RESULT_LENGTH].contains(&name))
    }

    /// Every `piece_bytes`, the steps' included.
    pub(super) fn piece_sizes(&self) -> impl Iterator<Item = NonZeroU16> {
        self.steps().filter_map(|(.., step)| step.piece_bytes).chain(self.piece_bytes)
    }

    /// The size of every piece of the message under these options, if the library takes just one.
    pub(super) fn piece_bytes(&self, options: &Options) -> Option<NonZeroU16> {
        let mut steps = self.steps().filter(|(.., step)| step.when.holds(options));
        steps.find_map(|(.., step)| step.piece_bytes).or(self.piece_bytes)
    }

    pub(super) fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.steps()
            .map(|(.., step)| &step.when)
            .chain(self.defects.iter().map(|defect| &defect.when))
    }
}
