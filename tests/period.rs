//! The real libraries of the period, from the folder that `PALM_BINARIES` names.

use std::path::PathBuf;

use crate::support::{Scratch, number};

const DES_MANIFEST: &str = include_str!("../crates/bench-measure/data/manifests/DESLib.toml");

pub(crate) fn with_binaries(names: &[&str]) -> Scratch {
    let folder = std::env::var_os("PALM_BINARIES").expect("PALM_BINARIES names their folder");
    let scratch = Scratch::new();
    for name in names {
        let bytes = std::fs::read(PathBuf::from(&folder).join(name)).expect(name);
        scratch.write(&name.replace('/', "-"), bytes);
    }
    scratch
}

/// The figures were counted by another 68000 core, under the real ROM.
#[test]
#[ignore = "needs PALM_BINARIES"]
fn the_libraries_take_the_clocks_that_were_counted_elsewhere() {
    let scratch = with_binaries(&["ARC4Lib.prc", "DESLib.prc"]);
    for (what, clocks_a_byte) in [
        ("ARC4Lib.prc", 298.0),
        ("DESLib.prc", 3818.5),
        ("DESLib.prc --set algorithm=desx --mode cbc", 3858.0),
        ("DESLib.prc --set algorithm=3des --mode cfb --set feedback-bits=32", 22_448.8),
    ] {
        let [short, long] = [1024, 2048].map(|size| {
            let result = scratch.result(&format!("run {what} --device ideal --size {size}"));
            assert_eq!(result["verified"], true);
            number(&result["cycles"])
        });
        let error = (long - short) as f64 / 1024.0 / clocks_a_byte - 1.0;
        assert!(error.abs() < 0.005, "{what}: {error}");
    }
}

/// `guest/calibration.toml` has these figures. Another harness counted them, and its own calls
/// add a nearly fixed cost.
#[test]
#[ignore = "needs PALM_BINARIES"]
fn bnlib_takes_the_clocks_of_the_calibration() {
    let scratch = with_binaries(&["BNLib.prc"]);
    for (algorithm, clocks) in [
        ("mod-reduce", 32_356.0),
        ("mod-add", 55_804.0),
        ("mod-mul", 2_344_298.0),
        ("mod-inverse", 18_335_538.0),
    ] {
        let command = format!("run BNLib.prc --device ideal --set algorithm={algorithm}");
        let result = scratch.result(&command);
        assert_eq!(result["verified"], true);
        let difference = clocks - number(&result["bulk_cycles"]) as f64;
        assert!((500.0..650.0).contains(&difference), "{algorithm}: {difference}");
        let repeated = scratch.result(&format!("{command} --set bits=200 --samples 3 --calls 2"));
        assert_eq!(repeated["verified"], true);
    }
    assert!(scratch.run("export BNLib.prc").stderr.contains("an export cannot"));
}

#[test]
#[ignore = "needs PALM_BINARIES"]
fn long_messages_are_verified() {
    let scratch = with_binaries(&["ARC4Lib.prc", "MDLib.prc"]);
    for what in
        ["ARC4Lib.prc --set direction=decrypt", "MDLib.prc", "MDLib.prc --set algorithm=md2"]
    {
        let result = scratch.result(&format!("run {what} --clock 20mhz --size 33001"));
        assert!(result["verified_by"].as_str().unwrap().contains("RustCrypto"), "{what}");
    }
}

#[test]
#[ignore = "needs PALM_BINARIES"]
fn deslib_is_wrong_exactly_where_its_manifest_says() {
    let scratch = with_binaries(&["DESLib.prc"]);
    scratch.write("trusting.toml", DES_MANIFEST.split("[[defects]]").next().unwrap());
    let feedback = ["cfb", "ofb", "ofb-fips"].into_iter();
    let feedback = feedback.flat_map(|mode| [64, 32, 16, 8].map(|bits| (mode, bits)));
    for (mode, bits) in feedback.chain([("ecb", 64), ("cbc", 64)]) {
        for algorithm in ["des", "desx", "3des"] {
            for direction in ["encrypt", "decrypt"] {
                let command = format!(
                    "run DESLib.prc --size 32 --mode {mode} --set feedback-bits={bits} \
                     --set algorithm={algorithm} --set direction={direction}"
                );
                let is_marked = scratch.result(&command)["defect"].is_string();
                let trusted = scratch.run(&format!("{command} --manifest trusting.toml"));
                assert_eq!(trusted.stderr.contains("wrong result"), is_marked, "{command}");
            }
        }
    }
}

#[test]
#[ignore = "needs PALM_BINARIES"]
fn mathlib_takes_a_square_root_through_the_float_traps() {
    let manifest = r#"version = 1
        algorithms = ["sqrt"]
        shape = { kind = "operation", result_bytes = 8 }
        open = [{ function = 1, arguments = ["word 1"], status = "word" }]
        work = [{ function = 0x1E, arguments = ["double 2.0", "result"], status = "word" }]"#;
    let scratch = with_binaries(&["MathLib.prc"]);
    let result =
        scratch.write("sqrt.toml", manifest).result("run MathLib.prc --manifest sqrt.toml");
    assert_eq!(result["result"], format!("{:016x}", 2_f64.sqrt().to_bits()));
}

