//! The TOML files that people write: each is read, and then used.

use std::fs;
use std::sync::LazyLock;

use bench_gate::Baseline;
use bench_gate::check::{Gate, GateRun};
use bench_gate::compare::Status;
use bench_measure::guest::Guest;
use bench_measure::run::NoMonitor;
use bench_results::measurement;
use mc68ez328::Device;
use palmos_hle::{Database, FourCc};

use crate::fixtures::{CYCLES, Scratch, code_of, image, project_file, short_benchmark};
use crate::input::{Input, seed};
use crate::records::show;
use crate::target::{Outcome, Subject, Target};

/// Manifests, gate files and baselines.
pub static SETTINGS: Target = Target {
    name: "settings",
    subjects: &[
        Subject { name: "manifest", run: manifest, seeds: manifests },
        Subject { name: "gate", run: gate, seeds: gates },
        Subject { name: "baseline", run: baseline, seeds: baselines },
    ],
    is_text: true,
    words: "arc4 des md5 aes-192 ascon-aead128 mod-add stream block hash aead cfb decrypt bundled \
        key-bytes associated-bytes feedback-bits algorithm output result extra null byte double \
        message-length piece_bytes block_bytes iv_bytes key_bytes original ideal GB constant-time \
        vary do step-limit ignore-output install rom manifest true [[benchmark]] 0x",
};

const GATE: &str = include_str!("../samples/gate.toml");

fn manifest(mut input: Input) -> Outcome {
    let libraries = [("libraries/aes-compact", FourCc::LIBRARY), ("glibs/adler32", FourCc::GLIB)];
    let (name, kind) = input.pick(&libraries);
    let setting = input.pick(&[None, Some(("mode", "cbc")), Some(("link", "bundled"))]);
    let library = Database::new("Theirs", kind, kind).with_resource(kind, 0, code_of(name));
    let scratch = Scratch::new();
    let library = scratch.file("library.prc", library.to_bytes().unwrap());
    let guest = Guest::from_library(library, scratch.file("manifest.toml", input.bytes()))?;
    let mut benchmark = short_benchmark(guest, Device::PalmV);
    if let Some((option, value)) = setting {
        benchmark = benchmark.set(option, value)?;
    }
    measurement::text(&[benchmark.run()?]);
    Ok(())
}

fn manifests() -> Vec<Vec<u8>> {
    vec![
        seed(&[0, 1], include_str!("../samples/system-library.toml")),
        seed(&[1, 0], project_file("tests/stored/v1/manifest.toml")),
    ]
}

/// Whether a gate file might start a compiler, or name a file outside its folder. A backslash could
/// spell either, and so could UTF-16.
fn reaches_outside(text: &str) -> bool {
    let letters: String = text.to_lowercase().matches(char::is_alphabetic).collect();
    letters.contains("source") || text.contains(['/', '\\', '\0'])
}

fn gate(input: Input) -> Outcome {
    let (scratch, bytes) = (Scratch::new(), input.bytes());
    let gate = Gate::read(Some(&scratch.file("gate.toml", bytes)))?;
    if reaches_outside(&String::from_utf8_lossy(bytes)) {
        return Err("it is read, but not used".into());
    }
    scratch.file("loop.elf", image("programs/leaks"));
    _ = gate.named(&["arc4 tuned".into()]).map_err(|error| error.to_string());
    let case = gate.whole()?.into_cases()?.pop().ok_or("it has no case")?;
    case.name()?;
    let mut workload = case.workload(None);
    workload.platform_mut().max_cycles = Some(CYCLES);
    workload.run(&mut NoMonitor)?;
    Ok(())
}

fn gates() -> Vec<Vec<u8>> {
    let stored = ["tests/stored/v1/gate.toml", "tests/stored/v1/gate-with-program.toml"];
    stored.map(project_file).into_iter().chain([GATE.into()]).collect()
}

static MEASURED: LazyLock<GateRun> = LazyLock::new(|| {
    let gate = Gate::read(Some(&Scratch::new().file("gate.toml", GATE))).unwrap();
    let mut selection = gate.whole().unwrap();
    selection.cases.truncate(2);
    GateRun::measure(selection, None).unwrap()
});

fn baseline(input: Input) -> Outcome {
    let baseline = Baseline::read(&Scratch::new().file("baseline.toml", input.bytes()))?;
    show(&MEASURED.changes_from(Some(&baseline), true));
    show(&MEASURED.against(&baseline, Status::Regressed)?);
    Ok(())
}

fn baselines() -> Vec<Vec<u8>> {
    let scratch = Scratch::new();
    let path = scratch.path("baseline.toml");
    MEASURED.baseline(None).unwrap().write(&path).unwrap();
    let current = fs::read_to_string(path).unwrap();
    let with_functions = format!("{current}functions = [\"16 main\", \"4 mix @ src/a.c\"]\n");
    vec![current.into(), with_functions.into()]
}
