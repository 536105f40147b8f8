//! `replay` and `explore`.

use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use serde_json::Value;

use crate::period::with_binaries;
use crate::support::{Scratch, list, number};

/// 24 short runs.
const HASHES: &str = "replay cryptopalm --table 5";

pub(crate) fn cell<'a>(document: &'a Value, row: &str, column: &str) -> &'a Value {
    list(&document["cells"])
        .iter()
        .find(|cell| cell["row"] == row && cell["column"] == column)
        .unwrap()
}

pub(crate) fn figure(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// What the cell's own command gives.
fn rerun(scratch: &Scratch, cell: &Value) -> Value {
    scratch.result(cell["commands"][0].as_str().unwrap().trim_start_matches("bench-runner"))
}

#[test]
fn a_cell_is_what_its_command_measures() {
    let scratch = Scratch::new();
    let replay = scratch.json(&format!("{HASHES} --no-cache"));
    assert_eq!(list(&replay["cells"]).len(), 24);

    let md5 = cell(&replay, "MD5 VZ 33 MHz", "512");
    let run = rerun(&scratch, md5);
    assert_eq!((number(&run["clock_hz"]), number(&run["bytes"])), (33_161_216, 64));
    assert_eq!([&md5["paper"], &md5["table"], &md5["code"]], ["cryptopalm", "5", "reconstruction"]);
    let (published, measured) = (figure(&md5["published"]), figure(&md5["measured"]));
    assert_eq!(published, 2367.0);
    assert!((measured / figure(&run["seconds"]) - 1e6).abs() < 1e-3);
    assert!((figure(&md5["error"]) - (measured / published - 1.0)).abs() < 1e-12);

    let misprint = cell(&replay, "SHA-1 VZ 33 MHz", "4096");
    assert!(misprint["erratum"].is_string() && md5["erratum"].is_null());
    assert_eq!(misprint["published"], 28749.0);
    let verdict = |words: &str| {
        let mut claims = list(&replay["claims"]).iter();
        claims
            .find(|claim| claim["claim"].as_str().unwrap().contains(words))
            .map(|claim| &claim["verdict"])
    };
    assert_eq!(verdict("up to 256 bits").unwrap(), "holds");
    assert_eq!(verdict("logarithm").unwrap(), "does not hold");
    assert_eq!(verdict("AES is faster"), None);
}

#[test]
fn a_cell_says_how_many_calls_ran_and_a_large_gap_is_explained() {
    let scratch = Scratch::new();
    let replay = scratch.json("replay wong --table 2 --cache runs");
    let short = cell(&replay, "2KB", "V");
    assert!(short["fitted"].is_string());
    assert_eq!(short["calls"], 256);
    assert_eq!(short["ticks"], rerun(&scratch, short)["ticks"]);
    scratch.run("replay WONG --table table2 --cache runs").exits(0).shows(&[
        "30,768",
        "1 sample of 256 calls ran, where the paper states 30 of 512",
        "ARC4 is too fast",
        "Instructions: move",
    ]);
}

#[test]
fn quick_says_what_it_left_out() {
    let (scratch, line) = (Scratch::new(), "replay potlapally --table 2 --quick --no-cache");
    let replay = scratch.json(line);
    assert_eq!((list(&replay["left_out"]).len(), list(&replay["cells"]).len()), (21, 0));
    scratch.run(line).exits(0).shows(&["Table II: Input Block Size", "left out 21 cells"]);
}

#[test]
fn instruction_types_add_up_and_the_rotator_is_the_cpus() {
    let scratch = Scratch::new();
    let replay = scratch.json("replay olson --table figure-2 --no-cache");
    let rc6 = list(&replay["cells"]).iter().filter(|cell| cell["row"] == "RC6");
    assert!((rc6.map(|cell| figure(&cell["measured"])).sum::<f64>() - 100.0).abs() < 1e-9);
    assert!(figure(&cell(&replay, "RC6", "multiply/divide")["measured"]) > 10.0);
    assert_eq!(cell(&replay, "RC5", "multiply/divide")["measured"], 0.0);

    let replay = scratch.json("replay olson --table rotation --no-cache");
    let [variable, fixed] =
        ["rotate instruction", "8-clock rotator"].map(|column| cell(&replay, "RC5", column));
    // Only the stock rotator's time depends on the data.
    assert!(figure(&variable["spread"]["most"]) < figure(&fixed["measured"]));
    assert!(figure(&variable["spread"]["least"]) < figure(&variable["measured"]));
    assert!(fixed["spread"].is_null());
}

#[test]
fn a_report_folder_holds_every_format_and_fetches_nothing() {
    let scratch = Scratch::new();
    let line = "replay olson --table figure-1 --cache runs";
    scratch.run(&format!("{line} --out a/b")).exits(0).shows(&["Twofish", "Conclusions"]);
    for (format, file) in [
        ("json", "report.json"),
        ("csv", "cells.csv"),
        ("latex", "report.tex"),
        ("html", "index.html"),
    ] {
        let printed = scratch.run(&format!("{line} --format {format}")).exits(0).stdout;
        assert_eq!(printed, scratch.read_text(&format!("a/b/{file}")), "{format}");
    }
    assert_eq!(scratch.read_text("a/b/cells.csv").lines().count(), 1 + 5 * 9);
    assert!(scratch.read_text("a/b/report.md").contains("](olson-figure-1.svg)"));
    let html = scratch.read_text("a/b/index.html");
    assert!(html.contains(&scratch.read_text("a/b/olson-figure-1.svg")));
    assert!(html.find("Conclusions").unwrap() < html.find("<table>").unwrap());
    assert!(
        ["src=", "<script", "<link", "url(", "href=\"http"]
            .iter()
            .all(|fetch| !html.contains(fetch))
    );
}

#[test]
fn finished_runs_survive_a_kill() {
    let scratch = Scratch::new();
    let line = format!("{HASHES} --cache runs --jobs 1 --format json");
    let mut command = scratch.command();
    let mut child = command.args(line.split(' ')).stdout(Stdio::null()).spawn().unwrap();
    let has_run = || {
        let mut files = fs::read_dir(scratch.path("runs")).into_iter().flatten().flatten();
        files.any(|file| file.path().extension().is_some_and(|extension| extension == "json"))
    };
    while !has_run() && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(2));
    }
    child.kill().and_then(|()| child.wait()).unwrap();

    let resumed = scratch.run(&line).exits(0);
    assert!(resumed.stderr.contains("Reusing"), "{}", resumed.stderr);
    assert_eq!(resumed.json(), scratch.json(&format!("{HASHES} --no-cache")));
}

