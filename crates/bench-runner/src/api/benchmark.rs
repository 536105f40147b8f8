//! A request for one measurement.

use std::fmt;
use std::io::Write;
use std::path::Path;

use bench_guest::catalogue::Variant;
use bench_measure::device::{Hardware, RomFile};
use bench_measure::request::Message;
use bench_measure::results::Measurement;
use bench_measure::run::NoMonitor;
use bench_replay::with_published_figure;
use emu_core::Engine;
use mc68ez328::{Device, Hertz};

use super::error::{Result, released};
use super::guest::Guest;

/// A guest, its input and a device: all that decides a count.
///
/// The defaults are those of `bench-runner run`: a Palm V, one call, and a key and a 2 KB message
/// drawn from seed 1.
#[derive(Clone)]
#[must_use]
pub struct Benchmark(bench_measure::request::Benchmark);

impl Benchmark {
    /// A benchmark of `guest` with every default.
    pub fn new(guest: Guest) -> Self {
        Self(bench_measure::request::Benchmark::new(guest.0))
    }

    /// Chooses the device, at its own clock.
    pub fn device(self, device: Device) -> Self {
        Self(self.0.device(device))
    }

    /// Changes the clock of the device chosen so far.
    pub fn clock(self, clock: Hertz) -> Self {
        Self(self.0.clock(clock))
    }

    /// Changes the hardware, and has the result compared with the real device.
    pub fn hardware(self, hardware: Hardware) -> Self {
        Self(self.0.hardware(hardware))
    }

    /// Chooses how the host executes the guest. It changes no count.
    pub fn engine(self, engine: Engine) -> Self {
        Self(self.0.engine(engine))
    }

    /// Runs under the real Palm OS in this ROM file, which must be from the chosen device.
    pub fn rom(self, path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self(self.0.rom(RomFile::read(path.as_ref()).map_err(released)?)))
    }

    /// Chooses among a built-in guest's variants.
    pub fn variant(self, variant: Variant) -> Self {
        Self(self.0.variant(variant))
    }

    /// Sets one of the options that `bench-runner list NAME` shows.
    pub fn set(self, option: &str, value: &str) -> Result<Self> {
        self.0.set(option, value).map(Self).map_err(released)
    }

    /// Uses a seeded message of this many bytes.
    pub fn size(self, bytes: u64) -> Self {
        Self(self.0.size(bytes))
    }

    /// Uses this message.
    pub fn message(mut self, bytes: &[u8]) -> Self {
        self.0.message = Message::Bytes(bytes.into());
        self
    }

    /// Uses this key or, for a public-key operation, these secret operands.
    pub fn key(mut self, key: &[u8]) -> Self {
        self.0.key = Some(key.to_vec());
        self
    }

    /// Uses this IV or nonce.
    pub fn iv(mut self, iv: &[u8]) -> Self {
        self.0.iv = Some(iv.to_vec());
        self
    }

    /// Draws whatever input is not given from this seed.
    pub fn seed(self, seed: u64) -> Self {
        Self(self.0.seed(seed))
    }

    /// Takes this many samples, one after another in emulated time, and reports their mean.
    pub fn samples(self, samples: u32) -> Self {
        Self(self.0.samples(samples))
    }

    /// Makes this many calls, each with its own set-up, in each sample.
    pub fn calls(self, calls: u32) -> Self {
        Self(self.0.calls(calls))
    }

    /// Gives up after this many cycles in all.
    pub fn max_cycles(self, cycles: u64) -> Self {
        Self(self.0.max_cycles(cycles))
    }

    /// Measures the guest and checks its output. A wrong output is an error.
    pub fn run(&self) -> Result<Measurement> {
        self.measure(None)
    }

    /// As [`run`](Self::run), and also returns the ciphertext, followed by any digest or tag.
    pub fn run_with_output(&self) -> Result<(Measurement, Vec<u8>)> {
        let mut output = Vec::new();
        Ok((self.measure(Some(&mut output))?, output))
    }

    fn measure(&self, output: Option<&mut dyn Write>) -> Result<Measurement> {
        self.0.run_with(&mut NoMonitor, output).map(with_published_figure).map_err(released)
    }
}

impl fmt::Debug for Benchmark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
