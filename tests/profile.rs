//! `profile`

use std::process::Command;

use palmos_hle::{Database, FourCc};
use serde_json::{Value, json};

use crate::period::with_binaries;
use crate::rom::with_toy_rom;
use crate::support::{Ran, Scratch, elf, entry, list, number, sum, with_leaks};

/// The rows are counted event by event, and the result comes from the machine's own books.
#[track_caller]
fn assert_adds_up(profile: &Value, result: &Value) {
    let part = |name: &str| number(&result["breakdown"][name]);
    assert_eq!(profile["breakdown"], result["breakdown"]);
    assert_eq!(sum(&profile["functions"], "self_cycles"), result["cycles"]);
    assert_eq!(sum(&profile["stacks"], "cycles"), result["cycles"]);
    for view in ["lines", "types", "disassembly"] {
        assert_eq!(
            sum(&profile[view], "cycles"),
            part("execution") + part("wait_states"),
            "{view}"
        );
        assert_eq!(sum(&profile[view], "executions"), result["instructions"], "{view}");
    }
    let os_calls =
        list(&profile["functions"]).iter().filter(|function| function["kind"] == "os_call");
    assert_eq!(
        os_calls.map(|function| number(&function["self_cycles"])).sum::<u64>(),
        part("os_calls")
    );
}

fn function(profile: &Value, name: &str) -> [u64; 3] {
    let function = entry(&profile["functions"], "name", name);
    ["calls", "self_cycles", "inclusive_cycles"].map(|field| number(&function[field]))
}

#[test]
#[cfg(feature = "translator")]
fn the_jit_gives_the_interpreters_profile() {
    let scratch = with_toy_rom();
    scratch.write_image("calls.elf", "kernels/calls").write_image("leaks.elf", "programs/leaks");
    for what in [
        "calls.elf",
        "leaks.elf",
        "rc5 --size 1KB --phase bulk --samples 2",
        "mod-mul --calls 3",
        "arc4 --rom toy.rom",
    ] {
        let profile = |engine| scratch.json(&format!("profile {what} --engine {engine}"));
        assert_eq!(profile("translator"), profile("interpreter"), "{what}");
    }
}

#[test]
fn the_totals_are_those_of_run_and_exec() {
    let scratch = with_toy_rom();
    scratch.write_image("leaks.elf", "programs/leaks");
    for (command, what) in [
        ("run", "arc4"),
        ("run", "arc4 --size 20KB --clock 20mhz --calls 2 --set link=bundled"),
        ("run", "des --size 64 --device one-wait --variant tuned"),
        ("run", "rsa-public --set bits=128 --ram-waits 5"),
        ("run", "arc4 --rom toy.rom"),
        ("exec", "leaks.elf"),
    ] {
        let result = scratch.result(&format!("{command} {what}"));
        assert_adds_up(&scratch.json(&format!("profile {what}")), &result);
    }
}

#[test]
fn phases_and_samples_add_up_too() {
    let scratch = Scratch::new();
    let result = scratch.result("run arc4 --calls 3");
    for phase in ["setup", "bulk"] {
        let profile = scratch.json(&format!("profile arc4 --calls 3 --phase {phase}"));
        assert_eq!(sum(&profile["functions"], "self_cycles"), result[format!("{phase}_cycles")]);
    }
    let samples = &scratch.result("run arc4 --samples 3")["samples"];
    let profile = scratch.json("profile arc4 --samples 3");
    assert_eq!(sum(&profile["functions"], "self_cycles"), sum(samples, "cycles"));
    assert_eq!(function(&profile, "guest_setup")[0], 3);
}

