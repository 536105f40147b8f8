//! `run` on PRC libraries with manifests. The libraries are our own, called as a stranger's are.

use palmos_hle::{Database, FourCc};

use crate::support::{Scratch, library, number};

/// `guest.h`'s functions: 5 is `guest_prepare`, 6 `guest_setup`, and 7 `guest_process`.
const AES: &str = r#"version = 1
algorithms = ["aes-128"]
buffers = { context = 8000, parameters = 92 }
values.mode = { ecb = 0, cbc = 1 }
values.direction = { encrypt = 0, decrypt = 1 }
open = [
    { function = 1, status = "word" },
    { store = "parameters", arguments = ["key", "long key-length", "iv", "long iv-length"] },
    { store = "parameters+84", arguments = ["long mode", "word direction"] },
    { function = 5, arguments = ["context", "parameters"], status = "word" },
]
setup = [{ function = 6, arguments = ["context", "parameters"], status = "word" }]
work = [{ function = 7, arguments = ["context", "message", "long length"] }]
close = [{ function = 2 }]
"#;

const ADLER: &str = r#"version = 1
algorithms = ["adler-32"]
shape = { kind = "hash", result_bytes = 4 }
answers = [{ source = "zlib", input = "616263", result = "024d0127" }]
setup = [{ function = 1 }]
work = [
    { function = 2, arguments = ["message", "word length"] },
    { function = 3, arguments = ["result"] },
]
"#;

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    for (file, image, kind) in [
        ("aes.prc", "libraries/aes-compact", FourCc::LIBRARY),
        ("adler.prc", "glibs/adler32", FourCc::GLIB),
    ] {
        scratch.write(file, library(image, kind).to_bytes().unwrap());
    }
    scratch.write("aes.toml", AES).write("adler.toml", ADLER);
    scratch
}

#[test]
fn a_system_library_gives_the_output_and_the_cycles_of_the_same_code_built_in() {
    let scratch = scratch();
    for options in ["", "--mode cbc --set direction=decrypt --size 20KB", "--set link=bundled"] {
        let run = |what| scratch.result(&format!("run {what} --device ideal {options}"));
        let (theirs, ours) =
            (run("aes.prc --manifest aes.toml"), run("aes-128 --set form=compact"));
        assert_eq!((&theirs["variant"], &theirs["verified"]), (&"original".into(), &true.into()));
        for field in ["benchmark", "output_sha256", "setup_cycles", "bulk_cycles"] {
            assert_eq!(theirs[field], ours[field], "{field} with {options}");
        }
    }
    scratch.run("run aes.prc --manifest aes.toml --mode cfb").fails(2, &["choose cbc, ecb"]);
}

#[test]
fn a_glib_may_compute_something_outside_the_catalogue() {
    let message: Vec<u8> = (0..40_000_u32).map(|index| (index * index / 7) as u8).collect();
    let step = |(a, b): (u32, u32), &byte| {
        ((a + u32::from(byte)) % 65_521, (a + b + u32::from(byte)) % 65_521)
    };
    let (low, high) = message.iter().fold((1, 0), step);
    let scratch = scratch();
    scratch
        .write("message", message)
        .write("whole.toml", ADLER.replace(" length", " message-length"));
    for manifest in ["adler.toml", "whole.toml"] {
        let result =
            scratch.result(&format!("run adler.prc --manifest {manifest} --input message"));
        assert_eq!(result["result"], format!("{high:04x}{low:04x}"));
        assert_eq!(result["verified_by"], "1 known answer from zlib");
    }
    scratch.write("bare.toml", ADLER.replace("answers =", "# "));
    assert_eq!(scratch.result("run adler.prc --manifest bare.toml")["verified"], false);
}

