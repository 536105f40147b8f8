//! `check` and `compare`

use serde_json::{Value, json};

use crate::support::{Ran, Scratch, number};

const BASELINE: &str = "bench-baseline.toml";
const GATE: &str = "[[benchmark]]\nname = \"arc4\"\ndevice = \"palm-v\"\nsize = 64\n";

fn recorded(gate: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("bench-gate.toml", gate).run("check --update").exits(0).shows(&["Recorded"]);
    scratch
}

fn value_of(scratch: &Scratch, key: &str) -> String {
    let text = scratch.read_text(BASELINE);
    text.lines().find_map(|line| line.strip_prefix(&format!("{key} = "))).unwrap().to_owned()
}

fn edit(scratch: &Scratch, key: &str, value: &str) {
    let line = format!("\n{key} = {}", value_of(scratch, key));
    let text = scratch.read_text(BASELINE).replacen(&line, &format!("\n{key} = {value}"), 1);
    scratch.write(BASELINE, text);
}

fn add_cycles(scratch: &Scratch, amount: i64) {
    let cycles: i64 = value_of(scratch, "cycles").parse().unwrap();
    edit(scratch, "cycles", &(cycles + amount).to_string());
}

#[test]
fn a_baseline_is_sorted_and_holds_what_run_measures() {
    let scratch = recorded("[[benchmark]]\nname = \"ssc2\"\n[[benchmark]]\nname = \"arc4\"\n");
    let text = scratch.read_text(BASELINE);
    let names: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("name = ")).collect();
    assert_eq!(names[..2], ["\"arc4 paper palm-iiic 2KB\"", "\"arc4 paper palm-v 2KB\""]);
    assert_eq!(names.len(), 4);

    let run = scratch.result("run arc4 --clock 20mhz");
    assert_eq!(value_of(&scratch, "cycles"), run["cycles"].to_string());
    assert_eq!(value_of(&scratch, "output_sha256"), run["output_sha256"].to_string());
    assert_eq!(value_of(&scratch, "flags"), run["provenance"]["flags"].to_string());
    scratch.run("check").exits(0).shows(&["passes", "4 unchanged"]);
    scratch.run("check --update").exits(0);
    assert_eq!(scratch.read_text(BASELINE), text);
}

#[test]
fn a_change_of_runtime_is_named_as_a_cause() {
    let scratch = recorded(&format!("{GATE}variant = \"tuned\"\n"));
    let runtime = value_of(&scratch, "runtime");
    add_cycles(&scratch, -2);
    assert!(!scratch.run("check").exits(3).stdout.contains("runtime"));
    // As the first release wrote it.
    let unnamed = scratch.read_text(BASELINE).replace(&format!("runtime = {runtime}\n"), "");
    let note = format!("runtime changed from `period` to `{}`", runtime.trim_matches('"'));
    scratch.write(BASELINE, unnamed).run("check").exits(3).shows(&[&note]);
}

#[test]
fn two_cycles_more_fail_every_time_and_leave_the_baseline_alone() {
    let scratch = recorded(GATE);
    add_cycles(&scratch, -2);
    let before = scratch.read(BASELINE);
    for _ in 0..2 {
        scratch.run("check").exits(3).shows(&[
            "fails",
            "regressed",
            "+2",
            "+0.002%",
            "guest is the same",
        ]);
        assert_eq!(scratch.read(BASELINE), before);
    }
    scratch.run("check --limit cycles=2").exits(0).shows(&["within limits"]);
    scratch.run("check --limit cycles=0.01%").exits(0);
    scratch.run("check --limit cycles=1,stack=50%").exits(3);
    scratch.run("check --limit cycles=inf%").fails(2, &["write a count"]);
    scratch.write("bench-gate.toml", format!("limits.cycles = 2\n{GATE}")).run("check").exits(0);
    scratch
        .write("bench-gate.toml", format!("limits.cycles = 2\n{GATE}limits.cycles = 0"))
        .run("check")
        .exits(3);
}

#[test]
fn an_improvement_is_reported_and_fails_on_request() {
    let scratch = recorded(GATE);
    add_cycles(&scratch, 500);
    scratch.run("check").exits(0).shows(&["improved", "-500"]);
    scratch.run("check --fail-on-improvement").exits(3);
}

