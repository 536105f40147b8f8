//! What the project says about itself: completions, man pages, and the commands in its docs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Ran, Scratch};

/// Commands that take minutes, or wait for a debugger. They pass if they are still running when
/// cut short, and no later command may need their files.
const LONG: [&str; 4] = [" replay ", " explore", " debug ", " leakage all"];
const TIMED_OUT: i32 = 124;

/// Files that users bring, or that a long command would have made. A command that names one must get
/// as far as missing it.
const BROUGHT: [&str; 13] = [
    "file.bin",
    "palmv.rom",
    "iiic.rom",
    "Lib.prc",
    "App.prc",
    "originals",
    "crypto_",
    "ascon.elf",
    "shards",
    "pilotmines.prc",
    "PQClean",
    "login.",
    "bench-gate.toml",
];

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "PowerShell"] {
        Scratch::new().run(&format!("completions {shell}")).exits(0).shows(&["replay", "clock"]);
    }
}

#[test]
fn every_command_has_a_man_page() {
    let scratch = Scratch::new();
    scratch.run("man").exits(0).shows(&[".TH bench-runner 1", r"bench\-runner\-run(1)"]);
    scratch.run("man --out pages").exits(0);
    assert!(scratch.read_text("pages/bench-runner-run.1").contains(r"\-\-clock"));
    let example = r"\&  bench\-runner costs \-\-rom palmv.rom";
    assert!(scratch.read_text("pages/bench-runner-costs.1").lines().any(|line| line == example));
}

fn project() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(project().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut pages: Vec<_> = docs.filter(|path| path.extension() == Some("md".as_ref())).collect();
    pages.sort();
    pages.extend(["README.md", "CONTRIBUTING.md"].map(|name| project().join(name)));
    pages
}

/// The lines of a page's code blocks that run the program.
fn commands(page: &str) -> Vec<String> {
    let page = page.replace("\\\n", " ").replace("cargo run --release -- ", "bench-runner ");
    let lines = page.split("```").skip(1).step_by(2).flat_map(str::lines);
    let lines = lines.map(|line| line.trim_start_matches("$ "));
    let lines = lines.filter(|line| line.starts_with("bench-runner "));
    lines.map(|line| line.replace(" NAME", " arc4")).collect()
}

#[test]
fn every_link_between_pages_leads_to_a_file() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        for link in prose.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap()) {
            let exists = link.contains("://") || page.parent().unwrap().join(link).exists();
            assert!(exists, "{}: {link}", page.display());
        }
    }
}

#[test]
#[cfg(unix)]
#[ignore = "needs the cross compiler, and takes minutes"]
fn the_commands_in_the_docs_work() {
    let binaries = Path::new(env!("CARGO_BIN_EXE_bench-runner")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let (mut count, mut failures) = (0, Vec::new());
    for page in pages() {
        let scratch = Scratch::new();
        for folder in ["crates", "guest", "roms"] {
            std::os::unix::fs::symlink(project().join(folder), scratch.path(folder)).unwrap();
        }
        for line in commands(&fs::read_to_string(&page).unwrap()) {
            let is_long = LONG.iter().any(|command| line.contains(command));
            let mut shell = Command::new("timeout");
            shell
                .args([if is_long { "6" } else { "300" }, "bash", "-o", "pipefail", "-c", &line])
                .current_dir(scratch.path(""));
            let ran = Ran::of(shell.env("PATH", &path).env("HOME", scratch.path("")));
            let misses_a_file =
                BROUGHT.iter().any(|file| line.contains(file) && ran.stderr.contains(file));
            let passes = match ran.code {
                Some(0 | 3) => true,
                Some(1) => misses_a_file,
                // The example's gate file is not in the scratch folder.
                Some(2) => ran.stderr.contains("the gate has no entry 'my-arc4"),
                code => is_long && code == Some(TIMED_OUT),
            };
            if !passes {
                failures.push(format!("{}: {line}\n{}", page.display(), ran.stderr));
            }
            count += 1;
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(count > 60, "only {count} commands were found");
}