#[test]
fn known_answers_vouch_only_for_their_own_mode() {
    // From FIPS 197, appendix C.1.
    let outside = r#"["mine"]
        shape = { kind = "block", key_bytes = 16, block_bytes = 16 }
        answers = [{ source = "FIPS 197", key = "000102030405060708090a0b0c0d0e0f", input = "00112233445566778899aabbccddeeff", output = "69c4e0d86a7b0430d8cdb78070b4c55a" }]"#;
    let scratch = scratch();
    scratch.write("aes.toml", AES.replace(r#"["aes-128"]"#, outside));
    for (mode, is_verified) in [("ecb", true), ("cbc", false)] {
        let result = scratch.result(&format!("run aes.prc --manifest aes.toml --mode {mode}"));
        assert_eq!(result["verified"], is_verified, "{mode}");
    }
}

#[test]
fn a_library_with_only_cbc_is_checked_on_cbc_answers() {
    let scratch = scratch();
    scratch.write("aes.toml", AES.replace("ecb = 0, ", ""));
    for mode in ["", "--mode cbc"] {
        let result = scratch.result(&format!("run aes.prc --manifest aes.toml --size 64 {mode}"));
        assert_eq!(result["options"]["mode"], "cbc");
        assert!(result["verified_by"].as_str().unwrap().contains("known answer"), "{result}");
    }
}

#[test]
fn each_call_gets_the_iv_afresh() {
    let scratch = scratch();
    let overwriting = r#""long length"] }, { store = "iv+4", arguments = ["long 7"] }"#;
    scratch.write("aes.toml", AES.replace(r#""long length"] }"#, overwriting));
    let command = "run aes.prc --manifest aes.toml --mode cbc --size 64 --calls 3 --samples 2";
    assert_eq!(scratch.result(command)["verified"], true);
}

/// A library whose function 1 takes a running checksum, and returns the next in D0.
pub(crate) fn checksum_library() -> Vec<u8> {
    #[rustfmt::skip]
    let code: [u16; 21] = [
        0x226F, 6, 0x41FA, 32, 0x2288, 0x7000, 0x4E75,  // the entry point installs the table
        0x202F, 6, 0x206F, 10, 0x342F, 14,              // add(long sum, data, word length)
        0x6004, 0xD018, 0xE798, 0x51CA, 0xFFFA, 0x4E75, // each byte: add.b (a0)+,d0; rol.l #3,d0
        4, -24_i16 as u16,                              // table: the name, and function 1
    ];
    let code = [code.map(u16::to_be_bytes).as_flattened(), b"Sum\0"].concat();
    let library = Database::new("Sum", FourCc::LIBRARY, FourCc(*b"Summ"));
    library.with_resource(FourCc::LIBRARY, 0, code).to_bytes().unwrap()
}

#[test]
fn a_result_in_d0_is_carried_from_piece_to_piece() {
    let manifest = r#"version = 1
        algorithms = ["sum"]
        shape = { kind = "hash", result_bytes = 4 }
        [[work]]
        function = 1
        arguments = ["long result", "message", "word length"]
        returns = "result"
        initial_result = 5"#;
    let scratch = Scratch::new();
    scratch.write("sum.prc", checksum_library());
    scratch.write("sum.toml", manifest).write("short.toml", manifest.replace("= 4", "= 2"));
    for length in [0, 9, 40_000_u32] {
        let message: Vec<u8> = (0..length).map(|index| (index * index / 7) as u8).collect();
        let add = |sum: u32, &byte| sum & !0xFF | u32::from((sum as u8).wrapping_add(byte));
        let sum = message.iter().fold(5, |sum, byte| add(sum, byte).rotate_left(3));
        scratch.write("message", message);
        let run = |name| scratch.result(&format!("run sum.prc --manifest {name} --input message"));
        assert_eq!(run("sum.toml --calls 2")["result"], format!("{sum:08x}"));
        assert_eq!(run("short.toml")["result"], format!("{:04x}", sum as u16));
    }
    for (right, wrong, expected) in [
        ("= 4", "= 8", "D0 holds a result of 1 to 4 bytes"),
        ("returns =", "# ", "can be given the result so far"),
    ] {
        scratch.write("bad.toml", manifest.replace(right, wrong));
        scratch.run("run sum.prc --manifest bad.toml").fails(1, &[expected]);
    }
}

#[test]
fn a_function_without_a_length_is_called_for_each_piece() {
    let scratch = scratch();
    scratch.write("block.toml", AES.replace("long length", "long 16") + "piece_bytes = 16");
    scratch.write("step.toml", AES.replace(r#"long length"]"#, r#"long 16"], piece_bytes = 16"#));
    let [whole, blocks, by_step] = ["aes", "block", "step"]
        .map(|name| scratch.result(&format!("run aes.prc --manifest {name}.toml --mode cbc")));
    assert_eq!(blocks["output_sha256"], whole["output_sha256"]);
    assert!(number(&blocks["cycles"]) > number(&whole["cycles"]) + 127 * 258);
    assert_eq!(by_step["cycles"], blocks["cycles"]);
}

#[test]
fn wrong_output_gets_no_timing_unless_the_manifest_owns_up_to_it() {
    let scratch = scratch();
    let wrong = AES.replace("cbc = 1", "cbc = 0");
    let command = "run aes.prc --manifest aes.toml --mode cbc";
    scratch.write("aes.toml", &wrong).run(command).fails(1, &["wrong result", "no timing"]);

    scratch
        .write("aes.toml", wrong + r#"defects = [{ when.mode = "cbc", because = "no chaining" }]"#);
    let result = scratch.result(command);
    assert_eq!((&result["verified"], &result["defect"]), (&false.into(), &"no chaining".into()));
    scratch.run(command).exits(0).shows(&["KNOWN DEFECT", "no chaining"]);
    assert!(scratch.result("run aes.prc --manifest aes.toml")["defect"].is_null());
}

#[test]
fn one_of_several_algorithms_is_chosen_as_an_option() {
    let scratch = scratch();
    let refusal =
        r#"{ function = 4, arguments = ["byte 0x2A"], status = "byte", when.algorithm = "other" }"#;
    let manifest = ADLER.replace(r#""adler-32""#, r#""adler-32", "other""#);
    scratch.write("adler.toml", format!("{manifest}open = [{refusal}]"));
    let command = "run adler.prc --manifest adler.toml";
    assert_eq!(scratch.result(command)["benchmark"], "adler-32");
    let ran = scratch.run(&format!("{command} --set algorithm=other"));
    ran.fails(1, &["other: function 4 under `open` returned the error 0x002A"]);
}

#[test]
fn a_manifest_reads_the_same_however_it_is_saved() {
    let scratch = scratch();
    let untidy = AES.replace("aes-128", "AES 128").replace("\"long mode", "\" LONG  Mode ");
    let untidy = untidy.replace("values.", "Values.").replace("s.mode", "s.MODE");
    scratch.write("untidy.toml", format!("\u{FEFF}{}", untidy.replace('\n', " \r\n")));
    let [tidy, untidy] = ["aes", "untidy"]
        .map(|name| scratch.result(&format!("run aes.prc --size 16 --manifest {name}.toml")));
    assert_eq!(tidy, untidy);

    let adler = ADLER.replace("result =", "set.link = \"library\", result =");
    for (name, manifest) in [("aes", AES), ("adler", &adler)] {
        let shouted = manifest.to_uppercase().replace("= \"", "= \" ");
        let command = format!("run {name}.prc --size 16 --manifest");
        let [tidy, untidy] = [manifest, &shouted]
            .map(|text| scratch.write("m.toml", text).result(&format!("{command} m.toml")));
        assert_eq!((&untidy["cycles"], &untidy["verified"]), (&tidy["cycles"], &true.into()));
    }
}

#[test]
fn mistakes_in_a_manifest_are_named() {
    let scratch = scratch();
    for (right, wrong, expected) in [
        ("version = 1", "", "starts with `version = 1`"),
        ("version = 1", "version = 2", "not 2"),
        ("version = 1", "version = 1\nsha256 = '00'", "for another file"),
        ("buffers =", "bufers =", "unknown field `bufers`"),
        ("aes-128", "aes-182", "did you mean 'aes-1"),
        ("[\"context\", \"message", "[\"contxt\", \"message", "did you mean 'context'?"),
        ("parameters+84", "parameters+92", "no place within"),
        ("values.mode", "values.mood", "did you mean 'mode'?"),
        ("cbc = 1", "ctr = 1", "mode cannot be 'ctr'"),
        ("values.direction", "# ", "`values.direction` must give"),
        ("long key-length", "byte 256", "256 does not fit"),
        ("function = 2", "function = 0xA802", "trap 0xA805 is function 5"),
        ("{ function = 2 }", "{}", "needs a `function` or a `store`"),
        ("\"message\", \"long length\"", "\"null\"", "no call under `work` takes `message`"),
        ("long length", "long 16", "`piece_bytes`"),
        ("version = 1", "version = 1\npiece_bytes = 5", "a multiple of aes-128's block"),
        ("context = 8000", "key = 16", "`key` is provided"),
        ("function = 2", "function = 2, returns = 'context'", "a name that is no buffer's"),
        ("function = 2", "function = 2, returns = 'result-length'", "takes `result`"),
        ("long key-length", "operand 1", "there is no 'operand 1'"),
    ] {
        assert!(AES.contains(right), "{right}");
        scratch.write("bad.toml", AES.replace(right, wrong));
        scratch.run("run aes.prc --manifest bad.toml").fails(1, &["bad.toml", expected]);
    }
}

#[test]
fn a_library_and_a_manifest_need_each_other() {
    let scratch = scratch();
    scratch.run("run aes.prc").fails(1, &["aes.prc", "--manifest"]);
    scratch.run("run arc4 --manifest aes.toml").fails(2, &["--manifest goes with a library"]);
    scratch.write("even.toml", format!("{ADLER}length_multiple = 2"));
    scratch.run("run adler.prc --manifest even.toml --size 3").fails(2, &["multiples of 2"]);
}
