//! The groups of arguments that several commands take.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bench_guest::catalogue::{Kind, Variant};
use clap::{Args, ValueEnum};
use emu_core::Engine;
use mc68ez328::Device;
use palmos_hle::Settings;

use super::what_if::HardwareArgs;
use crate::guest::ALGORITHM_OPTION;
use crate::message::Message;
use crate::platform::{Platform, RomFile, read_database};
use crate::values::{self, Clock, Hex, Sizes, machines, or_unset};
use crate::{Benchmark, Error, Guest, Result, Source};

const COMBINATION_LIMIT: usize = 10_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    #[default]
    #[value(alias = "text")]
    Table,
    Json,
}

#[derive(Args, Debug)]
pub(crate) struct FormatArgs {
    /// How to write the result
    #[arg(long, value_enum, default_value_t, ignore_case = true, help_heading = "Output")]
    pub(crate) format: Format,
}

#[derive(Args, Debug)]
pub(crate) struct JobsArgs {
    /// How many runs to do at once [default: one for each core]
    #[arg(long, short, value_name = "N", help_heading = "Host")]
    pub(crate) jobs: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum EngineName {
    #[default]
    Auto,
    Interpreter,
    Translator,
}

#[derive(Args, Debug)]
pub(crate) struct EngineArgs {
    /// How the host executes the code; the counts are the same
    #[arg(long, value_enum, default_value_t, ignore_case = true, help_heading = "Host")]
    engine: EngineName,
}

impl EngineArgs {
    pub(crate) fn engine(&self) -> Result<Engine> {
        let engine = match self.engine {
            EngineName::Auto => Engine::Auto,
            EngineName::Interpreter => Engine::Interpreter,
            EngineName::Translator => Engine::Translator,
        };
        let problem =
            "the translator is not available in this build or on this host; use --engine auto";
        engine.is_available().then_some(engine).ok_or_else(|| Error::failed(problem))
    }
}

/// Where code runs.
#[derive(Args, Debug)]
#[command(next_help_heading = "Device")]
pub(crate) struct PlatformArgs {
    /// 16mhz (a Palm V) or 20mhz (a Palm IIIc), each at its true clock; or any other frequency
    #[arg(long, value_name = "FREQ", value_delimiter = ',', value_parser = values::clock)]
    clock: Vec<Clock>,

    /// palm-v [default], palm-vx, palm-iiix, palm-iiic, one-wait or ideal; --clock then sets only
    /// the clock
    #[arg(long, value_delimiter = ',')]
    device: Vec<Device>,

    /// Let Palm OS try to switch off after this long without input, which slows it [default: never]
    #[arg(long, value_name = "SECONDS")]
    auto_off: Option<u16>,

    /// How long ago the last input was, at the start
    #[arg(long, value_name = "SECONDS", requires = "auto_off")]
    since_input: Option<u32>,

    /// A PRC or PDB file to put on the device first
    #[arg(long, value_name = "FILE")]
    install: Vec<PathBuf>,

    /// Give up after this many cycles [default: grows with the work]
    #[arg(long, value_name = "N", value_parser = values::cycles)]
    max_cycles: Option<u64>,

    #[command(flatten)]
    engine: EngineArgs,

    #[command(flatten)]
    hardware: HardwareArgs,
}

impl PlatformArgs {
    pub(super) fn names_a_machine(&self) -> bool {
        !self.device.is_empty() || !self.clock.is_empty()
    }

