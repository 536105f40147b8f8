//! No output, failed write or interrupt loses a file or leaves one behind.

use std::fs;

use crate::support::{Ran, Scratch};

const RUN: &str = "run md5 --size 16";

/// A limit on file size kills the writer in mid-file or, with that signal ignored, fails the write.
#[cfg(unix)]
#[test]
fn a_kill_or_a_full_disk_leaves_the_old_file_whole_and_no_other() {
    let scratch = Scratch::new();
    scratch.write("out", "old");
    for (signal, code) in [("", None), ("trap '' XFSZ;", Some(1))] {
        let script =
            format!("{signal} ulimit -c 0; ulimit -f 1; exec \"$0\" run arc4 --output out");
        assert_eq!(scratch.shell(&script).code, code);
        assert_eq!(scratch.read_text("out"), "old");
        assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);
    }
}

#[test]
fn an_output_replaces_no_input_no_other_output_and_no_read_only_file() {
    let scratch = Scratch::new();
    scratch.write("kept", "old");
    for line in [
        "run md5 --input kept --output ./kept",
        "run kept --size 1,2 --plot kept",
        "run md5 --output new --report json=new",
        "check --baseline kept --report json=kept",
        "check kept --report json=kept",
        "compare kept kept --report json=kept",
        "build a.c --answers kept -o kept",
        "boot --rom kept --screenshot kept",
    ] {
        scratch.run(line).fails(2, &["would be lost"]);
    }
    let mut permissions = fs::metadata(scratch.path("kept")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(scratch.path("kept"), permissions).unwrap();
    scratch.run("run md5 --output kept").fails(1, &["read-only"]);
    assert_eq!(scratch.read_text("kept"), "old");
}

#[cfg(unix)]
#[test]
fn links_and_redirections_do_not_hide_which_file_is_meant() {
    let scratch = Scratch::new();
    scratch
        .write("kept", "old")
        .shell("ln kept hard; ln -s kept soft; ln -s new dangling")
        .exits(0);
    for line in [
        "run md5 --input kept --output hard",
        "run md5 --input soft --report json=kept",
        "run md5 --input - --output kept < kept",
        "run md5 --report json=hard --report junit=soft",
        "run md5 --report json=dangling --report junit=new",
        "boot --rom soft --serial-out hard",
    ] {
        scratch.shell(&format!("exec \"$0\" {line}")).fails(2, &["would be lost"]);
    }
    assert_eq!(scratch.read_text("kept"), "old");

    scratch.run(&format!("{RUN} --output dangling")).exits(0);
    assert!(scratch.path("dangling").is_symlink());
    assert_eq!(scratch.read("new").len(), 16);
}

#[test]
fn no_report_replaces_a_file_that_a_gate_names_even_in_an_entry_that_is_not_run() {
    let gate = r#"benchmark = [
        { name = "md5", size = 16, device = "ideal" },
        { name = "own", sources = ["src/*.c", "none/*.c"], flags = ["-I", "inc"], answers = "kat" },
        { name = "folder", sources = "../pqclean/crypto_kem/toy/clean" },
        { name = "lib", file = "a.prc", manifest = "a.toml", install = "b.pdb" },
        { name = "app", file = "app.prc", rom = "a.rom", do = "send bytes" },
    ]"#;
    let scratch = crate::folders::toys();
    scratch.write("ci/gate.toml", gate).write("ci/inc/far.h", "#include \"../deep/table.inc\"");
    scratch.write("ci/src/a.c", "#include <far.h>\n#define NEAR \"near.h\"\n#include NEAR");
    let plain =
        ["src/near.h", "deep/table.inc", "kat", "a.prc", "a.toml", "b.pdb", "a.rom", "bytes"];
    for name in plain {
        scratch.write(&format!("ci/{name}"), "old");
    }
    let in_folder = ["crypto_kem/toy/clean/kem.c", "crypto_kem/toy/META.yml", "common/fold.h"];
    let named = plain.into_iter().chain(["src/a.c", "inc/far.h"]).map(|name| format!("ci/{name}"));
    for file in named.chain(in_folder.map(|name| format!("pqclean/{name}"))) {
        let before = scratch.read(&file);
        let line = format!("check ci/gate.toml md5 --update --report json={file}");
        scratch.run(&line).fails(2, &[&file, "would be lost"]);
        assert_eq!(scratch.read(&file), before);
    }
    scratch.run("run --gate ci/gate.toml md5 --output ci/kat").fails(2, &["would be lost"]);
    scratch.run("build ci/src/a.c -o ci/src/near.h").fails(2, &["would be lost"]);

    // An earlier report is no input, wherever it lies.
    let report = "pqclean/crypto_kem/toy/clean/report.xml";
    let line = format!("check ci/gate.toml md5 --update --report junit={report}");
    scratch.write(report, "old").run(&line).exits(0);
    assert!(scratch.read_text(report).starts_with("<?xml"));
}

