//! Wrong files, input past the limits, and writes that fail.

use std::fs::{self, File};
use std::process::Stdio;

use bench_guest::image::Image;
use palmos_hle::{Database, FourCc};

use crate::support::{Ran, Scratch, elf};

fn library() -> Vec<u8> {
    let library = crate::support::library("libraries/des", FourCc::LIBRARY);
    library.with_resource(FourCc(*b"tver"), 1, *b"1.0\0").to_bytes().unwrap()
}

/// A program whose header has no flag for the 68000, and whose first instruction is `first`.
fn unflagged_program(first: Option<[u8; 4]>) -> Vec<u8> {
    let mut file = bench_roms::get("programs/runtime").unwrap().to_vec();
    file[36..40].fill(0);
    if let Some(first) = first {
        let code = Image::parse(&file).unwrap().code();
        let start = file.windows(32).position(|window| window == &code[..32]).unwrap();
        file[start..start + 4].copy_from_slice(&first);
    }
    file
}

#[test]
fn a_wrong_file_is_called_what_it_is() {
    let converted = library().split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]);
    let x86 = [&b"\x7FELF\x02\x01\x01"[..], &[0; 9], &[2, 0, 62, 0], &[0; 44]].concat();
    // move.l 0(a0,d0.l*4),d0, which a 68000 would run without the factor
    let scaled_index = unflagged_program(Some([0x20, 0x30, 0x0C, 0]));
    let scratch = Scratch::new();
    for (file, words) in [
        (library()[..500].to_vec(), ["cut short", "copy it again"]),
        (converted, ["line ends were converted", "binary mode"]),
        (x86, ["for x86-64", "-m68000"]),
        (scaled_index, ["68020's scaled index at", "-m68000"]),
    ] {
        scratch.write("file", file);
        scratch.run("run file").fails(1, &words);
        scratch.run("exec file").fails(1, &words);
    }
    scratch.run("exec .").fails(1, &["a folder; name a file"]);
    scratch.run("export arc4 --size 16 --out file").fails(1, &["a file; name a folder"]);
}

#[test]
fn a_sound_file_that_resembles_a_wrong_one_runs() {
    let code = [&[0x70, 0, 0x4E, 0x75, 0][..], b"\r\n\0OK!\r\n\0\r\nERROR\r\n\0\0\0"].concat();
    let application = Database::new("Modem", FourCc::APPLICATION, FourCc(*b"Mode"));
    let application = application.with_resource(FourCc::CODE, 1, code).to_bytes().unwrap();
    for file in [application, unflagged_program(None)] {
        assert_eq!(Scratch::new().write("file", file).result("exec file")["d0"], 0);
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let scratch = Scratch::new();
    for (bytes, command, code, words) in [
        (64 << 20, "exec file", 1, "limit of 64 MB"),
        (16 << 20, "compare file file", 1, "limit of 16 MB"),
        (2 << 20, "check --baseline file", 1, "limit of 2 MB"),
        (1 << 30, "check file --update", 1, "limit of 2 MB"),
        (1 << 30, "run arc4 --input file", 2, "at most 1 GB"),
    ] {
        File::create(scratch.path("file")).unwrap().set_len(bytes + 1).unwrap();
        scratch.run(command).fails(code, &[words]);
    }
}

#[test]
fn lists_that_multiply_past_a_limit_are_refused() {
    let (scratch, many) = (Scratch::new(), ["1000000"; 5000].join(","));
    scratch.run(&format!("run arc4 --size {many} --clock {many}")).fails(2, &["limit is 10000"]);
    for lists in [format!("size = [{many}]\nclock = [{many}]"), format!("seeds = [{many}]")] {
        scratch.write("gate.toml", format!("[[benchmark]]\nname = 'arc4'\n{lists}"));
        scratch.run("check gate.toml --update").fails(1, &["gate.toml", "at most 3000"]);
    }
}

#[test]
fn a_guest_cannot_draw_without_end() {
    // clr.l -(sp); move.w #$7000,-(sp); pea $4000.w; 1: WinDrawChars; bra 1b
    let program = elf(&[0x42A7, 0x3F3C, 0x7000, 0x4878, 0x4000, 0x4E4F, 0xA220, 0x60FA]);
    let ran = Scratch::new().write("a.elf", program).run("exec a.elf --max-cycles 1e12");
    ran.fails(1, &["WinDrawChars", "limit of 16 MB"]);
}

#[test]
fn a_result_that_powershell_redirected_is_read() {
    let scratch = Scratch::new();
    let text = scratch.run("run arc4 --size 16 --format json").exits(0).stdout;
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    scratch.write("a.json", text).write("b.json", utf16);
    assert_eq!(scratch.result("compare a.json b.json")["status"], "unchanged");
}

#[test]
fn a_name_full_of_markup_stays_text() {
    let scratch = Scratch::new();
    let mut saved = scratch.json("run arc4 --size 16");
    saved["results"][0]["benchmark"] = "<b>&\"|*x*\n# \u{1B}[2J\u{FFFF}".into();
    scratch.write("a.json", saved.to_string());
    for (format, escaped) in [
        ("markdown", r#"\<b\>\&"\|\*x\* # \u{1b}\[2J"#),
        ("junit", "&lt;b&gt;&amp;&quot;|*x*\n# \\u{1b}[2J\u{FFFD}"),
        ("table", r"\u{1b}[2J"),
        ("bencher", r#"<b>&\"|*x*\n# \u001b[2J"#),
    ] {
        scratch.run(&format!("compare a.json a.json --format {format}")).exits(0).shows(&[escaped]);
    }
}

#[test]
fn a_reader_that_has_left_is_no_error() {
    let scratch = Scratch::new();
    for command in ["list", "run arc4 --size 16", "profile arc4 --size 16", "trace arc4"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::of(scratch.command().args(command.split(' ')).stdout(Stdio::from(writer)));
        assert_eq!(ran.exits(0).stderr, "", "{command}");
    }
}

/// A limit on file size kills the writer in mid-file or, with that signal ignored, fails the write.
#[cfg(unix)]
#[test]
fn a_kill_or_a_full_disk_leaves_the_old_file_whole_and_no_other() {
    let scratch = Scratch::new();
    scratch.write("out", "old");
    for (signal, code) in [("", None), ("trap '' XFSZ;", Some(1))] {
        let script =
            format!("{signal} ulimit -c 0; ulimit -f 1; exec \"$0\" run arc4 --output out");
        let mut shell = std::process::Command::new("sh");
        shell
            .current_dir(scratch.path(""))
            .args(["-c", &script])
            .arg(scratch.command().get_program());
        assert_eq!(Ran::of(&mut shell).code, code);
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

#[cfg(target_os = "linux")]
#[test]
fn many_jobs_keep_within_a_memory_cap() {
    let script = "ulimit -v 1048576; exec \"$0\" run arc4 md5 --size 1..8KB --clock 16m,20m -j 64";
    let mut shell = std::process::Command::new("sh");
    Ran::of(shell.args(["-c", script, env!("CARGO_BIN_EXE_bench-runner")])).exits(0);
}
