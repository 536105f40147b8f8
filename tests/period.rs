//! The real libraries of the period, from the folder that `PALM_BINARIES` names.

use std::path::PathBuf;

use crate::support::{Scratch, number};

const DES_MANIFEST: &str = include_str!("../crates/bench-measure/data/manifests/DESLib.toml");

pub(crate) fn with_binaries(names: &[&str]) -> Scratch {
    let folder = std::env::var_os("PALM_BINARIES").expect("PALM_BINARIES names their folder");
    let scratch = Scratch::new();
    for name in names {
        scratch.write(name, std::fs::read(PathBuf::from(&folder).join(name)).expect(name));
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
