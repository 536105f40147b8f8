//! The arguments that name benchmarks, and shape their runs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bench_guest::catalogue::Variant;
use bench_io::text::warn;
use bench_measure::compile::Source;
use bench_measure::device::{Platform, RomFile};
use bench_measure::guest::{ALGORITHM_OPTION, Guest, find_algorithm};
use bench_measure::request::values::{self, Hex, Sizes};
use bench_measure::request::{Benchmark, Job, Message, or_unset};
use bench_measure::results::{ResultName, platform_label};
use bench_measure::run::{Invocation, Workload};
use clap::{Args, ValueEnum};

use super::combinations::{check_combinations, only};
use super::gate::{self, Take};
use super::platform::PlatformArgs;
use crate::cli::error::{Result, UsageError};

/// A name in the catalogue hides a file.
pub(super) fn is_built_in(name: &Path) -> bool {
    find_algorithm(&name.to_string_lossy()).is_ok()
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum VariantName {
    Paper,
    Tuned,
    ConstantTime,
}

impl From<VariantName> for Variant {
    fn from(name: VariantName) -> Self {
        match name {
            VariantName::Paper => Self::Paper,
            VariantName::Tuned => Self::Tuned,
            VariantName::ConstantTime => Self::ConstantTime,
        }
    }
}

/// What `run` measures, and every command that looks into a run.
#[derive(Args, Debug)]
pub(crate) struct BenchmarkArgs {
    /// Names from `bench-runner list`, sources or files from `build`, PRC libraries, or entries of --gate
    #[arg(required = true, value_name = "NAME|FILE")]
    pub(crate) names: Vec<PathBuf>,

    /// Take the names from this gate file; further flags override an entry's keys
    #[arg(long, value_name = "FILE", conflicts_with_all = ["manifest", "like", "check_on_host"])]
    pub(crate) gate: Option<PathBuf>,

    /// How to call a library in a PRC file [default: chosen by the file's hash]
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,

    /// For a source: the built-in algorithm that it computes, and is checked against
    #[arg(long, value_name = "NAME")]
    like: Option<String>,

    /// For a source: also compile it for the host, which must give the same output
    #[arg(long)]
    check_on_host: bool,

    /// The message's length, or a sweep such as 16..4KB; a KB is 1,024 bytes [default: 2KB]
    #[arg(long, value_delimiter = ',', value_parser = values::sizes, conflicts_with = "input")]
    size: Vec<Sizes>,

    /// The paper's structure, our fastest code, or our fastest whose time depends on no secret
    /// [default: paper, where there is one]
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

    /// What the inputs are drawn from [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Report the mean of the samples within three deviations of the median
    #[arg(long, value_name = "N", default_value_t = 1)]
    samples: u32,

    /// The calls in each sample, each with its own key set-up [default: 1]
    #[arg(long, value_name = "N")]
    calls: Option<u32>,

    #[command(flatten)]
    pub(crate) platform: PlatformArgs,

    /// Run under the real Palm OS in this ROM, from the same device
    #[arg(long, value_name = "FILE", help_heading = "Device")]
    pub(super) rom: Option<PathBuf>,
}

/// What entries of a gate stand for.
pub(crate) struct Entries {
    pub(crate) benchmarks: Vec<Benchmark>,
    pub(crate) programs: Vec<Invocation>,
}

impl BenchmarkArgs {
    /// Every combination, by name, then variant, then device and clock, then size.
    pub(crate) fn benchmarks_of(&self, names: &[PathBuf]) -> Result<Vec<Benchmark>> {
        gate::note_entries_passed_over(names);
        // Flags are checked before anything is compiled.
        let (platforms, messages) = (self.platform.platforms()?.len(), self.messages()?);
        check_combinations([names.len(), self.variant.len(), platforms, messages.len()])?;
        self.vary(self.guests(names)?.into_iter().map(Benchmark::new).collect(), &messages)
    }

    /// What the names stand for in the gate file, if one was given, as the other flags change it.
    pub(crate) fn entries(&self, names: &[PathBuf], take: Take) -> Result<Option<Entries>> {
        let Some(path) = &self.gate else { return Ok(None) };
        let (mut bases, mut programs, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
        let rom = self.rom()?;
        for case in gate::cases(path, names, take)? {
            let invocation = match case.workload(None) {
                Workload::Benchmark(benchmark) => {
                    bases.push(*benchmark);
                    continue;
                }
                Workload::Program(invocation) => invocation,
            };
            if let Some(flag) = self.flag_foreign_to_programs() {
                return Err(
                    UsageError::FlagForProgram { program: case.label().into(), flag }.into()
                );
            }
            for platform in self.platforms_from(&invocation.platform, &rom)? {
                if seen.insert(format!("{} {}", case.label(), platform_label(&platform))) {
                    let mut invocation = Invocation::clone(&invocation);
                    invocation.platform = platform;
                    programs.push(invocation);
                }
            }
        }
        // A flag that overrides a device or a size makes several of an entry's results the same.
        let mut benchmarks = Vec::new();
        let varied = if bases.is_empty() { bases } else { self.vary(bases, &self.messages()?)? };
        for benchmark in varied {
            if seen.insert(ResultName::of_job(&Job::new(&benchmark)?).full()) {
                benchmarks.push(benchmark);
            }
        }
        Ok(Some(Entries { benchmarks, programs }))
    }

    /// For a command that takes one benchmark at a time. `what` begins the complaint.
    pub(crate) fn single(&self, what: &'static str) -> Result<Benchmark> {
        match self.entries(&self.names, Take::First)? {
            Some(entries) if entries.programs.is_empty() => only(entries.benchmarks, what),
            Some(_) => Err(UsageError::ProgramEntry(what).into()),
            None => only(self.benchmarks_of(&self.names)?, what),
        }
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed.unwrap_or(Benchmark::DEFAULT_SEED)
    }

    /// Each of `bases` with every combination of the values that flags give.
    fn vary(&self, bases: Vec<Benchmark>, messages: &[Message]) -> Result<Vec<Benchmark>> {
        let (rom, count, mut all) = (self.rom()?, bases.len(), Vec::new());
        for base in self.with_inputs(bases)? {
            let platforms = self.platforms_from(&base.platform, &rom)?;
            check_combinations([count, self.variant.len(), platforms.len(), messages.len()])?;
            let messages = if base.takes_message() { messages } else { &[] };
            for variant in or_unset(&self.variant) {
                let variant = variant.map(Variant::from).or(base.variant);
                for platform in &platforms {
                    let own = messages.is_empty().then_some(&base.message);
                    all.extend(messages.iter().chain(own).cloned().map(|message| Benchmark {
                        variant,
                        message,
                        platform: platform.clone(),
                        ..base.clone()
                    }));
                }
            }
        }
        Ok(all)
    }

    fn rom(&self) -> Result<Option<RomFile>> {
        Ok(self.rom.as_deref().map(RomFile::read).transpose()?)
    }

    fn platforms_from(&self, base: &Platform, rom: &Option<RomFile>) -> Result<Vec<Platform>> {
        self.platform
            .platforms_from(&Platform { rom: rom.clone().or(base.rom.clone()), ..base.clone() })
    }

    /// The files that it reads.
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let named = self.names.iter().filter(|name| !is_built_in(name));
        named
            .chain(&self.gate)
            .chain(&self.manifest)
            .chain(&self.input)
            .chain(&self.rom)
            .chain(&self.platform.install)
    }

    /// The first flag that was given, other than the device's.
    pub(crate) fn benchmark_flag(&self) -> Option<&'static str> {
        self.flag_foreign_to_programs().or(self.rom.as_ref().map(|_| "--rom"))
    }

    /// The first flag that was given and means nothing to a program.
    pub(super) fn flag_foreign_to_programs(&self) -> Option<&'static str> {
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
            ("--like", self.like.is_some()),
            ("--check-on-host", self.check_on_host),
            ("--samples", self.samples != 1),
            ("--calls", self.calls.is_some_and(|calls| calls != 1)),
        ];
        flags.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag))
    }

    /// None, if no flag gives any.
    fn messages(&self) -> Result<Vec<Message>> {
        if let Some(path) = &self.input {
            return Ok(vec![Message::from_file(path)?]);
        }
        Ok(self.size.iter().flat_map(|sizes| sizes.0.clone()).map(Message::Seeded).collect())
    }

    fn guests(&self, names: &[PathBuf]) -> Result<Vec<Guest>> {
        let is_source = |name: &PathBuf| !is_built_in(name) && Source::accepts(name);
        if self.like.is_some() && !names.iter().any(is_source) {
            return Err(UsageError::LikeWithoutSource.into());
        }
        let guests = names.iter().map(|name| match is_source(name) {
            true => Source {
                like: self.like.clone(),
                check_on_host: self.check_on_host,
                max_cycles: self.platform.max_cycles,
                ..Source::new([name])
            }
            .build(),
            false => Guest::named(name, self.manifest.as_deref()),
        });
        let guests = guests.collect::<Result<Vec<_>, _>>()?;
        let is_unchecked = |guest: &&Guest| guest.oracle.is_none() && guest.on_host.is_none();
        if let Some(guest) = guests.iter().find(is_unchecked).filter(|_| self.check_on_host) {
            return Err(UsageError::HostCheckWithoutSource(guest.name().to_owned()).into());
        }
        // Two builds of one source are told apart by their files.
        let distinct = guests.iter().zip(names).map(|(guest, name)| {
            let is_shared = guests.iter().filter(|other| other.name() == guest.name()).count() > 1;
            match is_shared && !is_built_in(name) {
                true => guest.renamed(&name.display().to_string()),
                false => guest.clone(),
            }
        });
        Ok(distinct.collect())
    }

    /// Gives them the inputs and options. An option goes to those that have it, and one at least must.
    fn with_inputs(&self, bases: Vec<Benchmark>) -> Result<Vec<Benchmark>> {
        let bytes = |given: &Option<Hex>| given.clone().map(|hex| hex.0);
        let complete = |base: Benchmark| Benchmark {
            key: bytes(&self.key),
            iv: bytes(&self.iv),
            extra: bytes(&self.extra),
            seed: self.seed.unwrap_or(base.seed),
            calls: self.calls.unwrap_or(base.calls),
            ..base.samples(self.samples)
        };
        let manifest = self.manifest.as_deref();
        let bases: Vec<_> = bases.into_iter().map(complete).collect();
        if manifest.is_some() && !bases.iter().any(|base| base.has_option(ALGORITHM_OPTION)) {
            return Err(UsageError::ManifestWithoutLibrary.into());
        }

        let has_message = bases.iter().any(Benchmark::takes_message);
        if !has_message && (self.input.is_some() || !self.size.is_empty()) {
            return Err(UsageError::MessageForOperation(bases[0].guest.name().to_owned()).into());
        }
        let mode = self.mode.iter().map(|mode| ("mode", &**mode));
        let options: Vec<_> =
            mode.chain(self.set.iter().map(|(key, value)| (&**key, &**value))).collect();
        let is_known = |option| bases.iter().any(|base| base.has_option(option));
        let with_options = |base: &Benchmark| {
            let own =
                options.iter().filter(|(option, _)| base.has_option(option) || !is_known(option));
            let (benchmark, overridden) = base.clone().set_all(own.copied())?;
            overridden.iter().for_each(|words| warn(words));
            if benchmark.ignores_iv() {
                warn("--iv has no effect in ECB; --mode chooses another mode");
            }
            Ok(benchmark)
        };
        bases.iter().map(with_options).collect()
    }
}
