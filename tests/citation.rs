//! What a report says of its own origin, and how the build finds its commit.

#[path = "../crates/bench-runner/build/commit.rs"]
mod commit;

use std::process::Command;

use crate::support::{Ran, Scratch, list};

#[test]
fn a_report_names_its_paper_its_guests_and_the_command_that_repeats_it() {
    let scratch = Scratch::new();
    let replay = scratch.json("replay OLSON --table figure-1 --no-cache --jobs 1 --out report");
    let provenance = &replay["provenance"];
    let command = provenance["command"].as_str().unwrap();
    assert_eq!(command, "bench-runner replay olson --table figure-1");
    let again = format!("{} --no-cache", command.trim_start_matches("bench-runner"));
    assert_eq!(scratch.json(&again), replay);
    assert_eq!(provenance["timing_model"], bench_measure::run::timing_model_hash().unwrap());

    let run = &scratch.result("run rc6")["provenance"];
    let guest = list(&provenance["guests"]).iter().find(|guest| guest["benchmarks"][0] == "rc6");
    let guest = guest.unwrap();
    assert_eq!(
        [&guest["sha256"], &guest["compiler"], &guest["flags"]],
        [&run["image_sha256"], &run["compiler"], &run["flags"]]
    );
    let facts = [&guest["sha256"], &guest["compiler"], &provenance["timing_model"]];
    let facts = facts.into_iter().chain(provenance["commit"].get("hash"));
    let paper = "Erik Olson and Woojin Yu: Encryption for Mobile Computing.";
    for fact in facts.map(|fact| fact.as_str().unwrap()).chain([paper]) {
        for file in ["index.html", "report.md", "report.tex"] {
            assert!(scratch.read_text(&format!("report/{file}")).contains(fact), "{file}: {fact}");
        }
    }
}

#[test]
fn the_citation_file_has_this_version() {
    let version = format!("version: {}", bench_io::VERSION);
    assert!(include_str!("../CITATION.cff").lines().any(|line| line == version));
}

#[test]
fn a_package_has_the_commit_that_cargo_recorded() {
    let scratch = Scratch::new();
    assert!(commit::find(&scratch.path("")).is_none());
    for (more, is_modified) in [("", false), (",\n \"dirty\": true", true)] {
        scratch.write(".cargo_vcs_info.json", format!("{{\"git\": {{\"sha1\": \"12ab\"{more}}}}}"));
        let found = commit::find(&scratch.path("")).unwrap();
        assert_eq!((&*found.hash, found.is_modified), ("12ab", is_modified));
    }
}

#[test]
fn a_checkout_has_its_own_commit_and_a_vendored_copy_has_none() {
    let scratch = Scratch::new();
    let git = |line: &str| {
        let mut git = Command::new("git");
        git.env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .current_dir(scratch.path(""));
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]);
        Ran::of(git.args(line.split(' '))).exits(0).stdout
    };
    let (own, vendored) = ("crates/bench-runner", "vendor/crates/bench-runner");
    for folder in [own, vendored] {
        scratch.write(&format!("{folder}/Cargo.toml"), "");
    }
    for line in ["init", "add .", "commit -m first"] {
        git(line);
    }
    assert!(commit::find(&scratch.path(vendored)).is_none());

    // Cargo leaves this file in its checkout of a git URL.
    scratch.write(".cargo-ok", "");
    let found = commit::find(&scratch.path(own)).unwrap();
    assert_eq!((&*found.hash, found.is_modified), (git("rev-parse HEAD").trim(), false));
    let branch = scratch.path(&format!(".git/{}", git("symbolic-ref HEAD").trim()));
    assert!(found.depends_on.contains(&branch), "{found:?}");
    scratch.write("guest/new.c", "");
    assert!(commit::find(&scratch.path(own)).unwrap().is_modified);
}