    /// One for each device at each clock.
    pub(crate) fn platforms(&self) -> Result<Vec<Platform>> {
        check_combinations([self.device.len(), self.clock.len()])?;
        let databases = self.install.iter().map(|path| read_database(path).map(Arc::new));
        let (databases, engine) = (databases.collect::<Result<Vec<_>>>()?, self.engine.engine()?);
        let platforms = machines(&self.device, &self.clock).into_iter().map(|machine| {
            let mut settings = Settings::new(machine);
            settings.engine = engine;
            settings.auto_off_seconds = self.auto_off.unwrap_or(0);
            settings.seconds_since_input = self.since_input.unwrap_or(0);
            Platform {
                settings,
                databases: databases.clone(),
                rom: None,
                what_if: None,
                max_cycles: self.max_cycles,
            }
            .with_hardware(self.hardware.hardware())
        });
        Ok(platforms.collect())
    }
}

fn check_combinations<const N: usize>(lengths: [usize; N]) -> Result<()> {
    match values::combinations(lengths) {
        ..=COMBINATION_LIMIT => Ok(()),
        count => Err(Error::Usage(format!(
            "these lists make {count} combinations, and the limit is {COMBINATION_LIMIT}; split them"
        ))),
    }
}

/// A name in the catalogue hides a file.
pub(super) fn is_built_in(name: &Path) -> bool {
    Guest::find_algorithm(&name.to_string_lossy()).is_ok()
}

/// The one combination that `what` takes.
pub(super) fn only<T>(combinations: Vec<T>, what: &str) -> Result<T> {
    <[_; 1]>::try_from(combinations).map(|[only]| only).map_err(|_| {
        Error::Usage(format!("{what} takes one name, variant, device, clock and size at a time"))
    })
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(super) enum VariantName {
    Paper,
    Tuned,
}

/// What `run` measures, and every command that looks into a run.
#[derive(Args, Debug)]
pub(crate) struct BenchmarkArgs {
    /// Names from `bench-runner list`, sources or files from `build`, or PRC libraries
    #[arg(required = true, value_name = "NAME|FILE")]
    pub(crate) names: Vec<PathBuf>,

    /// How to call a library in a PRC file [default: chosen by the file's hash]
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,

    /// For a source: the built-in algorithm that it computes, and is checked against
    #[arg(long, value_name = "NAME")]
    like: Option<String>,

    /// The message's length, or a sweep such as 16..4KB; a KB is 1,024 bytes [default: 2KB]
    #[arg(long, value_delimiter = ',', value_parser = values::sizes, conflicts_with = "input")]
    size: Vec<Sizes>,

    /// The paper's structure, or our fastest code [default: paper, where there is one]
    #[arg(long, value_enum, value_delimiter = ',', ignore_case = true)]
    variant: Vec<VariantName>,

    /// A block cipher's mode: ecb [default], cbc, cfb, ofb or ofb-fips
    #[arg(long)]
    mode: Option<String>,

    /// An option from `bench-runner list NAME`
    #[arg(long, value_name = "KEY=VALUE", value_parser = values::setting)]
    set: Vec<(String, String)>,

    /// The key [default: drawn from the seed]
    #[arg(long, value_name = "HEX", value_parser = values::hex)]
    key: Option<Hex>,

    /// The IV or nonce [default: drawn from the seed]
    #[arg(long, value_name = "HEX", value_parser = values::hex)]
    iv: Option<Hex>,

    /// Associated data, or an operation's public operands [default: drawn from the seed]
    #[arg(long, value_name = "HEX", value_parser = values::hex)]
    extra: Option<Hex>,

    /// The message, or - for standard input [default: drawn from the seed]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,

    /// What the inputs are drawn from
    #[arg(long, value_name = "N", default_value_t = Benchmark::DEFAULT_SEED)]
    pub(super) seed: u64,

    /// Report the mean of the samples within three deviations of the median
    #[arg(long, value_name = "N", default_value_t = 1)]
    samples: u32,

    /// The calls in each sample, each with its own key set-up
    #[arg(long, value_name = "N", default_value_t = 1)]
    calls: u32,

    #[command(flatten)]
    pub(crate) platform: PlatformArgs,

    /// Run under the real Palm OS in this ROM, from the same device
    #[arg(long, value_name = "FILE", help_heading = "Device")]
    rom: Option<PathBuf>,
}

impl BenchmarkArgs {
    /// Every combination, by name, then variant, then device and clock, then size.
    pub(crate) fn benchmarks(&self) -> Result<Vec<Benchmark>> {
        self.benchmarks_of(&self.names)
    }

    pub(super) fn benchmarks_of(&self, names: &[PathBuf]) -> Result<Vec<Benchmark>> {
        let (platforms, messages) = (self.platform.platforms()?, self.messages()?);
        check_combinations([names.len(), self.variant.len(), platforms.len(), messages.len()])?;
        let rom = self.rom.as_deref().map(RomFile::read).transpose()?;
        let mut all = Vec::new();
        for base in self.bases(names)? {
            let is_operation = base.guest.algorithm.kind == Kind::Operation;
            let messages = if is_operation { &messages[..1] } else { &messages };
            for variant in or_unset(&self.variant) {
                let variant = variant.map(|name| match name {
                    VariantName::Paper => Variant::Paper,
                    VariantName::Tuned => Variant::Tuned,
                });
                for platform in &platforms {
                    all.extend(messages.iter().cloned().map(|message| Benchmark {
                        variant,
                        message,
                        platform: Platform { rom: rom.clone(), ..platform.clone() },
                        ..base.clone()
                    }));
                }
            }
        }
        Ok(all)
    }

    /// For a command that takes one benchmark at a time. `what` begins the complaint.
    pub(crate) fn single(&self, what: &str) -> Result<Benchmark> {
        only(self.benchmarks()?, what)
    }

    /// The files that it reads.
    pub(super) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let named = self.names.iter().filter(|name| !is_built_in(name));
        named
            .chain(&self.manifest)
            .chain(&self.input)
            .chain(&self.rom)
            .chain(&self.platform.install)
    }

    /// The first flag that was given and means nothing to a program.
    pub(super) fn benchmark_flag(&self) -> Option<&'static str> {
        let flags = [
            ("--size", !self.size.is_empty()),
            ("--variant", !self.variant.is_empty()),
            ("--mode", self.mode.is_some()),
            ("--set", !self.set.is_empty()),
            ("--key", self.key.is_some()),
            ("--iv", self.iv.is_some()),
            ("--extra", self.extra.is_some()),
            ("--input", self.input.is_some()),
            ("--manifest", self.manifest.is_some()),
            ("--rom", self.rom.is_some()),
            ("--like", self.like.is_some()),
            ("--samples", self.samples != 1),
            ("--calls", self.calls != 1),
        ];
        flags.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag))
    }

    fn messages(&self) -> Result<Vec<Message>> {
        if let Some(path) = &self.input {
            return Ok(vec![Message::from_file(path)?]);
        }
        let sizes: Vec<_> = self.size.iter().flat_map(|sizes| sizes.0.clone()).collect();
        Ok(or_unset(&sizes).map(|size| size.map_or(Message::Usual, Message::Seeded)).collect())
    }

    fn guests(&self, names: &[PathBuf]) -> Result<Vec<Guest>> {
        let is_source = |name: &PathBuf| !is_built_in(name) && Source::accepts(name);
        if self.like.is_some() && !names.iter().any(is_source) {
            return Err(Error::Usage("--like goes with a source file or folder".into()));
        }
        let guests = names.iter().map(|name| match is_source(name) {
            true => Source { like: self.like.clone(), ..Source::new([name]) }.build(),
            false => Guest::named(name, self.manifest.as_deref()),
        });
        let guests = guests.collect::<Result<Vec<_>>>()?;
        // Two builds of one source are told apart by their files.
        let distinct = guests.iter().zip(names).map(|(guest, name)| {
            let is_shared = guests.iter().filter(|it| it.name() == guest.name()).count() > 1;
            match is_shared && !is_built_in(name) {
                true => guest.renamed(&name.display().to_string()),
                false => guest.clone(),
            }
        });
        Ok(distinct.collect())
    }

    /// A benchmark for each name. An option goes to those that have it, and one at least must.
    fn bases(&self, names: &[PathBuf]) -> Result<Vec<Benchmark>> {
        let bytes = |given: &Option<Hex>| given.clone().map(|hex| hex.0);
        let base = |guest| Benchmark {
            key: bytes(&self.key),
            iv: bytes(&self.iv),
            extra: bytes(&self.extra),
            ..Benchmark::new(guest).seed(self.seed).samples(self.samples).calls(self.calls)
        };
        let manifest = self.manifest.as_deref();
        let mut bases: Vec<_> = self.guests(names)?.into_iter().map(base).collect();
        if manifest.is_some() && !bases.iter().any(|it| it.has_option(ALGORITHM_OPTION)) {
            return Err(Error::Usage("--manifest goes with a library in a PRC file".into()));
        }

        let has_message = bases.iter().any(|it| it.guest.algorithm.kind != Kind::Operation);
        if !has_message && (self.input.is_some() || !self.size.is_empty()) {
            let name = bases[0].guest.name();
            return Err(Error::Usage(format!(
                "{name} takes no message, so no --size or --input; `bench-runner list {name}` \
                 shows its options"
            )));
        }
        let mode = self.mode.iter().map(|mode| ("mode", mode));
        for (option, value) in mode.chain(self.set.iter().map(|(key, value)| (&**key, value))) {
            let is_known = bases.iter().any(|it| it.has_option(option));
            for base in bases.iter_mut().filter(|it| it.has_option(option) || !is_known) {
                *base = base.clone().set(option, value)?;
            }
        }
        Ok(bases)
    }
}
