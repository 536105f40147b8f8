//! The `constant-time` variant, and X25519's field arithmetic.

use std::path::Path;

use serde_json::Value;

use crate::support::{Ran, Scratch, entry, list};

fn image(result: &Value) -> &Value {
    let hash = &result["provenance"]["image_sha256"];
    assert!(hash.is_string(), "{result:#}");
    hash
}

#[test]
fn the_variant_has_its_own_code_only_where_tuned_leaks() {
    let scratch = Scratch::new();
    for (name, is_shared) in [("poly1305", false), ("chacha20", true), ("aes-256", true)] {
        let both = scratch.json(&format!("run {name} --size 64 --variant tuned,Constant-Time"));
        let [tuned, constant] =
            ["tuned", "constant-time"].map(|variant| entry(&both["results"], "variant", variant));
        assert_eq!(constant["verified"], true);
        assert_eq!(image(tuned) == image(constant), is_shared, "{name}");

        let listed = scratch.run(&format!("list {name}")).exits(0).shows(&["tuned, constant-time"]);
        assert_eq!(listed.stdout.contains("the same code as tuned"), is_shared, "{name}");
    }
}

#[test]
fn code_that_leaks_is_never_given_in_its_place() {
    let scratch = Scratch::new();
    scratch
        .run("run rsa-private --variant constant-time")
        .fails(2, &["no constant-time variant, only paper and tuned", "bench-runner leakage"]);
    scratch.run("run rc5 --variant constant-time").fails(2, &["only paper;"]);
}

#[test]
fn every_guest_that_offers_the_variant_passes_the_leakage_test() {
    let line = "leakage all --variant constant-time --size 96 --secrets 2";
    let results = Scratch::new().json(line)["results"].take();
    assert!(list(&results).len() > 10);
    for result in list(&results) {
        assert_eq!(result["variant"], "constant-time");
        assert_eq!(result["leaks"], false, "{result:#}");
    }
}

#[test]
fn a_gate_file_can_name_the_variant() {
    let scratch = Scratch::new();
    let gate = "version = 1\n[[benchmark]]\nname = \"poly1305\"\nvariant = \"constant-time\"\n";
    scratch.write("bench-gate.toml", gate).run("check --update").exits(0);
    assert!(scratch.read_text("bench-baseline.toml").contains("poly1305 constant-time palm-v"));
    scratch.run("check").exits(0);
}

#[test]
fn an_export_brings_its_tables_with_it() {
    let scratch = Scratch::new();
    let export = scratch.json("export x25519 --variant constant-time");
    let drawn = scratch.result("exec x25519-bench.prc --install x25519-lib.prc")["output"].take();
    assert!(drawn.as_str().unwrap().contains("Ticks: "));
    assert_eq!(drawn, export["screen"]);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_builds_field_arithmetic_that_is_right_on_awkward_operands() {
    let scratch = Scratch::new();
    scratch.write("check.c", include_str!("sources/field_check.c"));
    let guest = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../guest");
    for (form, define) in [("karatsuba.S", "-DTUNED"), ("triangular.S", "-DCONSTANT_TIME")] {
        let mut build = scratch.command();
        build.args(["build", "check.c"]);
        build.args(["divide.S", form].map(|name| guest.join("pubkey/x25519").join(name)));
        build.args(["--program", "-o", "check.elf", "--", define]);
        Ran::of(build.arg(format!("-I{}", guest.display()))).exits(0);
        let failing_line = &scratch.result("exec check.elf --device ideal")["d0"];
        assert_eq!(failing_line, 0, "{form}");
    }
}
