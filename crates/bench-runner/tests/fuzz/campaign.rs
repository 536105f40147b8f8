//! Runs the fuzzers: a few cases of each, or as many as there is time for.

use std::collections::BTreeSet;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, panic, thread};

use cpu_time::ProcessTime;

use crate::case::{Case, Fuzzer, Panic};

/// The CPU time after which a case counts as hung.
const PATIENCE: Duration = Duration::from_secs(30);
const REPORT_INTERVAL: Duration = Duration::from_secs(30);

/// Each fuzzer, with its number of cases in the default tests.
macro_rules! fuzzers {
    ($($module:ident::$name:ident: $cases:expr,)*) => {
        const FUZZERS: &[(&str, Fuzzer)] = &[$((stringify!($name), crate::$module::$name)),*];
        $(
            #[test]
            fn $name() {
                first_cases(crate::$module::$name, $cases);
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
        if let Some(Err(Panic { message })) = &outcome {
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
