//! What programs have written: results, profiles, shards and known answers.

use std::sync::LazyLock;

use bench_batch::{Runner, Shard, Task, merge};
use bench_gate::compare::{Comparison, SavedResult};
use bench_gate::layout::{Layout, bencher, bencher_v1, document, github_action_benchmark, junit};
use bench_guest::catalogue::Interface;
use bench_inspect::profile::layout::{View, difference_table};
use bench_inspect::profile::{Difference, Profile};
use bench_io::formats::json_file;
use bench_measure::guest::Guest;
use bench_measure::run::vectors;
use bench_oracle::folder::nist;
use bench_oracle::vector_file;
use bench_replay::analysis::ReplayPlan;
use bench_replay::paper::{PaperId, RunSpec};
use bench_replay::simulation::{Originals, Record, simulate};
use emu_core::Engine;

use crate::fixtures::{Scratch, project_file, project_path};
use crate::input::{Input, seed};
use crate::target::{Outcome, Subject, Target};

/// Saved results, profiles, shards, test vector files and `.rsp` files.
pub static RECORDS: Target = Target {
    name: "records",
    subjects: &[
        Subject { name: "results", run: results, seeds: saved_results },
        Subject { name: "profile", run: profile, seeds: || vec![project_file(PROFILE)] },
        Subject { name: "shard", run: shard, seeds: || vec![SIMULATED.text.clone().into()] },
        Subject { name: "answers", run: answers, seeds: answer_files },
        Subject { name: "responses", run: responses, seeds: response_files },
    ],
    is_text: true,
    words: "null true [] {} \\u0000 \\n <& Count Key IV Nonce AD PT CT Tag Len Msg MD Plaintext \
        Ciphertext [ENCRYPT] [DECRYPT] seed mlen msg pk sk sm ct ss",
};

const RESULTS: &str = "tests/stored/v1/run.json";
const PROFILE: &str = "tests/stored/v1/profile.json";

/// Writes it in every format.
pub(crate) fn show(comparison: &Comparison) {
    let layout = Layout { sides: ["before", "after"], unchanged: true };
    let document = document(comparison, "title", layout);
    document.terminal();
    document.markdown(false);
    junit(comparison);
    let theirs = [bencher, bencher_v1, github_action_benchmark].map(|format| format(comparison));
    for json in theirs.into_iter().chain([json_file::to_string(comparison)]) {
        serde_json::from_str::<serde_json::Value>(&json).unwrap();
    }
}

fn results(input: Input) -> Outcome {
    let theirs = SavedResult::read(&Scratch::new().file("results.json", input.bytes()))?;
    let sound = SavedResult::read(&project_path(RESULTS)).unwrap();
    show(&Comparison::between(&theirs, &sound));
    show(&Comparison::between(&sound, &theirs));
    Ok(())
}

fn saved_results() -> Vec<Vec<u8>> {
    [RESULTS, "tests/stored/v1/exec.json", "tests/stored/v1/baseline.toml"].map(project_file).into()
}

fn profile(input: Input) -> Outcome {
    let theirs = Profile::read(&Scratch::new().file("profile.json", input.bytes()))?;
    let difference = Difference::between(&theirs, &Profile::read(&project_path(PROFILE)).unwrap());
    for view in [View::Function, View::Line, View::Type] {
        difference_table(&difference, view, 3);
    }
    Ok(())
}

struct Simulated {
    tasks: Vec<Task<RunSpec>>,
    records: Vec<Record>,
    text: String,
}

/// One timing and one instruction mix.
static SIMULATED: LazyLock<Simulated> = LazyLock::new(|| {
    let (originals, tables) = (&Originals::default(), ["triple", "figure-2"].map(String::from));
    let plans = ReplayPlan::for_papers(&[PaperId::Olson], &tables, false, originals).unwrap();
    let ends = [plans[0].tasks.first(), plans[0].tasks.last()];
    let tasks = Vec::from(ends.map(|task| task.unwrap().clone()));
    let records = simulate(&tasks, originals, Engine::Interpreter, &Runner::default()).unwrap();
    let text = Shard { index: 1, count: 1 }.to_json(&tasks, records.clone()).unwrap();
    Simulated { tasks, records, text }
});

/// A shard that is accepted must give the figures that were simulated.
fn shard(input: Input) -> Outcome {
    let scratch = Scratch::new();
    let merged: Vec<Record> =
        merge(&[scratch.file("shard.json", input.bytes())], &SIMULATED.tasks)?;
    assert_eq!(merged, SIMULATED.records);
    Ok(())
}

fn answers(mut input: Input) -> Outcome {
    let guest = Guest::built_in(input.pick(&["arc4", "md5", "des", "ascon-aead128"])).unwrap();
    let file = vector_file::parse(&input.text(), "answers.txt", &guest.algorithm)?;
    for vector in file.vectors.iter().take(2) {
        vectors::check_vector(&guest, guest.variants()[0], vector)?;
    }
    Ok(())
}

/// From RFC 6229, RFC 1321 and FIPS 81.
fn answer_files() -> Vec<Vec<u8>> {
    let des = "Key = 0123456789abcdef\nIV = 1234567890abcdef\nPT = 4e6f772069732074\n\
        CT = e5c7cdde872bf27c\n";
    vec![
        seed(&[0], "# RC4\nCount = 1\nKey = 0102030405\nPT = 00000000\nCT = b2396305\n"),
        seed(&[1], "[L = 16]\nLen = 24\nMsg = 616263\nMD = 900150983cd24fb0d6963f7d28e17f72\n"),
        seed(&[2], des),
    ]
}

fn responses(mut input: Input) -> Outcome {
    let interface = input.pick(&[Interface::Kem, Interface::Sign]);
    assert!(!nist::parse(&input.text(), "answers.rsp", interface)?.is_empty());
    Ok(())
}

fn response_files() -> Vec<Vec<u8>> {
    let kem =
        String::from_utf8(project_file("tests/folders/nist/KAT/toy8/PQCkemKAT_4.rsp")).unwrap();
    let sign = kem.replace("ct =", "mlen = 4\nmsg =").replace("ss =", "sm =");
    vec![seed(&[0], kem), seed(&[1], sign)]
}
