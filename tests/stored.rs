//! Files that users stored with a release must open in every later one. Those in `stored/` are
//! never edited: a new format version gets a new folder, and a new field needs a default.

use palmos_hle::FourCc;

use crate::libraries::checksum_library;
use crate::support::{Scratch, library};

#[test]
fn version_1_results_and_baselines_open() {
    let files = [
        ("run.json", include_str!("stored/v1/run.json"), "122,725"),
        ("exec.json", include_str!("stored/v1/exec.json"), "232,848"),
        ("baseline.toml", include_str!("stored/v1/baseline.toml"), "44,068"),
        ("folder.json", include_str!("stored/v1/run-of-folder.json"), "6,432"),
        ("steps.json", include_str!("stored/v1/exec-with-steps.json"), "56,706,788"),
        ("sources.toml", include_str!("stored/v1/baseline-with-sources.toml"), "4,762,156"),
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

/// The code may have changed since, but a file or an entry that is not understood gives 1.
#[track_caller]
fn assert_all_are_checked(scratch: &Scratch, gate: &str, baseline: &str, count: usize) {
    scratch.write("bench-gate.toml", gate).write("bench-baseline.toml", baseline);
    let checked = scratch.run("check").shows(&[&format!("{count} benchmarks: ")]);
    assert!(matches!(checked.code, Some(0 | 3)), "{checked:?}");
}

#[test]
fn a_version_1_gate_works_an_application_and_demands_constant_time() {
    let scratch = crate::steps::with_typist();
    scratch.write("sum.prc", checksum_library());
    let gate = include_str!("stored/v1/gate-with-application.toml");
    let baseline = include_str!("stored/v1/baseline-with-application.toml");
    assert_all_are_checked(&scratch, gate, baseline, 3);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_builds_the_program_the_pattern_and_the_folder_of_a_version_1_gate() {
    let scratch = crate::folders::toys();
    scratch.write("seven.c", "int main(void) { return 7; }");
    scratch.write("src/my_arc4.c", include_str!("../crates/bench-runner/examples/my_arc4.c"));
    let gate = include_str!("stored/v1/gate-with-sources.toml");
    assert_all_are_checked(&scratch, gate, include_str!("stored/v1/baseline-with-sources.toml"), 5);
}

#[test]
fn a_version_1_profile_opens() {
    let scratch = Scratch::new();
    scratch.write("a.json", include_str!("stored/v1/profile.json"));
    assert_eq!(scratch.json("profile a.json a.json")["total"]["before"], 20);
    scratch.write("b.json", include_str!("stored/v1/profile-with-files.json"));
    assert_eq!(scratch.json("profile a.json b.json")["total"]["after"], 124);
}

#[test]
fn a_version_1_manifest_calls_its_library() {
    let scratch = Scratch::new();
    scratch.write("a.prc", library("glibs/adler32", FourCc::GLIB).to_bytes().unwrap());
    scratch.write("a.toml", include_str!("stored/v1/manifest.toml"));
    assert_eq!(scratch.result("run a.prc --manifest a.toml")["verified"], true);
    scratch.write("b.prc", checksum_library());
    scratch.write("b.toml", include_str!("stored/v1/manifest-with-result-in-d0.toml"));
    assert_eq!(scratch.result("run b.prc --manifest b.toml --size 8")["verified"], true);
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

/// It is `folders/supercop/crypto_aead/toy/ref`.
#[test]
fn a_version_2_guest_of_a_cipher_runs() {
    let scratch = Scratch::new();
    scratch.write("a.elf", include_bytes!("stored/v2/aead.elf"));
    assert_eq!(scratch.result("run a.elf --size 64")["verified"], true);
}

/// Its `main` returns 7, and it was built with `--program --stack 4KB`.
#[test]
fn a_program_that_states_its_stack_runs() {
    let scratch = Scratch::new();
    scratch.write("a.elf", include_bytes!("stored/v1/program-with-stack.elf"));
    assert_eq!(scratch.result("exec a.elf")["d0"], 7);
}