#[test]
fn growth_from_zero_is_a_regression_in_every_format() {
    let scratch = recorded(GATE);
    edit(&scratch, "heap", "0");
    let reports =
        "--report junit=j.xml --report markdown=m.md --report bencher=b --report github=g";
    let ran = scratch.run(&format!("check --limit heap=1000% --format json {reports}")).exits(3);
    let row = &ran.json()["results"][0];
    assert_eq!(
        json!([row["status"], row["failed"], row["before"]["heap_bytes"]]),
        json!(["regressed", true, 0])
    );

    let reason = "regressed: heap 0 -&gt; 516 (+516)";
    let failure = format!("<failure message=\"{reason}\">{reason}\n");
    assert!(scratch.read_text("j.xml").contains(&failure));
    for total in [r#"tests="1""#, r#"failures="1""#, r#"errors="0""#] {
        assert_eq!(
            scratch.read_text("j.xml").matches(total).count(),
            2,
            "in the report and its suite"
        );
    }
    assert!(scratch.read_text("m.md").contains("| regressed | heap | 0 | 516 | +516 |  |"));
    let [bencher, github] =
        ["b", "g"].map(|file| serde_json::from_slice::<Value>(&scratch.read(file)).unwrap());
    assert_eq!(bencher["arc4 paper palm-v 64B"]["cycles"]["value"], row["after"]["cycles"]);
    assert_eq!([&github[0]["name"], &github[0]["value"]], [&row["name"], &row["after"]["cycles"]]);

    let version_1 = scratch.run("check --format bencher-v1").exits(3).stdout;
    let (name, measures) = ("arc4 paper palm-v 64B", &bencher["arc4 paper palm-v 64B"]);
    assert_eq!(
        serde_json::from_str::<Value>(&version_1).unwrap(),
        json!({ name: [{ "measures": measures }] })
    );
}

#[test]
fn code_that_got_faster_by_going_wrong_fails() {
    let scratch = Scratch::new();
    scratch.write_image("fnv.elf", "fixtures/fnv_relocated");
    scratch
        .write("bench-gate.toml", "[[benchmark]]\nfile = \"fnv.elf\"\nsize = 8")
        .run("check --update")
        .exits(0);

    let mut image = scratch.read("fnv.elf");
    let basis = image
        .windows(8)
        .position(|window| window == 0xCBF2_9CE4_8422_2325u64.to_be_bytes())
        .unwrap();
    image[basis..][..8].fill(0);
    scratch
        .write("fnv.elf", image)
        .run("check --limit cycles=50%")
        .exits(3)
        .shows(&["output changed"]);
    assert_eq!(scratch.run("check --format bencher").stdout.trim(), "{}");
}

#[test]
fn the_worst_of_several_seeds_counts() {
    let scratch = recorded("[[benchmark]]\nname = \"ssc2\"\ndevice = \"ideal\"\nseeds = [1, 2, 3]");
    let cycles = [1, 2, 3].map(|seed| {
        number(&scratch.result(&format!("run ssc2 --device ideal --seed {seed}"))["cycles"])
    });
    assert_ne!(cycles.iter().min(), cycles.iter().max());
    assert_eq!(value_of(&scratch, "cycles"), cycles.iter().max().unwrap().to_string());
}

#[test]
fn what_is_missing_is_an_error() {
    let scratch = recorded(GATE);
    scratch.run("check --baseline absent.toml").fails(1, &["absent.toml", "--update"]);
    assert!(!scratch.path("absent.toml").exists());
    scratch.write("bench-gate.toml", GATE.replace("arc4", "ssc2"));
    scratch.run("check").exits(1).shows(&["not in the baseline", "not in the gate"]);
}

#[test]
fn a_change_in_the_emulator_is_told_apart() {
    let scratch = recorded(GATE);
    edit(&scratch, "bench_runner", "\"0.0.1\"");
    edit(&scratch, "timing_model", "\"00\"");
    scratch.run("check").exits(0).shows(&["from 0.0.1", "timing model has changed"]);
    edit(&scratch, "version", "2");
    scratch.run("check").fails(1, &["version 1"]);
}

