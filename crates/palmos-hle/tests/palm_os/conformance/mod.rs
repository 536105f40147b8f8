//! Gives the HLE and a real ROM the same seeded calls, and compares what they answer.
//!
//! `PROBE_SEEDS` sets how often each case is drawn.

#[macro_use]
mod twins;

mod databases;
mod floats;
mod known;
mod memory;
mod system;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use mc68ez328::Device;
use palmos_hle::{System, Trap};

use crate::guest::{Guest, hle, real_rom};
use known::KNOWN;
use twins::Twins;

/// Some calls on a freshly launched application, under a name.
type Case = (&'static str, fn(&mut Twins));

const CASES: [&[Case]; 5] =
    [databases::CASES, floats::CASES, memory::CASES, system::CASES, text::CASES];

#[derive(Default)]
struct Findings {
    called: BTreeSet<&'static str>,
    /// By case and call.
    differences: BTreeMap<(&'static str, &'static str), Vec<String>>,
}

fn run_cases(systems: [System; 2], seeds: u64) -> Findings {
    let guests = systems.map(|mut system| {
        system.install(&crate::libraries::library(0)).unwrap();
        Guest::new(system)
    });
    let mut findings = Findings::default();
    for &(name, case) in CASES.into_iter().flatten() {
        for seed in 1..=seeds {
            let mut twins = Twins::new(guests.clone(), seed);
            case(&mut twins);
            findings.called.append(&mut twins.called);
            for difference in twins.differences {
                let details = format!("seed {seed}: {}", difference.details);
                findings.differences.entry((name, difference.call)).or_default().push(details);
            }
            if twins.random == fastrand::Rng::with_seed(seed) {
                break;
            }
        }
    }
    findings
}

/// The HLE's calls are those with a cost.
fn offered_calls() -> BTreeSet<&'static str> {
    let rows = include_str!("../../../data/trap-costs.csv").lines();
    rows.filter_map(|row| Trap::from_name(row.split(',').next()?)?.name()).collect()
}

#[test]
fn every_call_has_a_probe() {
    let findings = run_cases([hle(Device::PalmV), hle(Device::PalmV)], 1);
    assert_eq!(findings.called, offered_calls());
    assert_eq!(findings.differences, BTreeMap::new());
}

#[test]
fn every_known_difference_is_in_the_manual() {
    let manual = include_str!("../../../../../docs/palm-os.md");
    for known in KNOWN {
        assert!(manual.contains(&format!("\n| {} |", known.row)), "{}", known.row);
    }
}

#[test]
#[ignore = "needs PALM_ROM"]
fn palm_os_3_3_differs_only_as_documented() {
    differs_only_as_documented(Device::PalmV);
}

#[test]
#[ignore = "needs PALM_IIIC_ROM"]
fn the_iiic_rom_differs_only_as_documented() {
    differs_only_as_documented(Device::PalmIIIc);
}

fn differs_only_as_documented(device: Device) {
    const SHOWN: usize = 4;
    let seeds = std::env::var("PROBE_SEEDS").map_or(8, |count| count.parse().expect("PROBE_SEEDS"));
    let mut found = run_cases([hle(device), real_rom(device)], seeds).differences;
    let mut problems = Vec::new();
    for known in KNOWN.iter().filter(|known| known.devices.contains(&device)) {
        for &(case, call) in known.probes {
            if found.remove(&(case, call)).is_none() {
                problems.push(format!("{case}: {call} no longer differs"));
            }
        }
    }
    for ((case, call), details) in found {
        let shown = details[..details.len().min(SHOWN)].join("\n    ");
        problems.push(format!("{case}: {call} differs {} times\n    {shown}", details.len()));
    }
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
}
