//! The recorded counts, as a TOML file that reads well in a diff.

use std::path::Path;

use bench_io::files::{self, FileError};
use bench_io::formats::toml_file;
use bench_measure::results::{Execution, FunctionCycles, Measurement};
use bench_measure::run::timing_model_hash;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::error::{BaselineError, Error, Result};
use crate::metrics::Metrics;

const VERSION: u32 = 1;
const IN_FILE: &str = " @ ";
const HEADING: &str = "# Written by `bench-runner check --update`. Sizes are in bytes.\n";

/// The counts that a gate is held to.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    pub(crate) version: u32,
    pub(crate) bench_runner: String,
    /// Changes when the driver, or the time of a fixed program on any device, does.
    pub(crate) timing_model: String,
    /// Sorted by name.
    #[serde(default)]
    pub benchmark: Vec<Record>,
}

/// The worst case of one benchmark over its seeds.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    pub name: String,
    cycles: u64,
    stack: u64,
    heap: u64,
    code: u64,
    pub seeds: Vec<u64>,
    /// With several seeds, the hash of their hashes.
    pub(crate) output_sha256: String,
    pub(crate) image_sha256: String,
    pub(crate) compiler: Option<String>,
    pub flags: Option<String>,
    /// For `--explain`, the costliest first: `1200 mix @ src/a.c`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    functions: Vec<String>,
    /// The first release recorded none.
    pub(crate) runtime: Option<String>,
}

impl Record {
    /// `runs` has one for each seed.
    pub fn of(name: String, runs: &[Measurement]) -> Self {
        let worst = |metric: usize| runs.iter().map(|run| Metrics::of(run).values()[metric]).max();
        let [cycles, stack, heap, code] = std::array::from_fn(|metric| worst(metric).unwrap_or(0));
        let hashes: String = runs.iter().map(|run| &*run.output_sha256).collect();
        let from = runs[0].provenance.clone();
        Self {
            name,
            cycles,
            stack,
            heap,
            code,
            seeds: runs.iter().map(|run| run.provenance.seed).collect(),
            output_sha256: if runs.len() == 1 {
                hashes
            } else {
                hex::encode(Sha256::digest(hashes))
            },
            image_sha256: from.image_sha256,
            compiler: from.compiler,
            flags: from.flags,
            functions: Vec::new(),
            runtime: from.runtime,
        }
    }

    /// Steps take a fixed time however fast the application is, so its idle time is left out.
    pub(crate) fn of_execution(
        name: String,
        run: &Execution,
        code_bytes: u32,
        has_output: bool,
    ) -> Self {
        let idle = if run.os_rom_sha256.is_some() { run.breakdown.idle } else { 0 };
        let output = Sha256::digest(format!("{}\n{}", run.d0, run.output));
        Self {
            name,
            cycles: run.cycles - idle,
            stack: run.stack_bytes.into(),
            heap: run.heap_bytes.into(),
            code: code_bytes.into(),
            seeds: Vec::new(),
            output_sha256: if has_output { hex::encode(output) } else { String::new() },
            image_sha256: run.image_sha256.clone(),
            compiler: None,
            flags: None,
            runtime: None,
            functions: Vec::new(),
        }
    }

    /// They only explain a verdict, so one that cannot be read is passed over.
    pub(crate) fn functions(&self) -> Vec<FunctionCycles> {
        let read = |line: &String| {
            let (cycles, place) = line.split_once(' ')?;
            let parts = place.rsplit_once(IN_FILE);
            let (name, file) =
                parts.map_or((place, None), |(name, file)| (name, Some(file.into())));
            Some(FunctionCycles { name: name.into(), file, cycles: cycles.parse().ok()? })
        };
        self.functions.iter().filter_map(read).collect()
    }

    pub(crate) fn set_functions(&mut self, functions: Vec<FunctionCycles>) {
        let line = |FunctionCycles { name, file, cycles }| match file {
            Some(file) => format!("{cycles} {name}{IN_FILE}{file}"),
            None => format!("{cycles} {name}"),
        };
        self.functions = functions.into_iter().map(line).collect();
    }

    /// Takes over those of an earlier record, if the run is still the same.
    pub(crate) fn keep_functions_of(&mut self, old: Option<&Self>) {
        let is_same =
            |old: &&Self| (old.cycles, &old.image_sha256) == (self.cycles, &self.image_sha256);
        self.functions = old.filter(is_same).map(|old| old.functions.clone()).unwrap_or_default();
    }

    pub(crate) fn metrics(&self) -> Metrics {
        Metrics::from_values([self.cycles, self.stack, self.heap, self.code])
    }
}

/// Text as it compares: neither case nor spacing matters.
pub(crate) fn normalised(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

impl Baseline {
    pub(crate) fn new(mut records: Vec<Record>) -> Result<Self> {
        records.sort_by(|a, b| a.name.cmp(&b.name));
        let bench_runner = bench_io::VERSION.to_owned();
        Ok(Self {
            version: VERSION,
            bench_runner,
            timing_model: timing_model_hash()?,
            benchmark: records,
        })
    }

    /// Reads a baseline's file, which must exist.
    pub fn read(path: &Path) -> Result<Self> {
        if !path.exists() && path != Path::new(files::STANDARD_INPUT) {
            return Err(bad_baseline(path, BaselineError::Missing));
        }
        Self::parse(&toml_file::read_text(path)?).map_err(|problem| bad_baseline(path, problem))
    }

    pub(crate) fn parse(text: &str) -> Result<Self, BaselineError> {
        let baseline: Self = toml_file::parse(text, VERSION)?;
        let mut names: Vec<_> =
            baseline.benchmark.iter().map(|record| normalised(&record.name)).collect();
        names.sort();
        match names.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(BaselineError::DuplicateRecord(pair[0].clone())),
            None => Ok(baseline),
        }
    }

    /// Whether `text` is meant as a baseline, however damaged.
    pub(crate) fn resembles(text: &str) -> bool {
        let start = |line: &str| line.trim_start().to_lowercase().replace('-', "_");
        text.lines().any(|line| start(line).starts_with("timing_model"))
    }

    /// What an update of `path` would replace. A damaged baseline may go, but no other file.
    pub fn to_be_replaced(path: &Path) -> Result<Option<Self>> {
        if !path.is_file() {
            return Ok(None);
        }
        let text = toml_file::read_text(path)?;
        if !text.trim().is_empty() && !Self::resembles(&text) {
            return Err(bad_baseline(path, BaselineError::OtherFile));
        }
        Ok(Self::parse(&text).ok())
    }

    /// Replaces the file at `path`. The functions are left out if they would make it too large.
    pub fn write(&self, path: &Path) -> Result<()> {
        let mut text = self.text();
        if text.len() > toml_file::LIMIT {
            let mut bare = self.clone();
            bare.benchmark.iter_mut().for_each(|record| record.functions.clear());
            text = bare.text();
        }
        if text.len() > toml_file::LIMIT {
            return Err(bad_baseline(path, BaselineError::TooLarge));
        }
        Ok(files::update(path, text)?)
    }

    fn text(&self) -> String {
        HEADING.to_owned() + &toml::to_string_pretty(self).expect("a baseline is plain data")
    }

    pub(crate) fn find(&self, name: &str) -> Option<&Record> {
        let name = normalised(name);
        self.benchmark.iter().find(|record| normalised(&record.name) == name)
    }
}

fn bad_baseline(path: &Path, problem: BaselineError) -> Error {
    Error::Baseline(FileError::new(path, problem))
}
