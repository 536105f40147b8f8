//! A request for one measurement.

use std::collections::BTreeMap;

use bench_guest::catalogue::{OPERATION_OPTION, Options, Value, Variant};
use bench_io::text::suggestion;
use bench_oracle::folder::SEED_BYTES;
use emu_core::Engine;
use mc68ez328::{Config, Device, Hertz};

use super::message::Message;
use crate::device::{Hardware, Platform, RomFile};
use crate::error::{RequestError, Result};
use crate::guest::{ALGORITHM_OPTION, Guest};

/// A guest, its input and a device: all that decides a count.
#[derive(Clone, Debug)]
#[must_use]
pub struct Benchmark {
    pub guest: Guest,
    pub variant: Option<Variant>,
    /// Only those that were set.
    pub options: Options,
    pub key: Option<Vec<u8>>,
    pub iv: Option<Vec<u8>>,
    pub extra: Option<Vec<u8>>,
    pub message: Message,
    pub samples: u32,
    pub calls: u32,
    pub seed: u64,
    /// What [`vary_secret`](Self::vary_secret) has drawn.
    pub other_secret: Option<[u8; SEED_BYTES]>,
    pub platform: Platform,
}

impl Benchmark {
    /// What inputs are drawn from unless a seed is given.
    pub const DEFAULT_SEED: u64 = 1;

    /// A benchmark of `guest` with every default.
    pub fn new(guest: Guest) -> Self {
        Self {
            guest,
            variant: None,
            options: Options::default(),
            key: None,
            iv: None,
            extra: None,
            message: Message::Usual,
            samples: 1,
            calls: 1,
            seed: Self::DEFAULT_SEED,
            other_secret: None,
            platform: Platform::default(),
        }
    }

    /// Chooses the device, at its own clock.
    pub fn device(mut self, device: Device) -> Self {
        self.platform.settings.machine = Config::new(device);
        match self.platform.what_if {
            Some(hardware) => self.hardware(hardware),
            None => self,
        }
    }

    /// Changes the clock of the device chosen so far.
    pub fn clock(mut self, clock: Hertz) -> Self {
        self.platform.settings.machine.clock = clock;
        self
    }

    /// Changes the hardware, and has the result compared with the real device.
    pub fn hardware(self, hardware: Hardware) -> Self {
        Self { platform: self.platform.with_hardware(hardware), ..self }
    }

    /// Chooses how the host executes the guest. It changes no count.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.platform.settings.engine = engine;
        self
    }

    /// Runs under the real Palm OS in this ROM, which must be from the chosen device.
    pub fn rom(mut self, rom: RomFile) -> Self {
        self.platform.rom = Some(rom);
        self
    }

    /// Chooses among a built-in guest's variants.
    pub fn variant(self, variant: Variant) -> Self {
        Self { variant: Some(variant), ..self }
    }

    /// Sets one of the options that `bench-runner list NAME` shows.
    pub fn set(mut self, option: &str, value: &str) -> Result<Self> {
        let (guest, specs) = (self.guest.name(), &self.guest.algorithm.options);
        let name = self.option_name(option);
        if self.has_sole_operation(&name, value) {
            return Ok(self);
        }
        let spec = specs.get(&name).ok_or_else(|| RequestError::UnknownOption {
            guest: guest.to_owned(),
            option: name.clone(),
            hint: suggestion(&name, specs.keys().map(String::as_str)),
            known: specs.keys().cloned().collect(),
        })?;
        let value = spec.parse(value).ok_or_else(|| RequestError::BadOptionValue {
            guest: guest.to_owned(),
            option: name.clone(),
            value: value.to_owned(),
            choices: spec.choices(),
        })?;
        if name == ALGORITHM_OPTION {
            self.guest = self.guest.for_algorithm(&value.to_string()).unwrap_or(self.guest);
            // What was set for the last algorithm must hold for this one too.
            let mut earlier = std::mem::take(&mut self.options).0.into_iter();
            return earlier.try_fold(self, |benchmark, (name, value)| {
                benchmark.set(&name, &value.to_string())
            });
        }
        self.options.0.insert(name, value);
        Ok(self)
    }

    /// Sets each option in turn, and says which values a later one has overridden.
    pub fn set_all<'a>(
        mut self,
        options: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<(Self, Vec<String>)> {
        let (mut given, mut overridden) = (BTreeMap::new(), Vec::new());
        for (option, value) in options {
            self = self.set(option, value)?;
            let name = self.option_name(option);
            let now = self.options.0.get(&name).map_or(self.guest.name().into(), Value::to_string);
            if let Some(old) = given.insert(name.clone(), now.clone()).filter(|old| *old != now) {
                overridden.push(format!("{name} is given as both {old} and {now}; {now} is taken"));
            }
        }
        Ok((self, overridden))
    }

    /// Whether it was given an IV, in the one mode that has none.
    pub fn ignores_iv(&self) -> bool {
        let options = self.guest.algorithm.default_options().with(&self.options);
        self.iv.is_some() && options.word("mode") == "ecb"
    }

    /// Whether [`set`](Self::set) knows this option.
    pub fn has_option(&self, option: &str) -> bool {
        self.guest.algorithm.options.contains_key(&self.option_name(option))
    }

    /// Uses a seeded message of this many bytes.
    pub fn size(self, bytes: u64) -> Self {
        Self { message: Message::Seeded(bytes), ..self }
    }

    /// Draws whatever input is not given from this seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Takes this many samples, one after another in emulated time, and reports their mean.
    pub fn samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// Makes this many calls, each with its own set-up, in each sample.
    pub fn calls(self, calls: u32) -> Self {
        Self { calls, ..self }
    }

    /// Gives up after this many cycles in all.
    pub fn max_cycles(mut self, cycles: u64) -> Self {
        self.platform.max_cycles = Some(cycles);
        self
    }

    /// The operations of a folder's cipher are its directions.
    fn option_name(&self, typed: &str) -> String {
        let (name, algorithm) =
            (typed.trim().to_lowercase().replace('_', "-"), &self.guest.algorithm);
        let is_direction = algorithm.folder.is_some() && algorithm.kind.is_cipher();
        if name == OPERATION_OPTION && is_direction { "direction".into() } else { name }
    }

    /// Whether this names the only operation that a folder has, for which there is no option.
    fn has_sole_operation(&self, option: &str, value: &str) -> bool {
        let operations = self.guest.algorithm.folder.as_ref().map(|it| it.interface.operations());
        option == OPERATION_OPTION && operations == Some(&[value.trim()])
    }
}
