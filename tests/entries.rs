//! A gate's entries: their kinds, choosing among them, and taking them into the other commands.

use palmos_hle::FourCc;
use serde_json::Value;

use crate::steps::with_typist;
use crate::support::{Ran, Scratch, elf, entry, library, list, number};

const GATE: &str = "bench-gate.toml";
const BASELINE: &str = "bench-baseline.toml";

/// `aes` is also an alias of a built-in guest.
const TWO: &str = r#"
[[benchmark]]
name = "aes"
file = "fnv.elf"
size = [8, 64]
seeds = [3]

[[benchmark]]
name = "arc4"
device = "ideal"
size = 16
"#;

fn with_two() -> Scratch {
    let scratch = Scratch::new();
    scratch.write_image("fnv.elf", "fixtures/fnv_relocated").write(GATE, TWO);
    scratch
}

fn with_words(scratch: &Scratch, words: &[&str]) -> Ran {
    Ran::of(scratch.command().args(words))
}

fn names(document: &Value) -> Vec<&str> {
    list(&document["results"]).iter().map(|row| row["name"].as_str().unwrap()).collect()
}

/// Counts down from `count`, and returns 7.
fn countdown(count: u16) -> Vec<u8> {
    elf(&[0x323C, count, 0x51C9, 0xFFFE, 0x7007, 0x4E75])
}

#[test]
fn every_tool_takes_an_entry_and_says_so_if_a_built_in_has_its_name() {
    let scratch = with_two();
    let ran = scratch.run("run --gate bench-gate.toml aes --format json").exits(0);
    assert!(ran.stderr.contains("the entry was taken"), "{}", ran.stderr);
    let all = ran.json();
    let direct = scratch.result("run fnv.elf --size 8 --seed 3");
    assert_eq!((list(&all["results"]).len(), &all["results"][0]["cycles"]), (4, &direct["cycles"]));

    let ran = scratch.run("profile --gate bench-gate.toml aes --format json").exits(0);
    assert_eq!(ran.json()["cycles"], direct["cycles"]);
    assert!(ran.stderr.contains("stands for 4 results"), "{}", ran.stderr);
    scratch.run("trace --gate bench-gate.toml aes --to 2000").exits(0).shows(&["trap"]);
    let leaks =
        scratch.run("leakage --gate bench-gate.toml aes --size 8 --device ideal --format json");
    assert_eq!(list(&leaks.json()["results"]).len(), 1);

    let ran = scratch.run("profile aes --size 16").exits(0).shows(&["aes-128"]);
    assert!(ran.stderr.contains("the built-in was taken") && ran.stderr.contains("--gate"));
    assert_eq!(scratch.run("run ssc2 --size 16").exits(0).stderr, "");
    scratch.run("run --gate bench-gate.toml arc5").fails(2, &["did you mean 'arc4'"]);
}

#[test]
fn flags_override_an_entrys_keys() {
    let scratch = with_two();
    let flags = "--size 32 --device ideal --seed 1 --calls 2";
    let all = scratch.json(&format!("run --gate bench-gate.toml aes {flags}"));
    let [only] = list(&all["results"]) else { panic!("{all}") };
    let direct = scratch.result(&format!("run fnv.elf {flags}"));
    assert_eq!(
        [&only["cycles"], &only["output_sha256"]],
        [&direct["cycles"], &direct["output_sha256"]]
    );
}

#[test]
fn some_entries_are_checked_or_recorded_without_the_others() {
    let scratch = with_two();
    scratch.run("check --update").exits(0);
    let whole = scratch.read_text(BASELINE);
    for line in ["check rc4", "check bench-gate.toml ARC4", "check --gate bench-gate.toml arc4"] {
        assert_eq!(names(&scratch.json(line)), ["arc4 paper ideal 16B"], "{line}");
    }
    assert_eq!(names(&scratch.json("check fnv.elf arc4")).len(), 5);
    let narrowed = with_words(&scratch, &["check", "aes palm-v 64B", "--format", "json"]).json();
    assert_eq!(names(&narrowed), ["aes tuned palm-v 64B"]);
    with_words(&scratch, &["check", "aes 9B"])
        .fails(2, &["no entry 'aes 9B'", "aes tuned palm-v 8B"]);

    // The other entry is not even loaded.
    scratch.write("fnv.elf", "damaged").run("check arc4 --update").exits(0);
    assert_eq!(scratch.read_text(BASELINE), whole);
}

