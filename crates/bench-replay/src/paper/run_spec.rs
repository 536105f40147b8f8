//! The run behind a cell, as typed data that can print the command line that repeats it.

use std::fmt;
use std::path::Path;

use bench_guest::catalogue::{Options, Value, Variant};
use bench_io::formats::toml_file::Scalar;
use bench_io::text::number::size;
use bench_measure::device::{Hardware, Platform};
use bench_measure::guest::{ALGORITHM_OPTION, Guest};
use bench_measure::request::{Benchmark, Message, values};
use mc68ez328::{Config, Device, Hertz};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::unit::Phase;
use crate::error::Result;

/// A run, or some of its settings. The fields are named after the flags of `bench-runner run`, and
/// one that is left out has that flag's default.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct RunSpec {
    /// A name in the catalogue, or that of an author's library file.
    pub(crate) name: Option<String>,
    /// Presets of the paper, which come before the other fields. A finished run has none left.
    #[serde(rename = "with")]
    pub(super) presets: Vec<String>,
    auto_off: Option<u16>,
    calls: Option<u32>,
    /// In hertz.
    clock: Option<u32>,
    #[serde(deserialize_with = "device")]
    device: Option<Device>,
    mode: Option<String>,
    samples: Option<u32>,
    seed: Option<u64>,
    shift_clocks: Option<u8>,
    since_input: Option<u32>,
    #[serde(deserialize_with = "bytes")]
    size: Option<u64>,
    variant: Option<Variant>,
    #[serde(rename = "set")]
    pub(crate) options: Options,
    /// To count this phase's cycles by instruction type, in place of a timing.
    #[serde(skip)]
    pub(crate) profile: Option<Phase>,
}

fn device<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Device>, D::Error> {
    String::deserialize(from)?.parse().map(Some).map_err(D::Error::custom)
}

/// `512`, or `"2KB"`.
fn bytes<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u64>, D::Error> {
    values::size(&Scalar::deserialize(from)?.0).map(Some).map_err(D::Error::custom)
}

impl RunSpec {
    /// This run, with every field that `changes` sets taken from there.
    pub(super) fn overlaid(&self, changes: &Self) -> Self {
        Self {
            name: changes.name.clone().or_else(|| self.name.clone()),
            presets: Vec::new(),
            auto_off: changes.auto_off.or(self.auto_off),
            calls: changes.calls.or(self.calls),
            clock: changes.clock.or(self.clock),
            device: changes.device.or(self.device),
            mode: changes.mode.clone().or_else(|| self.mode.clone()),
            samples: changes.samples.or(self.samples),
            seed: changes.seed.or(self.seed),
            shift_clocks: changes.shift_clocks.or(self.shift_clocks),
            since_input: changes.since_input.or(self.since_input),
            size: changes.size.or(self.size),
            variant: changes.variant.or(self.variant),
            options: self.options.clone().with(&changes.options),
            profile: self.profile,
        }
    }

    pub(crate) fn with_option(&self, option: &str, value: Value) -> Self {
        let mut run = self.clone();
        run.options.0.insert(option.to_owned(), value);
        run
    }

    pub(crate) fn with_seed(&self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self.clone() }
    }

    pub(crate) fn on_device(self, device: Device) -> Self {
        Self { device: Some(device), ..self }
    }

    /// The same work, done by the library in `file`.
    pub(crate) fn in_library(&self, file: &str) -> Self {
        let algorithm = Value::Word(self.name().to_owned());
        Self { name: Some(file.to_owned()), ..self.with_option(ALGORITHM_OPTION, algorithm) }
    }

    pub(crate) fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }

    /// The run as a benchmark. `library` is the file that its name stands for, if any.
    pub(crate) fn benchmark(&self, library: Option<&Path>) -> Result<Benchmark> {
        let guest = library.map_or_else(|| Guest::built_in(self.name()), Guest::from_file)?;
        let usual = Benchmark::new(guest);
        let mut benchmark = Benchmark {
            variant: self.variant,
            message: self.size.map_or(Message::Usual, Message::Seeded),
            samples: self.samples.unwrap_or(usual.samples),
            calls: self.calls.unwrap_or(usual.calls),
            seed: self.seed.unwrap_or(usual.seed),
            platform: self.platform(),
            ..usual
        };
        if let Some(mode) = &self.mode {
            benchmark = benchmark.set("mode", mode)?;
        }
        for (option, value) in &self.options.0 {
            benchmark = benchmark.set(option, &value.to_string())?;
        }
        Ok(benchmark)
    }

    fn platform(&self) -> Platform {
        let mut machine = Config::new(self.device.unwrap_or_default());
        machine.clock = self.clock.map_or(machine.clock, Hertz);
        let mut hardware = Hardware::default();
        hardware.shift_clocks = self.shift_clocks;
        let mut platform = Platform::new(machine).with_hardware(hardware);
        platform.settings.auto_off_seconds = self.auto_off.unwrap_or(0);
        platform.settings.seconds_since_input = self.since_input.unwrap_or(0);
        platform
    }
}

/// The command line, with its flags in alphabetical order and then its options.
impl fmt::Display for RunSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let command = if self.profile.is_some() { "profile" } else { "run" };
        write!(f, "bench-runner {command} {}", self.name())?;
        write_flag(f, "auto-off", self.auto_off)?;
        write_flag(f, "calls", self.calls)?;
        write_flag(f, "clock", self.clock)?;
        write_flag(f, "device", self.device)?;
        write_flag(f, "mode", self.mode.as_ref())?;
        write_flag(f, "samples", self.samples)?;
        write_flag(f, "seed", self.seed)?;
        write_flag(f, "shift-clocks", self.shift_clocks)?;
        write_flag(f, "since-input", self.since_input)?;
        write_flag(f, "size", self.size.map(size_argument))?;
        write_flag(f, "variant", self.variant)?;
        for (option, value) in &self.options.0 {
            write!(f, " --set {option}={value}")?;
        }
        f.write_str(match self.profile {
            None => "",
            Some(Phase::Whole) => " --by type",
            Some(Phase::Setup) => " --by type --phase setup",
            Some(Phase::Bulk) => " --by type --phase bulk",
        })
    }
}

fn write_flag(
    f: &mut fmt::Formatter<'_>,
    flag: &str,
    value: Option<impl fmt::Display>,
) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(f, " --{flag} {value}"))
}

/// `2KB` where that is exact, or else the number of bytes.
fn size_argument(bytes: u64) -> String {
    size(bytes).trim_end_matches(" B").replace([' ', ','], "")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spec(text: &str) -> RunSpec {
        toml::from_str(text).unwrap()
    }

    #[test]
    fn later_settings_win_and_their_order_is_forgotten() {
        let base = spec("calls = 32\nset.rounds = 8\nname = 'rc5'\nset.key-bytes = 5\nsize = 2048");
        let run = base.overlaid(&spec("set.rounds = 12\ncalls = 2"));
        assert_eq!(
            run.to_string(),
            "bench-runner run rc5 --calls 2 --size 2KB --set key-bytes=5 --set rounds=12"
        );
        let benchmark = run.benchmark(None).unwrap();
        assert_eq!((benchmark.calls, benchmark.options.number("rounds")), (2, 12));
    }

    #[test]
    fn a_misspelt_field_or_value_is_refused() {
        for text in ["cals = 2", "calls = 'two'", "device = 'palm-x'", "size = '2 kk'"] {
            assert!(toml::from_str::<RunSpec>(text).is_err(), "{text}");
        }
    }
}
