//! One seeded case, and what every fuzzer draws from it.

use std::fs;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;

use bench_measure::guest::Guest;
use bench_measure::request::Benchmark;
use emu_core::Engine;
use fastrand::Rng;
use mc68ez328::{Device, Machine};
use tempfile::TempDir;

/// Enough for a launch, which takes half a million, and a little work.
pub(crate) const CYCLES: u64 = 1_500_000;

/// Panics on finding a fault. Returns whether the input got all the way through.
pub(crate) type Fuzzer = fn(&mut Case) -> bool;

pub(crate) struct Case {
    pub(crate) random: Rng,
    pub(crate) folder: TempDir,
}

impl Case {
    pub(crate) fn new() -> Self {
        Self { random: Rng::with_seed(0), folder: TempDir::new().unwrap() }
    }

    pub(crate) fn run(&mut self, fuzzer: Fuzzer, seed: u64) -> Result<bool, Panic> {
        self.random = Rng::with_seed(seed);
        panic::catch_unwind(AssertUnwindSafe(|| fuzzer(self))).map_err(|cause| {
            let literal = cause.downcast_ref::<&str>().map(ToString::to_string);
            Panic { message: literal.or(cause.downcast_ref().cloned()).unwrap_or_default() }
        })
    }

    pub(crate) fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::write(&path, contents).unwrap();
        path
    }

    pub(crate) fn device(&mut self) -> Device {
        pick(&mut self.random, Device::ALL)
    }

    /// Mostly the interpreter, since JIT compilation takes far longer than a short run.
    pub(crate) fn engine(&mut self) -> Engine {
        engines()[usize::from(self.random.u8(..16) == 0)]
    }

    /// A run short enough to make thousands of.
    pub(crate) fn benchmark(&mut self, guest: Guest) -> Benchmark {
        let benchmark = Benchmark::new(guest).device(self.device()).engine(self.engine());
        benchmark.size(pick(&mut self.random, &[0, 16, 48])).max_cycles(CYCLES)
    }
}

pub(crate) fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())].clone()
}

/// Without the JIT, the interpreter twice: that still shows a run to be repeatable.
pub(crate) fn engines() -> [Engine; 2] {
    let translator = Some(Engine::Translator).filter(|engine| engine.is_available());
    [Engine::Interpreter, translator.unwrap_or(Engine::Interpreter)]
}

/// For the machine on the second of [`engines`].
#[cfg(feature = "translator")]
pub(crate) fn used_its_engine(machine: &Machine) -> bool {
    !Engine::Translator.is_available() || machine.cpu().translated_instructions() > 0
}

#[cfg(not(feature = "translator"))]
pub(crate) fn used_its_engine(_: &Machine) -> bool {
    true
}

/// What a case panicked with.
#[derive(Debug, PartialEq)]
pub(crate) struct Panic {
    pub(crate) message: String,
}