/// The clocks are from the manual's tables.
#[test]
fn functions_lines_and_types_have_their_own_clocks() {
    let profile = with_leaks().json("profile leaks.elf --device ideal");
    let count_down = 4 + 9 * 10 + 14 + 16;
    assert_eq!(function(&profile, "count_down"), [1, count_down, count_down]);
    assert_eq!(function(&profile, "choose"), [1, 18 + 16 + 10 + 16, 60 + count_down]);
    assert_eq!(function(&profile, "main"), [1, 5 * 18 + 16, number(&profile["cycles"])]);
    let ([_, own, all], [calls, os_call, _]) =
        (function(&profile, "fill"), function(&profile, "[MemSet]"));
    assert_eq!((calls, own + os_call), (1, all));

    let expected = json!({"mnemonic": "dbf", "executions": 10, "cycles": 104});
    assert_eq!(entry(&profile["types"], "mnemonic", "dbf"), &expected);
    let line = entry(&profile["lines"], "function", "count_down");
    let source = include_str!("../guest/programs/leaks.S");
    assert!(source.lines().nth(number(&line["line"]) as usize - 1).unwrap().contains("dbf"));
    assert_eq!((&line["file"], &line["cycles"]), (&"programs/leaks.S".into(), &104.into()));
}

#[test]
fn each_view_and_format_shows_them() {
    let scratch = with_leaks();
    let show = |flags: &str, parts: &[&str]| {
        scratch.run(&format!("profile leaks.elf --device ideal {flags}")).exits(0).shows(parts)
    };
    show("--top 2", &["inclusive", "count_down", "5 other rows", "[MemSet]", "100.0%"]);
    show("--by line", &["programs/leaks.S:"]);
    show("--by instruction", &["dbf d1,", "count_down+0x2"]);
    show("--by type", &["mulu"]);
    show("--annotate choose", &["choose: 60 cycles", "124 in count_down", "..."]);
    show("--format folded", &["\nmain;choose;count_down 124\n", "\nmain;fill;[MemSet] "]);
    show("--format callgrind", &["events: Cycles", "calls=1 0x"]);
    show("--format svg", &["<svg ", "<title>choose: 184 cycles"]);
}

#[test]
fn code_without_symbols_is_divided_by_its_calls() {
    let scratch = Scratch::new();
    // BSR.S twice to a function that calls itself until D1 runs out.
    let code = [0x7202, 0x6106, 0x7200, 0x6102, 0x4E75, 0x5341, 0x6B02, 0x61FA, 0x4E75];
    let profile = scratch.write("a.elf", elf(&code)).json("profile a.elf --device ideal");
    let recursive = 4 * (4 + 16) + 2 * (8 + 18) + 2 * 10;
    assert_eq!(function(&profile, "a.elf+0xA"), [4, recursive, recursive]);
    assert_eq!(function(&profile, "a.elf+0x0"), [1, 60, 60 + recursive]);

    // The first call goes three deep and the second one; a recursive call adds nothing.
    let instructions = list(&profile["calls"]).iter().map(|call| number(&call["instructions"]));
    assert_eq!(Vec::from_iter(instructions), [4 + 4 + 3, 3, 0]);
    let callgrind = scratch.run("profile a.elf --device ideal --format callgrind").exits(0);
    callgrind.shows(&["calls=1 0x400a 0\n0x4006 0 30 3\n"]);
}

#[test]
fn a_prc_is_named_by_its_trailers_and_names_stay_text() {
    let code = [&b"\x61\x0A\x4E\x75\x84Main\0\0\0"[..], b"\x70\x00\x4E\x75\x85F<a,>\0\0"].concat();
    let application = Database::new("A&B", FourCc::APPLICATION, FourCc(*b"Test"));
    let bytes = application.with_resource(FourCc::CODE, 1, code).to_bytes().unwrap();
    let scratch = Scratch::new();
    let profile = scratch.write("a&b.prc", bytes).json("profile a&b.prc --device ideal");
    assert_eq!(
        (function(&profile, "Main"), function(&profile, "F<a,>")),
        ([1, 34, 54], [1, 20, 20])
    );
    scratch.run("profile a&b.prc --format svg").exits(0).shows(&["a&amp;b.prc", "F&lt;a,&gt;"]);

    // A file's name is all that this program's function has.
    if cfg!(unix) {
        let mut command = scratch.write("a;\n.elf", elf(&[0x4E75])).command();
        command.args(["profile", "a;\n.elf", "--device", "ideal", "--format", "folded"]);
        assert_eq!(Ran::of(&mut command).exits(0).stdout, "a:?.elf+0x0 16\n");
    }
}

