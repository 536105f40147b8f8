//! What people type on the command line: each is read, and then used.

use std::time::Duration;

use bench_batch::Shard;
use bench_gate::MetricLimit;
use bench_guest::catalogue::{Catalogue, OptionSpec, Value};
use bench_measure::error::{CallStatus, CrashCause, Error, GuestFault, RunError};
use bench_measure::guest::Guest;
use bench_measure::request::{Job, Message, values};
use bench_measure::request::{Step, parse_steps};
use bench_measure::run::{NoMonitor, measure};
use fastrand::Rng;
use mc68ez328::{Config, Device};
use palmos_hle::{Handheld, Rom};

use crate::binaries::code_of;
use crate::case::{Case, pick};
use crate::mutate;

/// Sizes, clocks, counts and limits. Whatever is accepted must be within range.
pub(super) fn values(case: &mut Case) -> bool {
    let samples = ["1.5 MB", "16..4KB", "33.16MHz", "5,000e6", "0.5%", "0x01:ab", "palm-v", "2/4"];
    let sample = pick(&mut case.random, &samples);
    let text = mutate::text(&mut case.random, sample, &["k", "GiB", "ghz", "e19", "e4294967295"]);
    let accepted = [
        values::sizes(&text)
            .map(|sizes| assert!(sizes.0.iter().all(|&size| size <= Message::LIMIT)))
            .is_ok(),
        values::clock(&text)
            .map(|clock| assert!(Config::CLOCK_RANGE.contains(&clock.hertz)))
            .is_ok(),
        values::cycles(&text).map(|count| assert!(count > 0)).is_ok(),
        values::hex(&text).map(|bytes| assert!(2 * bytes.0.len() <= text.len())).is_ok(),
        format!("cycles={text}").parse::<MetricLimit>().is_ok(),
        text.parse().map(|shard: Shard| assert!((1..=shard.count).contains(&shard.index))).is_ok(),
    ];
    accepted.contains(&true) || text.parse::<Device>().is_ok()
}

fn any_value(spec: &OptionSpec, random: &mut Rng) -> Value {
    let Some([least, most]) = spec.range else { return pick(random, &spec.values) };
    let near = random.u32(least..=most.min(least.saturating_add(300)));
    // The host takes seconds to draw the largest keys.
    let largest = if random.u8(..16) == 0 { most } else { near };
    Value::Number(pick(random, &[least, near, near.next_multiple_of(32).min(most), largest]))
}

fn spoilt(sound: &[u8], random: &mut Rng) -> Vec<u8> {
    let (all, last) = (0..sound.len(), sound.len().saturating_sub(4)..sound.len());
    match random.u8(..8) {
        0 => vec![pick(random, &[0, 1, 0xFF]); sound.len()],
        1 => all.map(|index| u8::from(index + 1 == sound.len())).collect(),
        2..6 => mutate::bytes(random, sound, &[all, last]),
        _ => sound.to_vec(),
    }
}

/// A built-in guest with any options and operands. It may refuse them, but never gets them wrong.
pub(super) fn options(case: &mut Case) -> bool {
    let algorithms: Vec<_> = Catalogue::built_in().algorithms().collect();
    let algorithm = pick(&mut case.random, &algorithms);
    let benchmark = case.benchmark(Guest::built_in(&algorithm.name).unwrap());
    let random = &mut case.random;
    let mut benchmark = benchmark.variant(pick(random, &algorithm.variants())).seed(random.u64(..));
    for (name, spec) in &algorithm.options {
        if random.bool() || name == "bits" {
            benchmark = benchmark.set(name, &any_value(spec, random).to_string()).unwrap();
        }
    }
    let Ok(Job { inputs, .. }) = Job::new(&benchmark) else { return false };
    let [key, iv, extra] = [&inputs[0].key, &inputs[0].iv, &inputs[0].extra];
    (benchmark.key, benchmark.iv) = (Some(spoilt(key, random)), Some(spoilt(iv, random)));
    benchmark.extra = Some(spoilt(extra, random));
    match Job::new(&benchmark).and_then(|job| measure(&job, &mut NoMonitor, None)) {
        Ok(measurement) => measurement.verified,
        Err(Error::Request(_)) => false,
        Err(Error::Fault(GuestFault::Crash(crash)))
            if matches!(crash.cause, CrashCause::CycleLimit(_)) =>
        {
            false
        }
        Err(Error::Run(
            RunError::HeapTooSmall { .. }
            | RunError::CallFailed { status: CallStatus::OutOfMemory, .. },
        )) => false,
        Err(error) => panic!("{error}\nwith {}", benchmark.options),
    }
}

/// `boot --do`. The sample sends nothing, so that no file of the host's is ever named.
pub(super) fn steps(case: &mut Case) -> bool {
    let sample = "tap 159,219; press Date Book\nwait 0.01 s; press power; tap 0 0; type 'a;\\n'";
    let text = mutate::text(&mut case.random, sample, &["tap", "wait", "hotsync", "up"]);
    let Ok(script) = parse_steps(&text) else { return false };
    let rom = Rom::parse(&code_of("firmware/toy_os")).unwrap();
    let mut handheld = Handheld::power_on(&rom, Device::PalmV).unwrap();
    script.0.iter().take(4).all(|step| match *step {
        Step::Tap(point) => handheld.tap(point).is_ok(),
        Step::Press(key) => handheld.press(key).is_ok(),
        Step::Wait(time) => handheld.wait(time.min(Duration::from_millis(20))).is_ok(),
        Step::Send { .. } => panic!("the text names no file"),
        _ => true,
    })
}