#[test]
fn a_renamed_entry_is_paired_with_its_old_self() {
    let scratch = with_two();
    scratch.run("check --update").exits(0);
    scratch.write(GATE, TWO.replace("\"aes\"", "\"my hash\""));
    scratch.run("check").exits(0).shows(&["5 unchanged", "as 'aes tuned palm-v 8B'"]);
    with_words(&scratch, &["check", "my hash", "--update"]).exits(0);
    assert!(!scratch.read_text(BASELINE).contains("\"aes "));
    scratch.run("check").exits(0).shows(&["5 unchanged"]);

    // A copy is no rename, and nor is other work with the same image.
    scratch
        .write(GATE, format!("{}{TWO}", TWO.replace("\"aes\"", "\"my hash\"").replace("16", "32")));
    scratch.run("check aes").exits(1).shows(&["4 missing"]);
    scratch.run("check arc4").exits(1).shows(&["1 unchanged, 1 missing"]);
}

#[test]
fn a_program_that_got_slower_fails_with_a_command_that_profiles_it() {
    let scratch = Scratch::new();
    scratch.write("my gate.toml", "[[benchmark]]\nfile = 'loop.elf'\ndevice = 'ideal'");
    let check = |more: &[&str]| with_words(&scratch, &[&["check", "my gate.toml"], more].concat());
    scratch.write("loop.elf", countdown(100));
    check(&["--update"]).exits(0);
    check(&[]).exits(0);

    scratch.write("loop.elf", countdown(110));
    let row = check(&["--explain", "--format", "json"]).exits(3).json()["results"][0].take();
    assert_eq!(row["after"]["cycles"], scratch.result("exec loop.elf --device ideal")["cycles"]);
    let grown = &row["grown_functions"][0];
    assert_eq!(number(&grown["after"]) - number(&grown["before"]), 100);

    let command = row["profile_command"].as_str().unwrap();
    check(&["--report", "junit=j", "--report", "markdown=m"]).exits(3).shows(&[command]);
    assert!(scratch.read_text("m").contains(command) && scratch.read_text("j").contains("profile"));
    let words = shlex::split(&format!("{command} --format json")).unwrap();
    let profile = Ran::of(scratch.command().args(&words[1..])).exits(0).json();
    assert_eq!(profile["cycles"], row["after"]["cycles"]);
    let run = with_words(&scratch, &["run", "--gate", "my gate.toml", "loop", "--format", "json"]);
    assert_eq!(run.json()["results"][0]["d0"], 7);

    scratch.write("loop.elf", elf(&[0x7008, 0x4E75]));
    check(&[]).exits(3).shows(&["output changed"]);
}

#[test]
fn an_application_is_held_to_the_time_that_it_is_busy() {
    let scratch = with_typist();
    let gate = "[[benchmark]]\nfile = 'typist.prc'\nrom = 'toy.rom'\ndo = ['tap 5,5', 'type ab']";
    scratch.write(GATE, gate).run("check --update").exits(0);
    let row = scratch.json("check")["results"][0].take();
    let run = scratch.result("run --gate bench-gate.toml typist");
    assert_eq!(
        (&row["name"], &run["output"]),
        (&"typist palm-v (ROM)".into(), &"Ready\nTapped\nab".into())
    );
    let busy = number(&run["cycles"]) - number(&run["breakdown"]["idle"]);
    assert!(number(&row["after"]["cycles"]) == busy && busy < number(&run["cycles"]) / 2);
    let step = scratch.json("profile --gate bench-gate.toml typist --step 2 --open-os");
    assert_eq!(step["cycles"], run["steps"][1]["cycles"]);

    scratch
        .write(GATE, gate.replace("type ab", "type abc"))
        .run("check")
        .exits(3)
        .shows(&["output changed"]);
    scratch.write(GATE, gate.replace("type ab", "type abc") + "\nignore-output = true");
    scratch.run("check").exits(3).shows(&["regressed"]);
    for (more, words) in [("size = 8", "takes no `size`"), ("step-limit = 'x'", "step-limit")] {
        scratch.write(GATE, format!("{gate}\n{more}")).run("check").fails(1, &[GATE, words]);
    }
    scratch.write(GATE, gate.replace("rom =", "#")).run("check").fails(1, &[GATE, "rom"]);
}

#[test]
fn a_library_is_called_by_its_manifest_beside_the_gate_file() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("ci")).unwrap();
    scratch.write("ci/a.prc", library("glibs/adler32", FourCc::GLIB).to_bytes().unwrap());
    scratch.write("ci/a.toml", include_str!("stored/v1/manifest.toml"));
    scratch.write(
        "ci/gate.toml",
        "[[benchmark]]\nfile = 'a.prc'\nmanifest = 'a.toml'\nclock = '16mhz'",
    );
    let row = scratch.json("check ci/gate.toml --update")["results"][0].take();
    let direct = scratch.result("run ci/a.prc --manifest ci/a.toml");
    assert_eq!(row["after"]["cycles"], direct["cycles"]);
    scratch.run("check ci/gate.toml adler-32").exits(0).shows(&["1 unchanged"]);
}

