//! `survey`, on the toys in `folders/` and on folders that go wrong.

use serde_json::{Value, json};

use crate::folders::{edit, toys};
use crate::support::{Scratch, entry, list, number};

const HASH_API: &str = "#define CRYPTO_BYTES 1\n";

fn write_hash(scratch: &Scratch, folder: &str, body: &str) {
    let source = format!(
        "#include <stdlib.h>
        int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long n)
        {{\n{body}\nreturn 0; }}"
    );
    scratch.write(&format!("{folder}/api.h"), HASH_API).write(&format!("{folder}/hash.c"), source);
}

fn column(document: &Value, field: &str) -> Vec<Value> {
    list(&document["results"]).iter().map(|row| row[field].clone()).collect()
}

#[test]
fn a_request_that_selects_nothing_is_an_error() {
    let scratch = toys();
    scratch.run("survey missing").fails(1, &["missing"]);
    scratch.run("survey pqclean/common").fails(1, &["no implementation", "api.h"]);
    scratch
        .run("survey pqclean --include ref")
        .fails(1, &["none of the 2", "crypto_kem/toy/clean"]);
    scratch.run("survey pqclean --operation hash").fails(1, &["has the operation hash"]);
    scratch.run("survey pqclean --operation encap").fails(2, &["encaps"]);
    scratch.run("survey pqclean --include [").fails(2, &["--include"]);
    scratch.run("survey pqclean --flags O2").fails(2, &["hyphen"]);
    scratch.run("survey pqclean --samples 0").fails(2, &["samples"]);
    scratch.run("survey pqclean --device palm-v,ideal").fails(2, &["at a time"]);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_one_bad_folder_never_ends_a_survey() {
    let scratch = Scratch::new();
    let folders = [
        ("<b>&,_good", "*out = n;", "ok", ""),
        ("broken", "*out = missing;", "build-failed", "hash.c:4"),
        ("endless", "for (;;) *(volatile char *)out = 0;", "cycle-limit", "in crypto_hash"),
        ("faulty", "__asm__ volatile(\"illegal\");", "fault", "illegal instruction"),
        ("foreign", "", "skipped", "amd64"),
        (
            "greedy",
            "char *p = malloc(99000000); if (!p) return 1; *out = *p;",
            "out-of-memory",
            "99,0",
        ),
        ("huge", "volatile char a[99000000]; a[0] = 1; *out = a[0];", "out-of-memory", "99,0"),
        ("wrong", "*out = 1;", "wrong-answer", "checksumsmall"),
    ];
    folders
        .iter()
        .for_each(|(name, body, ..)| write_hash(&scratch, &format!("t/{name}/ref"), body));
    scratch
        .write("t/foreign/ref/architectures", "amd64\n")
        .write("t/wrong/checksumsmall", "0".repeat(64));

    let line = "survey t --max-cycles 1e7 --cache cache";
    let document = scratch.json(&format!("{line} --out report"));
    assert_eq!(list(&document["results"]).len(), folders.len());
    for (row, (name, _, status, cause)) in list(&document["results"]).iter().zip(folders) {
        assert_eq!([&row["name"], &row["status"]], [&format!("{name}/ref"), status], "{row:#}");
        assert!(row["cause"].as_str().unwrap_or_default().contains(cause), "{row:#}");
        assert_eq!((row["cycles"].is_u64(), &row["verified"]), (status == "ok", &json!(false)));
        assert_eq!(row["needed_bytes"].as_u64() >= Some(99_000_000), status == "out-of-memory");
    }

    let page = scratch.read_text("report/index.html");
    assert!(
        page.contains("&lt;b&gt;&amp;,_good") && !page.contains("<b>") && page.contains("<circle")
    );
    for (format, name) in [
        ("table", "<b>&,_good/ref"),
        ("csv", "\"<b>&,_good/ref\",t,hash,-O2,ok"),
        ("markdown", r"| \<b\>\&,\_good/ref |"),
        ("latex", r"<b>\&,\_good/ref &"),
    ] {
        let ran = scratch.run(&format!("{line} --format {format}")).exits(0);
        assert!(ran.shows(&[name, "cycle-limit"]).stderr.contains("Reusing 8 of 8"));
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs the cross compiler"]
fn compiler_that_hangs_is_stopped_and_tried_again() {
    let scratch = Scratch::new();
    write_hash(&scratch, "t/ref", "#include \"pipe\"");
    let made = std::process::Command::new("mkfifo").arg(scratch.path("t/ref/pipe")).status();
    assert!(made.unwrap().success());
    for _ in 0..2 {
        let ran = scratch.run("survey t --build-timeout 1 --cache cache").exits(0);
        assert!(!ran.shows(&["build-timeout"]).stderr.contains("Reusing"));
    }
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_shards_add_up_and_the_cache_follows_every_input() {
    let scratch = toys();
    let line = "survey . --include crypto_kem/toy/clean,crypto_hash --operation encaps,hash --cache .cache";
    let swept = format!("{line} --flags -O2 --flags -O0");
    for shard in ["1/2", "2/2"] {
        scratch.run(&format!("{swept} --shard {shard} --out .shards")).exits(0);
    }
    let merged = scratch.json(&format!("{swept} --merge .shards"));
    assert_eq!(merged, scratch.json(&swept));
    assert_eq!(column(&merged, "flags"), ["-O2", "-O0", "-O2", "-O0"]);
    assert_eq!(column(&merged, "operation"), ["encaps", "encaps", "hash", "hash"]);
    assert_eq!(column(&merged, "verified"), [true; 4]);
    assert_eq!(column(&merged, "fits_palm"), [false, false, true, true]);
    assert!(number(&merged["results"][3]["cycles"]) > number(&merged["results"][2]["cycles"]));

    edit(&scratch, "pqclean/common/fold.c", "+=", "-=");
    edit(&scratch, "supercop/crypto_hashblocks/mix/plain/blocks.c", "_load(", "_load_bigendian(");
    assert_eq!(column(&scratch.json(line), "status"), ["wrong-answer"; 2]);
    scratch.run(&format!("{swept} --merge .shards")).fails(1, &["lack 4 runs"]);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_the_share_of_hashing_is_the_profilers_and_changes_no_count() {
    let scratch = toys();
    let folder = "pqclean/crypto_kem/toy/clean";
    // Long enough to be translated, with a call inside the hash and a loop to its first word.
    let hash = "static __attribute__((noinline)) void stir(volatile char *p) { while (++*p % 16); }
        void sha256(volatile char *p) { stir(p); stir(p); ++*p; }";
    scratch.write(&format!("{folder}/sha2.c"), hash);
    let calls = "void sha256(volatile char *); volatile char c = 0;
        for (int i = 0; i < 3000; i++) sha256(&c), c += i;
        randombytes(ct, 4);";
    edit(&scratch, &format!("{folder}/kem.c"), "randombytes(ct, 4);", calls);
    scratch.run(&format!("build {folder} -o kem.elf")).exits(0);
    let survey =
        |flags| scratch.result(&format!("survey {folder} --operation encaps --no-cache {flags}"));

    let row = survey("--samples 3");
    let run = scratch.result("run kem.elf --set operation=encaps --samples 3");
    for field in ["cycles", "stack_bytes", "heap_bytes", "code_bytes"] {
        assert_eq!(row[field], run[field], "{field}");
    }
    assert!(number(&row["min_cycles"]) < number(&row["max_cycles"]));

    let row = survey("--device ideal --engine translator");
    let hashing = row["hashing_share"].as_f64().unwrap() * number(&row["cycles"]) as f64;
    let profile = scratch.json("profile kem.elf --set operation=encaps --device ideal");
    let inside = &entry(&profile["functions"], "name", "sha256")["inclusive_cycles"];
    assert_eq!(hashing.round() as u64, number(inside));
}

#[test]
#[ignore = "needs PQCLEAN, a copy of that tree, the cross compiler, and about half an hour"]
fn every_clean_scheme_of_pqclean_matches_its_known_answer() {
    let tree = std::env::var("PQCLEAN").expect("PQCLEAN must name the folder with crypto_kem");
    let schemes = std::env::var("PQCLEAN_SCHEMES").ok();
    let scratch = Scratch::new();
    let mut command = scratch.command();
    command.arg("survey").arg(std::fs::canonicalize(tree).unwrap());
    command.args(["--include", &format!("{}/clean", schemes.as_deref().unwrap_or("*"))]);
    let ran = crate::support::Ran::of(command.args(["--no-cache", "--format", "json"]));
    let document = ran.exits(0).json();
    for row in list(&document["results"]) {
        assert_eq!(row["verified_by"], "its nistkat-sha256 in META.yml", "{row:#}");
        assert_eq!(row["output_checked"], true, "{row:#}");
    }
    assert!(schemes.is_some() || list(&document["results"]).len() == 3 * 35);
}