#[test]
fn shards_merge_into_the_same_report_or_say_what_is_wrong() {
    let scratch = Scratch::new();
    let replay = |more: &str| scratch.run(&format!("{HASHES} --no-cache {more}"));
    replay("--shard 1/3 --out parts").exits(0);
    replay("--shard 3/3 --out parts").exits(0);
    replay("--merge parts").fails(1, &["the shards lack", "add shard 2/3"]);

    let second = replay("--shard 2/3").exits(0).stdout;
    scratch.write("second.json", format!("\u{FEFF}{}", second.replace('\n', "\r\n")));
    assert_eq!(replay("--merge parts second.json").exits(0).stdout, replay("").stdout);
    scratch.run("replay olson --merge parts second.json").fails(1, &["the same paper"]);

    scratch.write("other.json", second.replacen("\"build\": \"", "\"build\": \"0", 1));
    replay("--merge parts other.json").fails(1, &["other.json", "another build"]);
    scratch.write("edited.json", second.replacen("\"cycles\": ", "\"cycles\": 1", 1));
    replay("--merge parts edited.json").fails(1, &["edited.json", "have been changed"]);
    scratch.write("cut.json", &second[..second.len() / 2]);
    replay("--merge parts cut.json").fails(1, &["cut.json", "not a whole file"]);
    scratch.write("survey.json", second.replace("\"kind\": \"", "\"kind\": \"other::"));
    replay("--merge parts survey.json").fails(1, &["survey.json", "another command"]);
    let report = replay("--format json").stdout;
    for wrong in [report.as_bytes(), b"<!doctype html>", b"\x7FELF\xFF"] {
        scratch.write("wrong", wrong);
        replay("--merge parts wrong").fails(1, &["wrong: not a shard"]);
    }
    scratch.run("replay olson --merge second.json").fails(1, &["the same paper"]);
}

#[test]
fn explore_ranks_what_run_measures() {
    let scratch = Scratch::new();
    let line = "explore --stage 3 --set Multiplier=Normalising --set block-bits=512 --no-cache";
    let stage = &scratch.json(line)["stages"][0];
    let ranked = list(&stage["configurations"]);
    assert_eq!((ranked.len(), number(&stage["stage"])), (2 * 3 * 3, 3));
    assert!(ranked.is_sorted_by_key(|point| number(&point["cycles"])));
    let command = ranked[0]["command"].as_str().unwrap().trim_start_matches("bench-runner");
    assert_eq!(scratch.result(command)["cycles"], ranked[0]["cycles"]);

    let theirs = &stage["published_best"];
    assert_eq!(&ranked[number(&theirs["rank"]) as usize - 1], theirs);
    assert_eq!(theirs["options"]["cache"], "intra-mm");
    assert!(stage["conventional"]["rank"].is_null() && figure(&ranked[0]["speed_up"]) > 2.0);
}

