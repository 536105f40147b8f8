//! Files that users stored with a release must open in every later one. Those in `stored/` are
//! never edited: a new format version gets a new folder, and a new field needs a default.

use palmos_hle::FourCc;

use crate::support::{Scratch, library};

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
    let place = |words| checked.stdout.find(words).expect(words);
    assert!(place("timing model has changed") < place("--update"));
    assert!(place("--update") < place("1 benchmark: "));
}

#[test]
fn a_version_1_baseline_explains_a_programs_growth() {
    let scratch = Scratch::new();
    scratch.write("bench-gate.toml", include_str!("stored/v1/gate-with-program.toml"));
    scratch.write("bench-baseline.toml", include_str!("stored/v1/baseline-with-functions.toml"));
    // nop; moveq #7,d0; rts
    scratch.write("loop.elf", crate::support::elf(&[0x4E71, 0x7007, 0x4E75]));
    scratch.run("check --explain").exits(3).shows(&["regressed", "loop.elf+0x0: +8 (16 -> 24)"]);
}

#[test]
fn a_version_1_profile_opens() {
    let scratch = Scratch::new();
    scratch.write("a.json", include_str!("stored/v1/profile.json"));
    assert_eq!(scratch.json("profile a.json a.json")["total"]["before"], 20);
}

#[test]
fn a_version_1_manifest_calls_its_library() {
    let scratch = Scratch::new();
    scratch.write("a.prc", library("glibs/adler32", FourCc::GLIB).to_bytes().unwrap());
    scratch.write("a.toml", include_str!("stored/v1/manifest.toml"));
    assert_eq!(scratch.result("run a.prc --manifest a.toml")["verified"], true);
}

/// It is `examples/my_arc4.c`, built with `--like arc4`.
#[test]
fn a_version_1_guest_runs() {
    let scratch = Scratch::new();
    scratch.write("a.elf", include_bytes!("stored/v1/guest.elf"));
    assert_eq!(scratch.result("run a.elf")["verified"], true);
}

/// It is `folders/pqclean/crypto_sign/toy/clean`.
#[test]
fn a_version_2_guest_from_a_folder_runs() {
    let scratch = Scratch::new();
    scratch.write("a.elf", include_bytes!("stored/v2/folder.elf"));
    let result = scratch.result("run a.elf --set operation=verify");
    assert_eq!([&result["verified"], &result["output_checked"]], [true, true]);
}
