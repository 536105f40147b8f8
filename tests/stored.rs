//! Files that users stored with a release must open in every later one. Those in `stored/` are
//! never edited: a new format version gets a new folder, and a new field needs a default.

use crate::support::Scratch;

#[test]
fn version_1_results_and_baselines_open() {
    let files = [
        ("run.json", include_str!("stored/v1/run.json"), "122,725"),
        ("exec.json", include_str!("stored/v1/exec.json"), "232,848"),
        ("baseline.toml", include_str!("stored/v1/baseline.toml"), "44,068"),
    ];
    for (name, text, cycles) in files {
        let scratch = Scratch::new();
        scratch.write(name, text).run(&format!("compare {name} {name}")).exits(0).shows(&[cycles]);
    }
}

#[test]
fn a_version_1_gate_finds_its_benchmark_in_its_baseline() {
    let scratch = Scratch::new();
    scratch.write("bench-gate.toml", include_str!("stored/v1/gate.toml"));
    scratch.write("bench-baseline.toml", include_str!("stored/v1/baseline.toml"));
    let checked = scratch.run("check").shows(&["1 benchmark: "]);
    // The guest may have changed since, but a file or an entry that is not understood gives 1.
    assert!(matches!(checked.code, Some(0 | 3)), "{checked:?}");
}