#[track_caller]
fn assert_fails_in_every_report(scratch: &Scratch, name: &str, cause: &str) {
    let before = scratch.read(BASELINE);
    for update in ["", "--update"] {
        let reports = "--report junit=j --report markdown=m --report bencher=b --report github=g";
        let ran = scratch.run(&format!("check {update} --format json {reports}")).exits(1);
        let results = &ran.json()["results"];
        let row = entry(results, "name", name);
        assert_eq!((&row["status"], &row["failed"]), (&"error".into(), &true.into()));
        assert!(row["notes"][0].as_str().unwrap().contains(cause), "{row}");
        assert_eq!(entry(results, "name", "arc4 paper ideal 16B")["status"], "unchanged");
        assert!(list(results).iter().all(|row| row["status"] != "missing"), "{results}");
        for report in ["j", "m", "b", "g"].map(|file| scratch.read_text(file)) {
            assert!(report.contains(name) && report.contains("error"), "{report}");
        }
    }
    assert_eq!(scratch.read(BASELINE), before);
}

#[test]
fn an_entry_that_does_not_load_fails_alone() {
    let scratch = with_two();
    scratch.run("check --update").exits(0);
    std::fs::remove_file(scratch.path("fnv.elf")).unwrap();
    assert_fails_in_every_report(&scratch, "aes tuned palm-v 8B", "fnv.elf");
    scratch.write(GATE, TWO.replace("file = \"fnv.elf\"", "sources = 'src/*.c'"));
    assert_fails_in_every_report(&scratch, "aes tuned palm-v 8B", "matches 'src/*.c'");
}

const MIX: &str = "static __attribute__((noinline)) int mix(int x) \
                   { for (volatile int i = 0; i < COUNT; i++) x += i; return x; }\n\
                   int from_FILE(int x) { return (mix(x) & 0) + 1; }\n";

fn write_program(scratch: &Scratch, folder: &str, count_in_a: &str, before_a: &str) {
    std::fs::create_dir_all(scratch.path(folder)).unwrap();
    let mix = |file, count| MIX.replace("FILE", file).replace("COUNT", count);
    scratch.write(&format!("{folder}/a.c"), format!("{before_a}{}", mix("a", count_in_a)));
    scratch.write(&format!("{folder}/b.c"), mix("b", "300"));
    let main = "int from_a(int), from_b(int); int main(void) { return from_a(1) + from_b(2); }";
    scratch.write(&format!("{folder}/main.c"), main).write(&format!("{folder}/notes.txt"), "");
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_explains_growth_by_function_and_file_and_reports_its_errors() {
    let scratch = Scratch::new();
    write_program(&scratch, "src/deep", "100", "");
    let program = "name = 'aes'\nsources = 'src/**/*'\nprogram = true\ndevice = 'ideal'";
    let arc4 = &TWO[TWO.rfind("[[").unwrap()..];
    scratch.write(GATE, format!("[[benchmark]]\n{program}\n{arc4}")).run("check --update").exits(0);

    write_program(&scratch, "src/deep", "110", "");
    let row = scratch.run("check --explain --format json").exits(3).json()["results"][0].take();
    let [grown] = list(&row["grown_functions"]) else { panic!("{row}") };
    assert_eq!(grown["name"], "mix (a.c)");
    scratch.run("check --explain").exits(3).shows(&["mix (a.c): +"]);

    write_program(&scratch, "src/deep", "undeclared", "");
    assert_fails_in_every_report(&scratch, "aes ideal", "undeclared");
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_pairs_a_renamed_guest_although_its_image_holds_its_name() {
    let scratch = Scratch::new();
    scratch.write("a.c", include_str!("../crates/bench-runner/examples/my_arc4.c"));
    let gate =
        "[[benchmark]]\nname = 'old'\nsources = '*.c'\nlike = 'arc4'\ndevice = 'ideal'\nsize = 8";
    scratch.write(GATE, gate).run("check --update").exits(0);
    scratch.write(GATE, gate.replace("'old'", "'a-much-longer-name'"));
    scratch.run("check").exits(0).shows(&["1 unchanged", "as 'old tuned"]);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_profiles_pair_static_functions_by_their_files() {
    let scratch = Scratch::new();
    write_program(&scratch, "old", "100", "");
    write_program(&scratch, "new", "110", "int extra(int x) { return x; }\n");
    for folder in ["old", "new"] {
        scratch.run(&format!("build --program {folder} -o {folder}.elf")).exits(0);
    }
    let difference = scratch.json("profile old.elf new.elf --device ideal");
    for view in ["functions", "lines", "instructions"] {
        let of_b = list(&difference[view])
            .iter()
            .filter(|row| row["name"].as_str().unwrap().contains("b.c"));
        assert!(
            of_b.clone().count() > 0 && of_b.clone().all(|row| row["before"] == row["after"]),
            "{view}"
        );
    }
    assert_eq!(difference["functions"][0]["name"], "mix (a.c)");
    scratch.run("profile new.elf --annotate=mix").exits(0).shows(&[" (a.c)", " (b.c)"]);
}