#[test]
fn a_name_that_the_command_chooses_replaces_no_input_either() {
    let scratch = Scratch::new();
    let lost = |line: &str, file: &str| {
        let before = scratch.read(file);
        scratch.run(line).fails(2, &[file, "would be lost"]);
        assert_eq!(scratch.read(file), before);
    };
    scratch.write("md5-lib.prc", "a message");
    lost("export md5 --input md5-lib.prc", "md5-lib.prc");
    assert!(!scratch.path("md5-bench.prc").exists());

    let replay = "replay wong --table 2 --quick";
    scratch.write("report.json", scratch.run(&format!("{replay} --no-cache --shard 1/1")).stdout);
    lost(&format!("{replay} --merge report.json --out ."), "report.json");
}

#[cfg(unix)]
#[test]
fn a_file_that_the_shell_has_opened_is_added_to() {
    let scratch = Scratch::new();
    let [table, json] = ["", "--format json"].map(|it| scratch.run(&format!("{RUN} {it}")).stdout);
    for (target, redirection, expected) in [
        ("/dev/stdout", ">>", format!("old\n{json}{table}end\n")),
        ("/dev/stdout", ">", format!("{json}{table}end\n")),
        ("log", ">>", format!("old\n{json}{table}end\n")),
        ("/dev/stderr", "2>>", format!("old\n{json}")),
        ("/dev/fd/3", "3>>", format!("old\n{json}")),
    ] {
        let script =
            format!("{{ \"$0\" {RUN} --report json={target}; echo end; }} {redirection}log");
        scratch.write("log", "old\n").shell(&script).exits(0);
        assert_eq!(scratch.read_text("log"), expected, "{target} {redirection}");
    }
}

#[test]
fn the_summary_of_a_github_step_is_added_to() {
    let scratch = Scratch::new();
    let markdown = scratch.run(&format!("{RUN} --format markdown")).stdout;
    scratch.write("summary", "earlier").write("other", "earlier");
    let mut command = scratch.command();
    command.env("GITHUB_STEP_SUMMARY", scratch.path("summary")).args(RUN.split(' '));
    Ran::of(command.args(["--report", "md=summary", "--report", "md=other"])).exits(0);
    assert_eq!(scratch.read_text("summary"), format!("earlier\n\n{markdown}"));
    assert_eq!(scratch.read_text("other"), markdown);
}

/// `debug` has a temporary folder while it waits, as a build has while it compiles.
#[cfg(unix)]
#[test]
fn an_interrupt_leaves_no_temporary_file_unless_it_is_ignored() {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    let scratch = Scratch::new();
    let files = || fs::read_dir(scratch.path("")).unwrap().count();
    // SIGINT may be ignored already, as in a background job, so it is followed by another.
    for (trap, signals, ends) in
        [("", "TERM", &[15][..]), ("", "INT TERM", &[2, 15]), ("trap '' HUP;", "HUP TERM", &[15])]
    {
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("{trap} exec \"$0\" debug md5")])
            .env("TMPDIR", scratch.path(""));
        let mut child =
            shell.arg(scratch.command().get_program()).stderr(Stdio::piped()).spawn().unwrap();
        let waiting = BufReader::new(child.stderr.take().unwrap()).lines().next();
        let while_waiting = files();
        scratch.shell(&format!("for signal in {signals}; do kill -$signal {}; done", child.id()));
        let end = child.wait().unwrap().signal().unwrap();
        assert!(waiting.unwrap().unwrap().starts_with("Waiting for GDB"));
        assert_eq!((while_waiting, files(), ends.contains(&end)), (1, 0, true), "{signals}: {end}");
    }
}