#[test]
fn a_failed_update_keeps_the_old_baseline() {
    let scratch = recorded(GATE);
    let before = scratch.read(BASELINE);
    scratch.write_image("fnv.elf", "fixtures/fnv_relocated");
    // The message fits extended memory, but not twice.
    scratch.write("bench-gate.toml", "[[benchmark]]\nfile = \"fnv.elf\"\nsize = 30000000");
    scratch.run("check --update").fails(1, &["needs at least", "left as it was"]);
    assert_eq!(scratch.read(BASELINE), before);
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let scratch = recorded(GATE);
    let retyped = |text: &str| {
        format!("\u{FEFF}{}", text.to_uppercase().replace('\n', "  \r\n").replace("= \"", "=\" "))
    };
    scratch
        .write("bench-gate.toml", retyped(GATE))
        .write(BASELINE, retyped(&scratch.read_text(BASELINE)));
    scratch.run("check").exits(0).shows(&["1 unchanged"]);
}

#[test]
fn a_mistake_in_a_gate_is_named() {
    let scratch = Scratch::new();
    for (gate, words) in [
        (GATE.replace("size", "sise"), "`sise`"),
        (GATE.replace("arc4", "arc5"), "did you mean"),
        (GATE.replace("64", "\"big\""), "size = \"big\""),
        (format!("{GATE}limits.time = 1"), "'time' is none of"),
        (format!("{GATE}flags = [\"-O3\"]"), "only `sources`"),
        (format!("version = 2\nnew = 1\n{GATE}"), "version 1 of the format, not 2"),
        (GATE.replace("arc4", "mod-add"), "no `size`"),
        (GATE.repeat(2), "twice"),
        (String::new(), "neither"),
    ] {
        scratch.write("gate.toml", gate).run("check gate.toml --update").fails(1, &[words]);
    }
}

#[test]
fn compare_pairs_results_by_name_or_else_in_order() {
    let scratch = recorded(GATE);
    let save = |file, line| scratch.write(file, scratch.json(line).to_string());
    save("a", "run arc4 ssc2 --size 64");
    save("b", "run ssc2 arc4 --size 64 --set link=bundled");
    save("c", "run arc4 --size 64 --set link=bundled");
    save("d", "run arc4 --size 64");

    let by_name = scratch.json(&format!("compare a {BASELINE}"));
    assert_eq!(
        [&by_name["results"][0]["status"], &by_name["results"][1]["status"]],
        ["unchanged", "missing"]
    );
    scratch.run("compare d c").exits(0).shows(&["-> arc4 link=bundled", "improved", "cycles"]);
    assert_eq!(scratch.json("compare b d")["results"].as_array().unwrap().len(), 3);
    save("f", "run arc4 --size 64 --lcd-off");
    scratch.run("compare d f").exits(0).shows(&["-> arc4 paper palm-v (the LCD off) 64B"]);
    scratch.write("e", "cycles 5").run("compare a e").fails(1, &["no saved result"]);
}

#[test]
fn a_very_long_name_widens_no_other_line() {
    let scratch = recorded(GATE);
    edit(&scratch, "name", &format!("'{}'", "x".repeat(70_000)));
    let shown = scratch.run("check").exits(1).shows(&["not in the gate"]).stdout;
    assert_eq!(shown.lines().filter(|line| line.len() > 2000).count(), 1);
}

#[test]
fn an_update_replaces_a_damaged_baseline_but_no_other_file() {
    let scratch = recorded(GATE);
    let sound = scratch.read_text(BASELINE);
    scratch.write(BASELINE, format!("<<<<<<< ours\n{sound}")).run("check --update").exits(0);
    assert_eq!(scratch.read_text(BASELINE), sound);
    scratch.run("check --update --baseline bench-gate.toml").fails(1, &["not a baseline"]);
    assert_eq!(scratch.read_text("bench-gate.toml"), GATE);
}

/// As from `git show main:bench-baseline.toml`.
#[cfg(unix)]
#[test]
fn a_baseline_may_come_through_a_pipe() {
    let scratch = recorded(GATE);
    for line in ["check --baseline -", "compare /dev/stdin bench-baseline.toml"] {
        let (reader, mut writer) = std::io::pipe().unwrap();
        std::io::Write::write_all(&mut writer, &scratch.read(BASELINE)).unwrap();
        drop(writer);
        let ran = Ran::of(scratch.command().args(line.split(' ')).stdin(reader));
        ran.exits(0).shows(&["1 unchanged"]);
    }
}
