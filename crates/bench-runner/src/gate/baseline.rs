//! The recorded counts, as a TOML file that reads well in a diff.

use std::path::Path;

use mc68ez328::{Config, Device};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::comparison::Metrics;
use crate::measure::Unwatched;
use crate::platform::Platform;
use crate::program::Program;
use crate::{Error, Measurement, Result, driver, files, toml_file};

const VERSION: u32 = 1;
const HEADING: &str = "# Written by `bench-runner check --update`. Sizes are in bytes.\n";

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Baseline {
    version: u32,
    pub(super) bench_runner: String,
    /// Changes when the driver, or the time of a fixed program on any device, does.
    pub(super) timing_model: String,
    /// Sorted by name.
    #[serde(default)]
    pub(crate) benchmark: Vec<Record>,
}

/// The worst case of one benchmark over its seeds.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Record {
    pub(crate) name: String,
    cycles: u64,
    stack: u64,
    heap: u64,
    code: u64,
    pub(super) seeds: Vec<u64>,
    /// With several seeds, the hash of their hashes.
    pub(super) output_sha256: String,
    pub(super) image_sha256: String,
    pub(super) compiler: Option<String>,
    pub(super) flags: Option<String>,
}

impl Record {
    /// `runs` has one for each seed.
    pub(super) fn of(name: String, runs: &[Measurement]) -> Self {
        let worst = |metric: usize| runs.iter().map(|it| Metrics::of(it).values()[metric]).max();
        let [cycles, stack, heap, code] = std::array::from_fn(|metric| worst(metric).unwrap_or(0));
        let hashes: String = runs.iter().map(|it| &*it.output_sha256).collect();
        let from = runs[0].provenance.clone();
        Self {
            name,
            cycles,
            stack,
            heap,
            code,
            seeds: runs.iter().map(|it| it.provenance.seed).collect(),
            output_sha256: if runs.len() == 1 {
                hashes
            } else {
                hex::encode(Sha256::digest(hashes))
            },
            image_sha256: from.image_sha256,
            compiler: from.compiler,
            flags: from.flags,
        }
    }

    pub(crate) fn metrics(&self) -> Metrics {
        Metrics::from_values([self.cycles, self.stack, self.heap, self.code])
    }
}

/// Text as it compares: neither case nor spacing matters.
pub(super) fn plain(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

impl Baseline {
    pub(super) fn new(mut records: Vec<Record>) -> Result<Self> {
        records.sort_by(|a, b| a.name.cmp(&b.name));
        let bench_runner = crate::VERSION.to_owned();
        Ok(Self {
            version: VERSION,
            bench_runner,
            timing_model: timing_model()?,
            benchmark: records,
        })
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        if !path.exists() && path != Path::new(files::STANDARD_INPUT) {
            return Err(Error::file(
                path,
                "there is no baseline; record one with `bench-runner check --update`",
            ));
        }
        Self::parse(&toml_file::read_text(path)?).map_err(|problem| Error::file(path, problem))
    }

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let baseline: Self = toml_file::parse(text, VERSION)?;
        let mut names: Vec<_> = baseline.benchmark.iter().map(|it| plain(&it.name)).collect();
        names.sort();
        match names.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(format!("'{}' is recorded twice", pair[0])),
            None => Ok(baseline),
        }
    }

    /// Whether `text` is meant as a baseline, however damaged.
    pub(crate) fn resembles(text: &str) -> bool {
        let start = |line: &str| line.trim_start().to_lowercase().replace('-', "_");
        text.lines().any(|line| start(line).starts_with("timing_model"))
    }

    /// What an update of `path` would replace. A damaged baseline may go, but no other file.
    pub(crate) fn outgoing(path: &Path) -> Result<Option<Self>> {
        if !path.is_file() {
            return Ok(None);
        }
        let text = toml_file::read_text(path)?;
        if !text.trim().is_empty() && !Self::resembles(&text) {
            let problem = "not a baseline, so it is not replaced; delete it, or name another file \
                           with --baseline";
            return Err(Error::file(path, problem));
        }
        Ok(Self::parse(&text).ok())
    }

    pub(crate) fn write(&self, path: &Path) -> Result<()> {
        let text = HEADING.to_owned() + &toml::to_string(self).map_err(Error::failed)?;
        if text.len() > toml_file::LIMIT {
            return Err(Error::file(path, "it would be too large to read back; split the gate"));
        }
        files::write(path, text)
    }

    pub(super) fn find(&self, name: &str) -> Option<&Record> {
        let name = plain(name);
        self.benchmark.iter().find(|record| plain(&record.name) == name)
    }
}

fn timing_model() -> Result<String> {
    let name = "programs/runtime";
    let probe = Program::new(name.as_ref(), bench_roms::get(name).expect("it is built in"))?;
    let mut hash = Sha256::new_with_prefix(driver::IMAGE.code());
    for &device in Device::ALL {
        let mut platform = Platform::default();
        platform.settings.machine = Config::new(device);
        let parts = probe.execute(&platform, &mut Unwatched)?.breakdown.parts();
        parts.iter().for_each(|(_, cycles)| hash.update(cycles.to_be_bytes()));
    }
    Ok(hex::encode(&hash.finalize()[..8]))
}