#[test]
fn the_leaders_run_with_further_seeds_in_shards_too() {
    let scratch = Scratch::new();
    let line = "explore --stage 3 --set multiplier=normalising --set block-bits=512 --cache runs";
    let whole = scratch.json(line);
    let (stage, ranked) = (&whole["stages"][0], list(&whole["stages"][0]["configurations"]));
    let leaders: Vec<_> =
        ranked.iter().take_while(|point| list(&point["cycles_by_seed"]).len() == 5).collect();
    assert_eq!((leaders.len(), ranked.len()), (10, 18));

    let command = ranked[1]["command"].as_str().unwrap().trim_start_matches("bench-runner");
    let reseeded = scratch.result(&format!("{command} --seed 4"));
    assert_eq!(reseeded["cycles"], ranked[1]["cycles_by_seed"][3]);
    assert_ne!(reseeded["cycles"], ranked[1]["cycles"]);
    let keeps_its_rank =
        |point: &&&Value| list(&point["rank_by_seed"]).iter().all(|rank| *rank == point["rank"]);
    let stable = leaders.iter().take_while(keeps_its_rank).count();
    assert_eq!(stage["stability"]["stable_places"], stable);
    scratch.run(line).exits(0).shows(&["rank by seed", "With 5 seeds for the fastest 10"]);

    for shard in ["1/2", "2/2"] {
        scratch.run(&format!("{line} --shard {shard} --out parts")).exits(0);
    }
    assert_eq!(scratch.json(&format!("{line} --merge parts")), whole);
}

#[test]
fn mistakes_are_named_before_anything_runs() {
    let scratch = Scratch::new();
    scratch.write("file", "").write("broken/src/arc4lib.PRC", "not a library");
    scratch.write("none/.git/ARC4Lib.prc", "");
    for (line, code, words) in [
        ("replay wang", 2, "wong"),
        ("replay wong --table 14", 2, "wong has 1, 2, 3"),
        ("replay wong --shard 0/2", 2, "from 1 to N"),
        ("replay wong --out file", 1, "name a folder"),
        ("replay wong --cache file", 1, "name a folder"),
        ("replay wong --originals none", 1, "ARC4Lib.prc and DESLib.prc"),
        ("replay wong --originals broken", 1, "arc4lib.PRC"),
        ("replay wong --merge .", 1, "no shard is here"),
        ("explore --stage 4", 2, "1..=3"),
        ("explore --set cash=none", 2, "did you mean 'cache'"),
        ("explore --set stage=1", 2, "--stage"),
    ] {
        scratch.run(line).fails(code, &[words]);
    }
}

#[test]
#[ignore = "needs PALM_BINARIES"]
fn the_genuine_binary_is_found_in_a_clone_and_runs_beside_our_code() {
    let scratch = with_binaries(&["ARC4Lib.prc"]);
    scratch.write("clones/ARC4/bin/arc4lib.prc", scratch.read("ARC4Lib.prc"));
    scratch.write("clones/ARC4Lib.prc", "an older build");
    let line = "replay wong --table 2,bundled --cache runs";
    let ran = scratch.run(&format!("{line} --originals clones --format json")).exits(0);
    for words in ["Found ARC4Lib.prc at clones/ARC4/bin/arc4lib.prc", "has no DESLib.prc"] {
        assert!(ran.stderr.contains(words), "{}", ran.stderr);
    }
    let (replay, without) = (ran.json(), scratch.json(line));
    assert_eq!(list(&replay["cells"]).len(), 6 + 24);
    for (cell, ours) in list(&replay["cells"]).iter().zip(list(&without["cells"])) {
        if cell["table"] == "2" || cell["row"] == "ARC4" {
            assert_eq!(cell["code"], "original");
            assert_eq!(cell["reconstruction"]["measured"], ours["measured"]);
        } else {
            assert_eq!(cell, ours);
        }
    }
    let original = cell(&replay, "2KB", "V");
    let width = figure(&original["uncertainty"]["most"]) / figure(&original["measured"]) - 1.0;
    assert!((width - figure(&replay["error_bounds"]["board"])).abs() < 1e-9);
    let hash = replay["provenance"]["originals"][0]["sha256"].as_str().unwrap();
    assert!(hash.starts_with("b9154a2e"), "{hash}");
}
