//! The text that people write or save: each is read, and then used.

use std::sync::LazyLock;

use palmos_hle::{Database, FourCc};

use super::binaries::code_of;
use super::{CYCLES, Case, mutate, pick};
use crate::comparison::{Comparison, Status};
use crate::gate::{self, Baseline, Findings};
use crate::job::Job;
use crate::measure::{Unwatched, answers};
use crate::platform::Platform;
use crate::profile::Profile;
use crate::profile::difference::Difference;
use crate::replay::command::Command;
use crate::replay::originals::Originals;
use crate::replay::runs::{Records, Runner, Shard, Task};
use crate::replay::store;
use crate::replay::unit::Phase;
use crate::report::comparison::Layout;
use crate::report::profile::View;
use crate::report::{self, Results, ci};
use crate::saved::Saved;
use crate::source::answer_file;
use crate::{Benchmark, Engine, Guest, Variant, json_file};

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
    varied.unwrap_or(benchmark).run().map(|it| report::measurement::text(&[it])).is_ok()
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
    let Ok(cases) = gate::cases(Some(&case.file("gate.toml", text))) else { return false };
    let Some(benchmark) = case.random.choice(cases).map(|it| it.benchmark) else { return false };
    benchmark.max_cycles(CYCLES).run().is_ok()
}

fn show(comparison: &Comparison) {
    let layout = Layout { sides: ["before", "after"], unchanged: true };
    let document = report::comparison::document(comparison, "title", layout);
    document.terminal();
    document.markdown(false);
    ci::junit(comparison);
    for json in [report::json(comparison), ci::bencher(&comparison.results)] {
        serde_json::from_str::<serde_json::Value>(&json).unwrap();
    }
}

pub(super) fn baselines(case: &mut Case) -> bool {
    static SAMPLE: LazyLock<(Findings, String)> = LazyLock::new(|| {
        let gate = Case::new();
        let cases = gate::cases(Some(&gate.file("gate.toml", GATE))).unwrap();
        let findings = cases[..2].iter().map(|it| it.measure(&mut Unwatched).unwrap());
        let findings = Findings::new(findings.collect()).unwrap();
        let text = toml::to_string(&findings.baseline().unwrap()).unwrap();
        (findings, text)
    });
    let (findings, sample) = &*SAMPLE;
    let text = mutate::text(&mut case.random, sample, WORDS);
    let Ok(baseline) = Baseline::read(&case.file("baseline.toml", text)) else { return false };
    show(&findings.changes_from(Some(&baseline)));
    findings.against(&baseline, Status::Regressed).map(|it| show(&it)).is_ok()
}

/// What `compare` and `profile` read back.
pub(super) fn results(case: &mut Case) -> bool {
    static SAMPLES: LazyLock<(String, Profile)> = LazyLock::new(|| {
        let benchmark = Benchmark::new(Guest::built_in("arc4").unwrap()).size(16);
        let results = report::json(Results { results: &[benchmark.run().unwrap()] });
        let mut profile = Profile::of(&benchmark.into(), None, &mut Unwatched).unwrap();
        profile.disassembly.truncate(3);
        profile.lines.truncate(3);
        profile.types.truncate(3);
        profile.calls.truncate(1);
        profile.stacks.truncate(1);
        (results, profile)
    });
    let (results, profile) = &*SAMPLES;
    if case.random.bool() {
        let text = mutate::text(&mut case.random, &report::json(profile), WORDS);
        let Ok(damaged) = json_file::parse(&text) else { return false };
        let view = pick(&mut case.random, &[View::Function, View::Line, View::Type]);
        report::profile::difference(&Difference::between(&damaged, profile), view, 3);
        return true;
    }
    let text = mutate::text(&mut case.random, results, WORDS);
    let Ok(damaged) = Saved::read(&case.file("a.json", text)) else { return false };
    let sound = Saved::read(&case.file("b.json", results)).unwrap();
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
    let Ok(all) = answer_file::read(&case.file("kat.txt", text), &guest.algorithm) else {
        return false;
    };
    all.iter().all(|answer| {
        let options = guest.algorithm.default_options().with(&answer.set);
        let trial = Job::for_answer(&guest, Variant::Paper, answer, options, Platform::default());
        trial.and_then(|trial| answers::check_one(&trial, answer)).is_ok()
    })
}

/// A shard that is accepted must give the figures that were simulated.
pub(super) fn shards(case: &mut Case) -> bool {
    static SAMPLE: LazyLock<(Vec<Task>, Records, String)> = LazyLock::new(|| {
        let originals = &Originals::default();
        let timed = Command::default().with("arc4 --size 16");
        let mut profiled = timed.clone();
        profiled.profile = Some(Phase::Bulk);
        let tasks = Vec::from([timed, profiled].map(|command| Task { command, cycles: 1.0 }));
        let runner = Runner { originals, engine: Engine::Interpreter, jobs: None, cache: None };
        let records = || runner.simulate(&tasks, |_| Unwatched).unwrap();
        let text = Shard { index: 1, count: 1 }.json(records(), originals).unwrap();
        (tasks.clone(), records(), text)
    });
    let (tasks, simulated, sample) = &*SAMPLE;
    let text = mutate::text(&mut case.random, sample, WORDS);
    let merged = store::merge(&[case.file("shard.json", text)], tasks, &Originals::default());
    merged.map(|records| assert_eq!(records.0, simulated.0)).is_ok()
}
