//! What people type on the command line: each is read, and then used.

use std::sync::LazyLock;
use std::time::Duration;

use bench_batch::Shard;
use bench_gate::MetricLimit;
use bench_guest::catalogue::{Algorithm, Catalogue, OptionSpec, Value};
use bench_measure::error::{CallStatus, CrashCause, Error, GuestFault, RunError};
use bench_measure::guest::Guest;
use bench_measure::request::{Job, Message, Step, parse_steps_in, values};
use bench_measure::run::{NoMonitor, measure};
use bench_survey::{Flags, NamePattern};
use mc68ez328::{Config, Device};
use palmos_hle::{FourCc, Handheld, Rom};

use crate::fixtures::{Scratch, code_of, short_benchmark};
use crate::input::{Input, seed};
use crate::target::{Outcome, Subject, Target};

/// The values of flags, the steps of `--do`, and the options and operands of built-in guests.
pub static REQUESTS: Target = Target {
    name: "requests",
    subjects: &[
        Subject { name: "value", run: value, seeds: typed_values },
        Subject { name: "steps", run: steps, seeds: scripts },
        Subject { name: "options", run: options, seeds: plain_options },
    ],
    is_text: true,
    words: "k GiB bytes ghz e19 .. % = tap press wait send launch type until screenshot hotsync up",
};

/// Whatever is accepted must be within range.
fn value(mut input: Input) -> Outcome {
    let (kind, text) = (input.index(12), input.text());
    match kind {
        0 => {
            let sizes = values::sizes(&text)?.0;
            assert!(sizes.is_sorted() && sizes.iter().all(|&size| size <= Message::LIMIT));
        }
        1 => assert!(Config::CLOCK_RANGE.contains(&values::clock(&text)?.hertz)),
        2 => assert!(values::cycles(&text)? > 0),
        3 => assert!(2 * values::hex(&text)?.0.len() <= text.len()),
        4 => _ = text.parse::<MetricLimit>()?,
        5 => {
            let Shard { index, count } = text.parse()?;
            assert!((1..=count).contains(&index));
        }
        6 => _ = text.parse::<Device>()?,
        7 => _ = text.parse::<FourCc>()?,
        8 => _ = text.parse::<Flags>()?,
        9 => _ = text.parse::<NamePattern>()?,
        10 => _ = Guest::built_in(&text)?,
        _ => {
            let (option, value) = values::setting(&text)?;
            _ = short_benchmark(Guest::built_in("rc5").unwrap(), Device::PalmV)
                .set(&option, &value)?;
        }
    }
    Ok(())
}

fn typed_values() -> Vec<Vec<u8>> {
    let texts = "16..1.5 MB|33.16MHz|5,000e6|0x01:ab|cycles=0.5%|2/4|palm-v|appl|-O2 -D'A B'|\
        crypto_*/[a-z]?|AES 128|key-bytes=5";
    texts.split('|').zip(0..).map(|(text, kind)| seed(&[kind], text)).collect()
}

fn steps(input: Input) -> Outcome {
    static ROM: LazyLock<Rom> = LazyLock::new(|| Rom::parse(&code_of("firmware/toy_os")).unwrap());
    let scratch = Scratch::new();
    scratch.file("note", "text");
    // Without a slash, `send` can name no file outside the scratch folder.
    let steps = parse_steps_in(&input.text().replace('/', "_"), &scratch.path(""))?.0;
    for step in &steps {
        if let Step::Tap(_) | Step::Press(_) = step {
            let again = parse_steps_in(&step.to_string(), &scratch.path("")).unwrap();
            assert_eq!(again.0.first(), Some(step));
        }
    }
    let handheld = || Handheld::power_on(&ROM, Device::PalmV);
    match *steps.first().ok_or("it has no step")? {
        Step::Tap(point) => handheld()?.tap(point)?,
        Step::Press(key) => handheld()?.press(key)?,
        Step::Wait(time) => handheld()?.wait(time.min(Duration::from_millis(20)))?,
        _ => {}
    }
    Ok(())
}

fn scripts() -> Vec<Vec<u8>> {
    vec![
        b"tap 159,219; press Date Book\nwait 0.01 s".into(),
        "type 'é;\\n'; until \"Done\"\r\nlaunch Memo Pad; send note; screenshot a.png".into(),
    ]
}

fn option_value(spec: &OptionSpec, input: &mut Input) -> Value {
    let Some([least, most]) = spec.range else { return input.pick(&spec.values) };
    // The host takes seconds to draw the largest keys.
    let near = input.within(least..=most.min(least.saturating_add(300)));
    Value::Number(input.pick(&[near, near.next_multiple_of(32).min(most)]))
}

fn spoil(operand: &mut Vec<u8>, input: &mut Input) {
    match input.index(6) {
        1 => operand.fill(input.pick(&[0, 1, 0xFF])),
        2 => operand.resize(input.index(2 * operand.len() + 2), 1),
        3 => operand.iter_mut().for_each(|byte| *byte = input.any()),
        4 if !operand.is_empty() => {
            let at = input.index(operand.len());
            operand[at] = input.any();
        }
        _ => {}
    }
}

fn algorithms() -> Vec<&'static Algorithm> {
    Catalogue::built_in().algorithms().collect()
}

/// A built-in guest may refuse its options and operands, but never gets them wrong.
fn options(mut input: Input) -> Outcome {
    let algorithm = input.pick(&algorithms());
    let benchmark = short_benchmark(Guest::built_in(&algorithm.name).unwrap(), input.device());
    let mut benchmark = benchmark.variant(input.pick(&algorithm.variants())).seed(input.any());
    for (name, spec) in &algorithm.options {
        if input.any() || name == "bits" {
            benchmark = benchmark.set(name, &option_value(spec, &mut input).to_string()).unwrap();
        }
    }
    let sound = &Job::new(&benchmark)?.inputs[0];
    let mut operands = [&sound.key, &sound.iv, &sound.extra].map(Vec::clone);
    operands.iter_mut().for_each(|operand| spoil(operand, &mut input));
    [benchmark.key, benchmark.iv, benchmark.extra] = operands.map(Some);
    match Job::new(&benchmark).and_then(|job| measure(&job, &mut NoMonitor, None)) {
        Ok(_) => Ok(()),
        Err(error) if is_fair(&error) => Err(error.into()),
        Err(error) => panic!("{error}\nwith {} {}", algorithm.name, benchmark.options),
    }
}

fn is_fair(error: &Error) -> bool {
    match error {
        Error::Fault(GuestFault::Crash(crash)) => matches!(crash.cause, CrashCause::CycleLimit(_)),
        Error::Request(_)
        | Error::Run(RunError::HeapTooSmall { .. })
        | Error::Run(RunError::CallFailed { status: CallStatus::OutOfMemory, .. }) => true,
        _ => false,
    }
}

fn plain_options() -> Vec<Vec<u8>> {
    let place = |name| algorithms().iter().position(|algorithm| algorithm.name == name).unwrap();
    ["arc4", "rc5", "md5", "mod-add"].map(|name| seed(&[place(name) as u8], [0; 24])).into()
}
