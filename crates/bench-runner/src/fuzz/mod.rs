//! Seeded fuzzers for every reader and for the machine. A seed alone decides a case.
//!
//! The default tests run the first few seeds of each. `docs/limits.md` says how to run more.

mod binaries;
mod machine;
mod mutate;
mod remote;
mod requests;
mod system_calls;
mod texts;

use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, thread};

use cpu_time::ProcessTime;
use fastrand::Rng;
use mc68ez328::{Device, Machine};
use tempfile::TempDir;

use crate::{Benchmark, Engine, Guest};

/// The CPU time after which a case counts as hung.
const PATIENCE: Duration = Duration::from_secs(30);
const REPORT_INTERVAL: Duration = Duration::from_secs(30);

/// Enough for a launch, which takes half a million, and a little work.
const CYCLES: u64 = 1_500_000;

/// Panics on finding a fault. Returns whether the input got all the way through.
type Fuzzer = fn(&mut Case) -> bool;

/// Each fuzzer, with its number of cases in the default tests.
macro_rules! fuzzers {
    ($($module:ident::$name:ident: $cases:expr,)*) => {
        const FUZZERS: &[(&str, Fuzzer)] = &[$((stringify!($name), $module::$name)),*];
        $(
            #[test]
            fn $name() {
                first_cases($module::$name, $cases);
            }
        )*
    };
}

fuzzers! {
    binaries::elf: 80,
    binaries::databases: 200,
    binaries::globals: 200,
    binaries::rom: 200,
    texts::manifests: 200,
    texts::gates: 300,
    texts::baselines: 100,
    texts::results: 100,
    texts::answers: 200,
    texts::shards: 60,
    requests::values: 2000,
    requests::options: 60,
    requests::steps: 100,
    remote::gdb: 30,
    machine::code: 60,
    system_calls::traps: 20,
}

struct Case {
    random: Rng,
    folder: TempDir,
}

impl Case {
    fn new() -> Self {
        Self { random: Rng::with_seed(0), folder: TempDir::new().unwrap() }
    }

    /// An error is the message of a panic.
    fn run(&mut self, fuzzer: Fuzzer, seed: u64) -> Result<bool, String> {
        self.random = Rng::with_seed(seed);
        panic::catch_unwind(AssertUnwindSafe(|| fuzzer(self))).map_err(|cause| {
            let literal = cause.downcast_ref::<&str>().map(ToString::to_string);
            literal.or(cause.downcast_ref().cloned()).unwrap_or_default()
        })
    }

    fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::write(&path, contents).unwrap();
        path
    }

    fn device(&mut self) -> Device {
        pick(&mut self.random, Device::ALL)
    }

    /// Mostly the interpreter, since translating takes far longer than a short run.
    fn engine(&mut self) -> Engine {
        engines()[usize::from(self.random.u8(..16) == 0)]
    }

    /// A run short enough to make thousands of.
    fn benchmark(&mut self, guest: Guest) -> Benchmark {
        let benchmark = Benchmark::new(guest).device(self.device()).engine(self.engine());
        benchmark.size(pick(&mut self.random, &[0, 16, 48])).max_cycles(CYCLES)
    }
}

fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())].clone()
}

/// Without a translator, the interpreter twice: that still shows a run to be repeatable.
fn engines() -> [Engine; 2] {
    let translator = Some(Engine::Translator).filter(|engine| engine.is_available());
    [Engine::Interpreter, translator.unwrap_or(Engine::Interpreter)]
}

/// For the machine on the second of [`engines`].
#[cfg(feature = "translator")]
fn used_its_engine(machine: &Machine) -> bool {
    !Engine::Translator.is_available() || machine.cpu().translated_instructions() > 0
}

#[cfg(not(feature = "translator"))]
fn used_its_engine(_: &Machine) -> bool {
    true
}

fn first_cases(fuzzer: Fuzzer, cases: u64) {
    let mut case = Case::new();
    let run = |&seed: &u64| case.run(fuzzer, seed).unwrap_or_else(|_| panic!("at seed {seed}"));
    let through = (0..cases).filter(run).count() as u64;
    // Input that is always refused, or never, tests little.
    assert!((cases / 30 + 1..cases).contains(&through), "{through} of {cases} got through");
}

#[test]
#[ignore = "runs for FUZZ_SECONDS"]
fn campaign() {
    let number = |name| env::var(name).ok().map(|text| text.parse::<u64>().expect(name));
    let time = Duration::from_secs(number("FUZZ_SECONDS").expect("set FUZZ_SECONDS"));
    let all: Vec<_> = FUZZERS.iter().map(|&(name, _)| name).collect();
    let mut faults = Vec::new();
    for name in env::var("FUZZ").unwrap_or(all.join(",")).split(',') {
        let found = FUZZERS.iter().find(|(known, _)| *known == name);
        let &(name, fuzzer) = found.unwrap_or_else(|| panic!("FUZZ takes any of {all:?}"));
        faults.extend(run_for(time, name, fuzzer, number("FUZZ_SEED").unwrap_or(0)));
    }
    assert!(faults.is_empty(), "to repeat a fault, set FUZZ_SECONDS=0 and:\n{}", faults.join("\n"));
}

/// Runs cases for this much CPU time, and at least one. Returns the first fault of each kind.
fn run_for(time: Duration, name: &str, fuzzer: Fuzzer, first_seed: u64) -> Vec<String> {
    let (sender, outcomes) = mpsc::sync_channel(0);
    let start = ProcessTime::now();
    let worker = thread::spawn(move || {
        let mut case = Case::new();
        for seed in first_seed.. {
            if sender.send(case.run(fuzzer, seed)).is_err() || start.elapsed() >= time {
                break;
            }
        }
    });

    let (mut cases, mut through, mut faults, mut kinds) = (0, 0, Vec::new(), BTreeSet::new());
    let (mut last_case, mut last_report) = (start, start);
    loop {
        let place = format!("FUZZ={name} FUZZ_SEED={}", first_seed + cases);
        let outcome = match outcomes.recv_timeout(Duration::from_secs(1)) {
            Ok(outcome) => Some(outcome),
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => {
                assert!(last_case.elapsed() < PATIENCE, "{place} hangs");
                continue;
            }
        };
        (cases, last_case) = (cases + u64::from(outcome.is_some()), ProcessTime::now());
        through += u64::from(outcome == Some(Ok(true)));
        if let Some(Err(message)) = &outcome {
            let headline = message.lines().next().unwrap_or_default();
            println!("{place} panics");
            if kinds.insert(headline.replace(|c: char| c.is_ascii_digit(), "")) {
                faults.push(format!("{place}  # {headline}"));
            }
        }
        if outcome.is_none() || last_report.elapsed() >= REPORT_INTERVAL {
            let seconds = start.elapsed().as_secs();
            println!(
                "{name}: {cases} cases from seed {first_seed} in {seconds} s of CPU time, {through} got through"
            );
            last_report = last_case;
        }
        if outcome.is_none() {
            worker.join().unwrap();
            return faults;
        }
    }
}

#[test]
fn a_campaign_names_the_seed_of_a_fault() {
    let faults = run_for(Duration::ZERO, "broken", |_| panic!("index 3"), 7);
    assert_eq!(faults, ["FUZZ=broken FUZZ_SEED=7  # index 3"]);
}
