//! The text that people write or save: each is read, and then used.

use std::sync::LazyLock;

use bench_batch::{Runner, Shard, Task, merge};
use bench_gate::Baseline;
use bench_gate::check::{Gate, GateRun};
use bench_gate::compare::{Comparison, SavedResult, Status};
use bench_gate::layout::{Layout, bencher, document, junit};
use bench_guest::catalogue::Variant;
use bench_inspect::profile::layout::{View, difference_table};
use bench_inspect::profile::{Difference, Profile};
use bench_io::formats::json_file::{self, Results};
use bench_measure::guest::Guest;
use bench_measure::request::Benchmark;
use bench_measure::run::{NoMonitor, vectors};
use bench_oracle::vector_file::{self, VectorFile};
use bench_replay::analysis::ReplayPlan;
use bench_replay::paper::{PaperId, RunSpec};
use bench_replay::simulation::{Originals, Record, simulate};
use bench_results::measurement;
use emu_core::Engine;
use palmos_hle::{Database, FourCc};

use crate::binaries::code_of;
use crate::case::{CYCLES, Case, pick};
use crate::mutate;

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "arc4", "des", "md5", "aes-192", "ascon-aead128", "mod-add", "stream", "block", "hash", "aead",
    "cfb", "decrypt", "bundled", "key-bytes", "associated-bytes", "feedback-bits", "algorithm",
    "output", "result", "extra", "null", "byte", "double", "message-length", "piece_bytes",
    "block_bytes", "iv_bytes", "key_bytes", "original", "ideal", "GB", "Tag", "AD", "Len",
];

const SYSTEM_MANIFEST: &str = r#"version = 1
algorithms = ["aes-128"]
buffers = { context = 8000, parameters = 92 }
stack_bytes = 4096
length_multiple = 16
piece_bytes = 16
values.mode = { ecb = 0, cbc = 1 }
values.direction = { encrypt = 0, decrypt = 1 }
open = [
    { function = 1, status = "word" },
    { store = "parameters", arguments = ["key", "long key-length", "iv", "long iv-length"] },
    { store = "parameters+84", arguments = ["long mode", "word direction"] },
    { function = 5, arguments = ["context", "parameters"], status = "word" },
]
setup = [{ function = 6, arguments = ["context", "parameters"], status = "byte" }]
work = [{ function = 7, arguments = ["context+0", "message", "long 16"] }]
close = [{ function = 2, when.mode = ["ecb", "cbc"] }]
defects = [{ when.direction = "decrypt", because = "none" }]
"#;

const GLIB_MANIFEST: &str = r#"version = 1
algorithms = ["adler-32"]
shape = { kind = "hash", result_bytes = 4, key_bytes = 0, iv_bytes = 0, block_bytes = 1 }
answers = [{ source = "zlib", input = "616263", result = "024d0127", set = { link = "library" } }]
setup = [{ function = 1, arguments = ["double 1.5", "byte 2"] }]
work = [
    { function = 2, arguments = ["message", "word length"] },
    { function = 3, arguments = ["result"] },
]
"#;

pub(super) fn manifests(case: &mut Case) -> bool {
    let samples = [
        (SYSTEM_MANIFEST, "libraries/aes-compact", FourCc::LIBRARY),
        (GLIB_MANIFEST, "glibs/adler32", FourCc::GLIB),
    ];
    let (sample, image, kind) = pick(&mut case.random, &samples);
    let library = Database::new("Theirs", kind, kind).with_resource(kind, 0, code_of(image));
    let text = mutate::text(&mut case.random, sample, WORDS);
    let library = case.file("fuzz.prc", library.to_bytes().unwrap());
    let Ok(guest) = Guest::from_library(library, case.file("fuzz.toml", text)) else {
        return false;
    };
    let (benchmark, options) = (case.benchmark(guest), [("mode", "cbc"), ("link", "bundled")]);
    let (option, value) = pick(&mut case.random, &options);
    let varied = benchmark.clone().set(option, value).ok().filter(|_| case.random.bool());
    varied.unwrap_or(benchmark).run().map(|run| measurement::text(&[run])).is_ok()
}

/// It names no sources, so that no compiler is ever started with damaged flags.
const GATE: &str = r#"version = 1
limits = { cycles = "0.5%", stack = 16 }

[[benchmark]]
name = "arc4"
variant = "tuned"
device = "palm-v"
clock = ["16mhz", "33.2 MHz"]
size = [16, "32..64"]
set = { key-bytes = 5 }
calls = 2
seeds = [1, 2]

[[benchmark]]
name = "rc5"
mode = "cbc"
size = "1KB"
limits.heap = "10%"
"#;

pub(super) fn gates(case: &mut Case) -> bool {
    let text = mutate::text(&mut case.random, GATE, WORDS);
    let gate = Gate::read(Some(&case.file("gate.toml", text)));
    let Ok(selection) = gate.and_then(|gate| gate.whole()) else { return false };
    let Some(chosen) = case.random.choice(selection.cases) else { return false };
    let mut workload = chosen.workload(None);
    workload.platform_mut().max_cycles = Some(CYCLES);
    workload.run(&mut NoMonitor).is_ok()
}