/// MathLib's functions of one double, by their numbers.
const MATHLIB: [(&str, u16); 22] = [
    ("acos", 5),
    ("asin", 6),
    ("atan", 7),
    ("cos", 9),
    ("sin", 10),
    ("tan", 11),
    ("cosh", 13),
    ("sinh", 14),
    ("tanh", 15),
    ("acosh", 16),
    ("asinh", 17),
    ("atanh", 18),
    ("exp", 19),
    ("log", 22),
    ("log10", 23),
    ("expm1", 25),
    ("log1p", 26),
    ("log2", 28),
    ("sqrt", 30),
    ("cbrt", 32),
    ("ceil", 33),
    ("floor", 35),
];

/// With `--nocapture`, it prints each function's gap. None of this was used in the fit.
#[test]
#[ignore = "needs PALM_BINARIES and PALM_ROM"]
fn mathlib_counts_within_five_percent_of_the_rom() {
    let scratch = with_binaries(&["MathLib.prc"]);
    scratch
        .write("os.rom", std::fs::read(std::env::var_os("PALM_ROM").expect("PALM_ROM")).unwrap());
    let functions = MATHLIB.map(|(name, function)| (name, function, &[37.519, 2.0, 0.3][..]));
    for (name, function, arguments) in functions.into_iter().chain([("sqrt", 30, &[2.0][..])]) {
        let mut manifest = format!(
            r#"version = 1
            algorithms = ["{name}"]
            shape = {{ kind = "operation", result_bytes = 8 }}
            buffers = {{ unused = 8 }}
            open = [{{ function = 1, arguments = ["word 1"], status = "word" }}]"#
        );
        for (index, argument) in arguments.iter().enumerate() {
            let out = if index == 0 { "result" } else { "unused" };
            manifest += &format!(
                "\n[[work]]\nfunction = {function}\narguments = ['double {argument}', '{out}']"
            );
        }
        scratch.write("m.toml", manifest);
        let [hle, real] = ["", "--rom os.rom"]
            .map(|rom| scratch.result(&format!("run MathLib.prc --manifest m.toml {rom}")));
        assert_eq!(hle["result"], real["result"], "{name}");
        let gap = 100.0 * (number(&hle["cycles"]) as f64 / number(&real["cycles"]) as f64 - 1.0);
        println!("{name} of {arguments:?}: {gap:+.2}%");
        assert!(gap.abs() < 5.0, "{name}: {gap}%");
    }
}

#[test]
#[ignore = "needs PALM_BINARIES"]
fn both_libraries_called_deslib_are_recognised() {
    let scratch = with_binaries(&["DESLib.prc", "pilotSSLeay/DESLib.prc"]);
    for mode in ["ecb", "cbc", "cfb", "ofb"] {
        for cipher in ["des", "3des", "3des --set key-bytes=16"] {
            for direction in ["encrypt", "decrypt"] {
                let command = format!(
                    "run pilotSSLeay-DESLib.prc --size 64 --calls 2 --mode {mode} \
                     --set algorithm={cipher} --set direction={direction}"
                );
                assert_eq!(scratch.result(&command)["verified"], true, "{command}");
            }
        }
    }
    let [wong, ssleay] = ["DESLib.prc", "pilotSSLeay-DESLib.prc"]
        .map(|file| scratch.result(&format!("run {file} --mode cbc --size 20KB --device ideal")));
    assert_eq!(wong["output_sha256"], ssleay["output_sha256"]);
    // Counted by another 68000 core.
    let clocks_a_byte = number(&ssleay["bulk_cycles"]) as f64 / 20_480.0;
    assert!((clocks_a_byte / 1639.0 - 1.0).abs() < 0.01, "{clocks_a_byte}");

    // A replay must not take it for Wong's.
    let other = Scratch::new();
    other.write("DESLib.prc", scratch.read("pilotSSLeay-DESLib.prc"));
    other.run("replay wong --table 5 --originals .").fails(1, &["DESLib.prc"]);
}

#[test]
#[ignore = "needs PALM_BINARIES"]
fn syszlib_gives_zlibs_crc_of_a_message_in_several_pieces() {
    let scratch = with_binaries(&["SysZLib.prc"]);
    let message: Vec<u8> = (0..70_000_u64).map(|index| (index * index / 7) as u8).collect();
    let bit = |crc: u32, _| crc >> 1 ^ if crc & 1 == 1 { 0xEDB8_8320 } else { 0 };
    let crc = !message.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), bit));
    let result = scratch.write("message", message).result("run SysZLib.prc --input message");
    assert_eq!(
        (&result["result"], &result["verified"]),
        (&format!("{crc:08x}").into(), &true.into())
    );
}