#[test]
fn a_difference_is_of_two_runs_or_saved_profiles() {
    let scratch = with_leaks();
    let saved = scratch.json("profile leaks.elf --device ideal");
    scratch.write("old.JSON", format!("\u{FEFF}{saved:#}").replace('\n', "\r\n"));
    let difference = scratch.json("profile old.JSON leaks.elf --device ideal --multiply-clocks 4");
    let change = json!({"name": "mulu", "before": 38, "after": 4});
    assert_eq!(difference["types"][0], change);
    for view in ["functions", "lines", "instructions", "types"] {
        for side in ["before", "after"] {
            assert_eq!(sum(&difference[view], side), difference["total"][side]);
        }
    }
    let both = scratch.run("profile arc4 --device palm-v,ideal").exits(0);
    both.shows(&["before: arc4", "gone  [refresh]", "guest_process"]);
    scratch.run("profile old.JSON old.JSON --phase bulk").fails(2, &["not run again"]);
}

#[test]
fn mistakes_are_named() {
    let scratch = with_leaks();
    scratch
        .write("run.json", scratch.json("run arc4").to_string())
        .write("new.json", r#"{"schema":2}"#);
    for (line, code, words) in [
        ("run.json arc4", 1, "not a profile"),
        ("new.json arc4", 1, "schema 2"),
        ("arc4 seal ssc2", 2, "or two"),
        ("arc4 seal --format svg", 2, "table or as JSON"),
        ("leaks.elf --size 5", 2, "takes no --size"),
        ("leaks.elf --phase bulk", 2, "no phases"),
        ("leaks.elf --annotate chose", 2, "did you mean 'choose'"),
        ("missing.elf", 1, "missing.elf"),
    ] {
        scratch.run(&format!("profile {line}")).fails(code, &[words]);
    }
}

#[test]
#[ignore = "needs valgrind"]
fn callgrind_annotate_finds_the_same_cycles() {
    let scratch = with_leaks();
    let profile = scratch.json("profile leaks.elf");
    scratch.write("out", scratch.run("profile leaks.elf --format callgrind").exits(0).stdout);
    for (inclusive, field) in [("no", "self_cycles"), ("yes", "inclusive_cycles")] {
        let mut command = Command::new("callgrind_annotate");
        command.args(["--auto=no", "--threshold=100", &format!("--inclusive={inclusive}")]);
        let ran = Ran::of(command.arg(scratch.path("out"))).exits(0);
        assert_eq!(ran.stderr, "");
        let cycles = |label: &str| {
            let line = ran.stdout.lines().find(|line| line.contains(label)).expect(label);
            line.split_whitespace().next().unwrap().replace(',', "")
        };
        assert_eq!(cycles("PROGRAM TOTALS"), profile["cycles"].to_string());
        for function in list(&profile["functions"]) {
            let label = format!(":{}", function["name"].as_str().unwrap());
            assert_eq!(cycles(&label), function[field].to_string(), "{label}");
        }
        let own = list(&profile["disassembly"]).iter().filter(|row| row["function"] == "main");
        let expected = match inclusive {
            "yes" => number(&profile["instructions"]),
            _ => own.map(|row| number(&row["executions"])).sum(),
        };
        let main = ran.stdout.lines().find(|line| line.contains(":main")).unwrap();
        let instructions = main.split(')').nth(1).unwrap().split_whitespace().next().unwrap();
        assert_eq!(instructions.replace(',', ""), expected.to_string(), "{main}");
    }
}

#[test]
#[ignore = "needs PALM_BINARIES"]
fn half_of_wongs_des_goes_on_copying_tables() {
    let scratch = with_binaries(&["DESLib.prc"]);
    let profile = scratch.json("profile DESLib.prc");
    assert_adds_up(&profile, &scratch.result("run DESLib.prc"));
    assert_eq!(profile["functions"][0]["name"], "DESFunction");
    let loops = list(&profile["disassembly"]).windows(2).filter(|pair| {
        pair[0]["text"] == "move.l (a0)+,(a1)+" && pair[0]["function"] == "DESFunction"
    });
    let copying: u64 = loops.flatten().map(|row| number(&row["cycles"])).sum();
    let share = copying as f64 / number(&profile["cycles"]) as f64;
    assert!((0.45..0.55).contains(&share), "{share}");
}