fn show(comparison: &Comparison) {
    let layout = Layout { sides: ["before", "after"], unchanged: true };
    let document = document(comparison, "title", layout);
    document.terminal();
    document.markdown(false);
    junit(comparison);
    for json in [json_file::to_string(comparison), bencher(comparison)] {
        serde_json::from_str::<serde_json::Value>(&json).unwrap();
    }
}

pub(super) fn baselines(case: &mut Case) -> bool {
    static SAMPLE: LazyLock<(GateRun, String)> = LazyLock::new(|| {
        let gate = Case::new();
        let mut selection =
            Gate::read(Some(&gate.file("gate.toml", GATE))).unwrap().whole().unwrap();
        selection.cases.truncate(2);
        let (findings, path) =
            (GateRun::measure(selection, None).unwrap(), gate.file("baseline.toml", ""));
        findings.baseline(None).unwrap().write(&path).unwrap();
        let text = std::fs::read_to_string(path).unwrap();
        (findings, text)
    });
    let (findings, sample) = &*SAMPLE;
    let text = mutate::text(&mut case.random, sample, WORDS);
    let Ok(baseline) = Baseline::read(&case.file("baseline.toml", text)) else { return false };
    show(&findings.changes_from(Some(&baseline), true));
    findings.against(&baseline, Status::Regressed).map(|comparison| show(&comparison)).is_ok()
}

/// What `compare` and `profile` read back.
pub(super) fn results(case: &mut Case) -> bool {
    static SAMPLES: LazyLock<(String, Profile)> = LazyLock::new(|| {
        let benchmark = Benchmark::new(Guest::built_in("arc4").unwrap()).size(16);
        let results = json_file::to_string(Results { results: &[benchmark.run().unwrap()] });
        let mut profile = Profile::of(&benchmark.into(), None, &mut NoMonitor).unwrap();
        profile.disassembly.truncate(3);
        profile.lines.truncate(3);
        profile.types.truncate(3);
        profile.calls.truncate(1);
        profile.stacks.truncate(1);
        (results, profile)
    });
    let (results, profile) = &*SAMPLES;
    if case.random.bool() {
        let text = mutate::text(&mut case.random, &json_file::to_string(profile), WORDS);
        let Ok(damaged) = json_file::parse(&text) else { return false };
        let view = pick(&mut case.random, &[View::Function, View::Line, View::Type]);
        difference_table(&Difference::between(&damaged, profile), view, 3);
        return true;
    }
    let text = mutate::text(&mut case.random, results, WORDS);
    let Ok(damaged) = SavedResult::read(&case.file("a.json", text)) else { return false };
    let sound = SavedResult::read(&case.file("b.json", results)).unwrap();
    show(&Comparison::between(&damaged, &sound));
    show(&Comparison::between(&sound, &damaged));
    true
}

/// From RFC 6229, RFC 1321 and FIPS 81.
const ANSWER_FILES: [(&str, &str); 3] = [
    ("arc4", "# RC4\nCount = 1\nKey = 0102030405\nPT = 00000000\nCT = b2396305\n"),
    ("md5", "[L = 16]\nLen = 24\nMsg = 616263\nMD = 900150983cd24fb0d6963f7d28e17f72\n"),
    (
        "des",
        "Key = 0123456789abcdef\nIV = 1234567890abcdef\nPT = 4e6f772069732074\nCT = e5c7cdde872bf27c\n",
    ),
];

pub(super) fn answers(case: &mut Case) -> bool {
    let (name, sample) = pick(&mut case.random, &ANSWER_FILES);
    let (guest, text) =
        (Guest::built_in(name).unwrap(), mutate::text(&mut case.random, sample, WORDS));
    let Ok(VectorFile { vectors: all, .. }) =
        vector_file::parse(&text, "kat.txt", &guest.algorithm)
    else {
        return false;
    };
    all.iter().all(|vector| vectors::check_vector(&guest, Variant::Paper, vector).is_ok())
}

/// A shard that is accepted must give the figures that were simulated.
pub(super) fn shards(case: &mut Case) -> bool {
    type Sample = (Vec<Task<RunSpec>>, Vec<Record>, String);
    static SAMPLE: LazyLock<Sample> = LazyLock::new(|| {
        let originals = &Originals::default();
        // One timing and one instruction mix.
        let tables = ["triple", "figure-2"].map(String::from);
        let plans = ReplayPlan::for_papers(&[PaperId::Olson], &tables, false, originals).unwrap();
        let tasks = Vec::from(
            [plans[0].tasks.first(), plans[0].tasks.last()].map(|task| task.unwrap().clone()),
        );
        let records = simulate(&tasks, originals, Engine::Interpreter, &Runner::default()).unwrap();
        assert!(matches!(records[..], [Record::Profile(..), Record::Measurement(_)]));
        let text = Shard { index: 1, count: 1 }.to_json(&tasks, records.clone()).unwrap();
        (tasks, records, text)
    });
    let (tasks, simulated, sample) = &*SAMPLE;
    let text = mutate::text(&mut case.random, sample, WORDS);
    let merged = merge::<_, Record>(&[case.file("shard.json", text)], tasks);
    merged.map(|records| assert_eq!(records, *simulated)).is_ok()
}
