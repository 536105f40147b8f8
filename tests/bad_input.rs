//! Wrong files, and input past the limits.

use std::fs::File;
use std::process::Stdio;

use bench_guest::image::Image;
use palmos_hle::{Database, FourCc};

use crate::support::{Ran, Scratch, elf, number};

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

#[cfg(target_os = "linux")]
#[test]
fn many_jobs_keep_within_a_memory_cap() {
    let script = "ulimit -v 1048576; exec \"$0\" run arc4 md5 --size 1..8KB --clock 16m,20m -j 64";
    Scratch::new().shell(script).exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn memory_that_runs_out_is_an_error() {
    let scratch = Scratch::new();
    scratch.write("huge.json", "{");
    File::options().write(true).open(scratch.path("huge.json")).unwrap().set_len(1 << 30).unwrap();
    let ran = scratch.shell("ulimit -v 150000; exec \"$0\" compare huge.json huge.json");
    ran.fails(1, &["out of memory", "ulimit -v"]);
}

#[test]
fn saved_json_is_read_whatever_its_size() {
    let scratch = Scratch::new();
    let padded = |line: &str| scratch.run(line).exits(0).stdout + &" ".repeat(16 << 20);
    scratch.write("a.json", padded("run arc4 --size 16 --format json"));
    scratch.write("b.json", include_str!("stored/v1/run.json"));
    scratch.run("compare a.json b.json").exits(0).shows(&["arc4 paper palm-v 16B"]);
    scratch.write("a.json", padded("profile arc4 --size 16 --format json"));
    let total = scratch.json("profile a.json arc4 --size 16")["total"].take();
    assert_eq!(number(&total["before"]), number(&total["after"]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_misstates_its_size_is_read_to_its_end() {
    let scratch = Scratch::new();
    // The first claims no bytes, and the second a page.
    let files = ["/proc/version", "/sys/devices/system/cpu/online"];
    for file in files.into_iter().filter(|file| std::path::Path::new(file).exists()) {
        scratch.write("copy", std::fs::read(file).unwrap());
        let [own, copy] = [file, "copy"].map(|it| scratch.result(&format!("run md5 --input {it}")));
        assert_eq!((&own["bytes"], &own["result"]), (&copy["bytes"], &copy["result"]));
        assert_ne!(own["bytes"], 0);
    }
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_takes_or_explains_files_as_other_systems_save_them() {
    let scratch = Scratch::new();
    let source = include_str!("../crates/bench-runner/examples/my_arc4.c");
    // RFC 6229, the key of 40 bits.
    scratch.write("kat.txt", "# ARC4\rKey = 0102030405\rKeystream = b2396305f03dc027\r");
    let built = scratch.write("a.c", source).run("build a.c --key-bytes 5 --answers kat.txt");
    built.exits(0).shows(&["kat.txt (all 1 passed"]);

    let wide: Vec<u8> = "\u{FEFF}int a;".encode_utf16().flat_map(u16::to_le_bytes).collect();
    scratch.write("wide.h", wide).write("b.c", "#include \"wide.h\"");
    scratch.run("build b.c --program").fails(1, &["wide.h is in UTF-16"]);

    scratch.write("OLD.C", "int main(void) { int new = 7; return new; }");
    scratch.run("build OLD.C --program").fails(1, &["OLD.C was compiled as C++", "end in .c"]);
    scratch.write("F.C", "int f(void) { return 7; }");
    scratch.write("main.c", "int f(void); int main(void) { return f(); }");
    scratch.run("build main.c F.C --program").fails(1, &["F.C was compiled as C++"]);
}
