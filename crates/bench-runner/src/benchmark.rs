//! A request for one measurement.

use std::io::Write;

use bench_guest::catalogue::{Options, Variant};
use emu_core::Engine;
use mc68ez328::{Config, Device, Hertz};

use crate::error::suggestion;
use crate::guest::ALGORITHM_OPTION;
use crate::job::Job;
use crate::measure::{Monitor, Unwatched, measure};
use crate::message::Message;
use crate::platform::{Platform, RomFile};
use crate::{Error, Guest, Hardware, Measurement, Result};

/// A guest, its input and a device: all that decides a count.
///
/// The defaults are those of `bench-runner run`: a Palm V, one call, and a key and a 2 KB message
/// drawn from seed 1.
#[derive(Clone, Debug)]
#[must_use]
pub struct Benchmark {
    pub(crate) guest: Guest,
    pub(crate) variant: Option<Variant>,
    /// Only those that were set.
    pub(crate) options: Options,
    pub(crate) key: Option<Vec<u8>>,
    pub(crate) iv: Option<Vec<u8>>,
    pub(crate) extra: Option<Vec<u8>>,
    pub(crate) message: Message,
    pub(crate) samples: u32,
    pub(crate) calls: u32,
    pub(crate) seed: u64,
    pub(crate) platform: Platform,
}

impl Benchmark {
    pub(crate) const DEFAULT_SEED: u64 = 1;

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

    /// Runs under the real Palm OS in this ROM file, which must be from the chosen device.
    pub fn rom(mut self, path: impl AsRef<std::path::Path>) -> Result<Self> {
        self.platform.rom = Some(RomFile::read(path.as_ref())?);
        Ok(self)
    }

    /// Chooses among a built-in guest's variants.
    pub fn variant(self, variant: Variant) -> Self {
        Self { variant: Some(variant), ..self }
    }

    /// Sets one of the options that `bench-runner list NAME` shows.
    pub fn set(mut self, option: &str, value: &str) -> Result<Self> {
        let (guest, specs) = (self.guest.name(), &self.guest.algorithm.options);
        let name = option_name(option);
        let spec = specs.get(&name).ok_or_else(|| {
            let names: Vec<_> = specs.keys().map(String::as_str).collect();
            let hint = suggestion(&name, names.iter().copied());
            Error::Usage(format!(
                "{guest} has no option '{name}'{hint}\nIt has {}",
                names.join(", ")
            ))
        })?;
        let value = spec.parse(value).ok_or_else(|| {
            Error::Usage(format!("{guest}'s {name} cannot be '{value}': choose {}", spec.choices()))
        })?;
        if name == ALGORITHM_OPTION {
            self.guest = self.guest.library.for_algorithm(&value.to_string()).unwrap_or(self.guest);
            // What was set for the last algorithm must hold for this one too.
            let mut earlier = std::mem::take(&mut self.options).0.into_iter();
            return earlier.try_fold(self, |it, (name, value)| it.set(&name, &value.to_string()));
        }
        self.options.0.insert(name, value);
        Ok(self)
    }

    pub(crate) fn has_option(&self, option: &str) -> bool {
        self.guest.algorithm.options.contains_key(&option_name(option))
    }

    /// Uses a seeded message of this many bytes.
    pub fn size(self, bytes: u64) -> Self {
        Self { message: Message::Seeded(bytes), ..self }
    }

    /// Uses this message.
    pub fn message(self, bytes: &[u8]) -> Self {
        Self { message: Message::Bytes(bytes.into()), ..self }
    }

    /// Uses this key or, for a public-key operation, these secret operands.
    pub fn key(self, key: &[u8]) -> Self {
        Self { key: Some(key.to_vec()), ..self }
    }

    /// Uses this IV or nonce.
    pub fn iv(self, iv: &[u8]) -> Self {
        Self { iv: Some(iv.to_vec()), ..self }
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

    /// Measures the guest and checks its output. A wrong output is an error.
    pub fn run(&self) -> Result<Measurement> {
        self.run_with(&mut Unwatched, None)
    }

    /// As [`run`](Self::run), and also returns the ciphertext, followed by any digest or tag.
    pub fn run_with_output(&self) -> Result<(Measurement, Vec<u8>)> {
        let mut output = Vec::new();
        Ok((self.run_with(&mut Unwatched, Some(&mut output))?, output))
    }

    /// The one way to a measurement, for every command.
    pub(crate) fn run_with(
        &self,
        monitor: &mut dyn Monitor,
        output: Option<&mut dyn Write>,
    ) -> Result<Measurement> {
        measure(&Job::new(self)?, monitor, output)
    }
}

fn option_name(typed: &str) -> String {
    typed.trim().to_lowercase().replace('_', "-")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arc4() -> Benchmark {
        Benchmark::new(Guest::built_in("arc4").unwrap()).size(16)
    }

    /// The command line refuses these before they get here.
    #[test]
    fn a_senseless_request_is_an_error() {
        let changed = |change: fn(&mut Hardware)| {
            let mut hardware = Hardware::default();
            change(&mut hardware);
            arc4().hardware(hardware)
        };
        for (benchmark, words) in [
            (arc4().clock(Hertz(0)), "clock"),
            (arc4().size(u64::MAX), "at most 1 GB"),
            (arc4().calls(0), "calls"),
            (changed(|it| it.ram_waits = Some(255)), "0 to 15"),
            (changed(|it| it.rom_waits = Some(16)), "0 to 15"),
            (changed(|it| it.shift_clocks = Some(0)), "4 clocks"),
            (changed(|it| it.multiply_clocks = Some(3)), "4 clocks"),
        ] {
            let message = benchmark.run().unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
        }
        assert!(arc4().max_cycles(u64::MAX).run().unwrap().verified);
    }
}
