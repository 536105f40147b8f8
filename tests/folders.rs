//! Folders of SUPERCOP, PQClean and NIST. The toys are in `folders/`.

use std::fs;
use std::path::Path;

use bench_measure::compile::Source;
use bench_measure::error::Failure;
use bench_measure::folder::Folder;
use serde_json::Value;

use crate::support::{Scratch, list, number};

const KEM: &str = "pqclean/crypto_kem/toy/clean";
const SIGN: &str = "pqclean/crypto_sign/toy/clean";
const SUBMISSION: &str = "nist/Reference_Implementation/crypto_kem/toy8";
const AEAD: &str = "supercop/crypto_aead/toy/ref";

pub(crate) fn toys() -> Scratch {
    fn copy(from: &Path, name: &str, scratch: &Scratch) {
        if from.is_file() {
            scratch.write(name, fs::read(from).unwrap());
        }
        for entry in fs::read_dir(from).into_iter().flatten().flatten() {
            copy(&entry.path(), &format!("{name}/{}", entry.file_name().display()), scratch);
        }
    }
    let scratch = Scratch::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/folders"), ".", &scratch);
    scratch
}

pub(crate) fn edit(scratch: &Scratch, file: &str, from: &str, to: &str) {
    let text = scratch.read_text(file);
    assert!(text.contains(from), "no {from:?} in {file}");
    scratch.write(file, text.replace(from, to));
}

/// The operation of each result, all of which were verified by something with these words.
#[track_caller]
fn verified_operations(document: &Value, words: &str) -> String {
    let results = list(&document["results"]);
    for result in results {
        assert!(result["verified_by"].as_str().unwrap().contains(words), "{result:#}");
    }
    let names = results.iter().map(|it| it["options"]["operation"].as_str().unwrap_or("-"));
    names.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_folder_is_recognised_without_a_compiler() {
    let scratch = toys();
    let open = |name: &str| Folder::open(&scratch.path(name));
    for (name, interface, operations) in [
        (KEM, "crypto_kem", "keypair encaps decaps"),
        (SIGN, "crypto_sign", "keypair sign verify"),
        (AEAD, "crypto_aead", "encrypt decrypt"),
        ("supercop/crypto_onetimeauth/toy/ref", "crypto_onetimeauth", "auth verify"),
        ("supercop/crypto_stream/toy/e/ref", "crypto_stream", "encrypt"),
    ] {
        let folder = open(name).unwrap();
        assert_eq!(folder.interface().to_string(), interface);
        assert_eq!(
            (folder.operations().join(" "), folder.other_processor()),
            (operations.into(), None)
        );

        // The same, taken out of its tree.
        let alone = format!("alone/{interface}-copy");
        for file in
            fs::read_dir(scratch.path(name)).unwrap().flatten().filter(|it| it.path().is_file())
        {
            scratch.write(
                &format!("{alone}/{}", file.file_name().display()),
                fs::read(file.path()).unwrap(),
            );
        }
        assert_eq!(open(&alone).unwrap().interface().to_string(), interface);
    }
    let unmeasurable = open("supercop/crypto_hashblocks/mix/plain").unwrap_err();
    assert_eq!(unmeasurable.failure(), Some(Failure::Skipped));
    scratch.write("empty/api.h", "").run("build empty").fails(1, &["api.h does not have"]);
}

#[test]
fn code_for_another_processor_is_told_by_any_sign() {
    let scratch = toys();
    let api = scratch.read(&format!("{KEM}/api.h"));
    for (name, file, text, reason) in [
        ("avx2", "a.c", "", Some("META.yml names only x86_64")),
        ("listed", "architectures", "amd64\r\nx86\r\n", Some("names only amd64, x86")),
        ("ours", "architectures", "amd64\nm68k\n", None),
        ("vector", "a.c", "#include <arm_neon.h>", Some("includes arm_neon.h")),
        ("either", "a.c", "#ifdef __SSE2__\n#include <emmintrin.h>\n#endif", None),
        ("assembly", "a.s", "mov %rdi,%rax", Some("a.s is another processor's")),
    ] {
        let folder = format!("pqclean/crypto_kem/toy/{name}");
        scratch.write(&format!("{folder}/api.h"), &api).write(&format!("{folder}/{file}"), text);
        let found = Folder::open(&scratch.path(&folder)).unwrap().other_processor();
        assert_eq!(found.is_some(), reason.is_some(), "{name}: {found:?}");
        if let Some(reason) = reason {
            scratch.run(&format!("build {folder}")).fails(1, &["another processor", reason]);
        }
    }
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_matches_supercops_checksum_for_every_interface() {
    let scratch = toys();
    for (folder, operations) in [
        ("hash/toy/ref", "-"),
        ("stream/toy/e/ref", "-"),
        ("onetimeauth/toy/ref", "auth"),
        ("scalarmult/toy/ref", "scalarmult base"),
        ("kem/toy/ref", "keypair encaps decaps"),
        ("sign/toy/ref", "keypair sign verify"),
    ] {
        let file = folder.split('/').next().unwrap();
        let built = scratch.json(&format!("build supercop/crypto_{folder} -o {file}.elf"));
        assert_eq!(verified_operations(&built, "checksumsmall"), operations);
        assert_eq!(built["results"][0]["output_checked"], false);
    }
    assert_eq!(scratch.result("run onetimeauth.elf --set operation=verify")["verified"], true);
    let product = "run scalarmult.elf --set operation=scalarmult --key 03000000 --extra 05000001";
    assert_eq!(scratch.result(product)["result"], "0f000003");

    edit(
        &scratch,
        "supercop/crypto_hashblocks/mix/plain/blocks.c",
        "_load(state)",
        "_load_bigendian(state)",
    );
    let wrong = Source::new([scratch.path("supercop/crypto_hash/toy/ref")]).build().unwrap_err();
    assert!(wrong.to_string().contains("checksumsmall"), "{wrong}");
    assert_eq!(wrong.failure(), Some(Failure::WrongAnswer));
    fs::remove_dir_all(scratch.path("supercop/crypto_hashblocks/mix/plain")).unwrap();
    scratch.run("build supercop/crypto_hash/toy/ref").fails(1, &["calls crypto_hashblocks/mix"]);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_takes_an_aead_with_a_short_tag_both_ways() {
    let scratch = toys();
    let built = scratch.result(&format!("build {AEAD} -o a.elf"));
    assert_eq!(built["verified_by"], "its checksumsmall");
    assert_eq!(built["result"].as_str().unwrap().len(), 2 * 10);

    scratch.write("plain", "a message").run("run a.elf --input plain --output sealed").exits(0);
    let mut sealed = scratch.read("sealed");
    assert_eq!(sealed.len(), 9 + 10);
    scratch.run("run a.elf --set direction=decrypt --input sealed --output opened").exits(0);
    assert_eq!(scratch.read_text("opened"), "a message");
    sealed[0] ^= 1;
    scratch.write("sealed", sealed);
    scratch
        .run("run a.elf --set operation=decrypt --input sealed")
        .fails(1, &["rejects the input"]);
    let sweep = scratch.json("run a.elf --set direction=decrypt --set alignment=odd --size 0,1KB");
    let [empty, long] = [0, 1].map(|index| number(&sweep["results"][index]["cycles"]));
    assert!(long > 10 * empty, "{empty} and {long}");
    scratch.run("export a.elf --set direction=decrypt").fails(2, &["from the host"]);

    fs::remove_file(scratch.path("supercop/crypto_aead/toy/checksumsmall")).unwrap();
    edit(
        &scratch,
        &format!("{AEAD}/encrypt.c"),
        "return crypto_verify_8",
        "return 0 & crypto_verify_8",
    );
    scratch.run(&format!("build {AEAD}")).fails(1, &["crypto_aead_decrypt accepts a forgery"]);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_takes_a_pqclean_kem_with_a_key_beyond_a_chunk() {
    let scratch = toys();
    let built = scratch.json(&format!("build {KEM} -o kem.elf"));
    assert_eq!(verified_operations(&built, "nistkat-sha256"), "keypair encaps decaps");
    let field =
        |name: &str| Vec::from_iter(list(&built["results"]).iter().map(|it| it[name].clone()));
    assert_eq!(field("output_checked"), [true; 3]);
    assert_eq!(field("fits_palm"), [false, false, true]);
    // Neither the key pair nor the copying of its 70,000 bytes is counted in the others.
    let cycles = Vec::from_iter(field("cycles").iter().map(number));
    assert!(cycles[0] > 1_000_000 && cycles[1] < 20_000 && cycles[2] < 20_000, "{cycles:?}");

    assert_eq!(scratch.result("run kem.elf --set operation=decaps"), built["results"][2]);
    let other = scratch.result("run kem.elf --set operation=decaps --seed 2");
    assert_eq!([&other["verified"], &other["output_checked"]], [true, false]);
    assert_ne!(other["result"], built["results"][2]["result"]);
    scratch.run("profile kem.elf --set operation=decaps").exits(0).shows(&["fold"]);
    scratch.run("leakage kem.elf --set operation=decaps --secrets 4").exits(0);
    scratch.run("leakage kem.elf --set operation=encaps --secrets 4").exits(3);

    scratch.write("gate.toml", "[[benchmark]]\nfile = \"kem.elf\"\ndevice = \"palm-v\"\n");
    scratch.run("check gate.toml --update").exits(0);
    scratch.run("check gate.toml").exits(0).shows(&["3 benchmarks"]);

    edit(&scratch, &format!("{KEM}/kem.c"), "i < 4; i++)\n        ss", "i < 5; i++)\n        ss");
    scratch.run(&format!("build {KEM}")).fails(1, &["crypto_kem_enc wrote past the end", "kem.c:"]);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_takes_a_pqclean_signature_with_rejection_sampling() {
    let scratch = toys();
    let built = scratch.json(&format!("build {SIGN} -o sign.elf"));
    assert_eq!(verified_operations(&built, "nistkat-sha256"), "keypair sign verify");

    let line = "run sign.elf --set operation=sign --samples 40";
    let signing = scratch.result(line);
    let cycles = Vec::from_iter(list(&signing["samples"]).iter().map(|it| number(&it["cycles"])));
    assert!(*cycles.iter().max().unwrap() > 5 * cycles.iter().min().unwrap(), "{cycles:?}");
    assert!(number(&signing["cycles"]).abs_diff(cycles.iter().sum::<u64>() / 40) <= 1);
    assert_eq!(scratch.result(line), signing);
    scratch
        .write("in", "abc")
        .run("run sign.elf --set operation=sign --input in --output out")
        .exits(0);
    assert_eq!(scratch.read("out")[1..4], *b"abc");
    let leaks = scratch.run("leakage sign.elf --secrets 4 --format json").exits(3).json();
    assert_eq!(
        Vec::from_iter(list(&leaks["results"]).iter().map(|it| &it["leaks"])),
        [false, true]
    );

    edit(
        &scratch,
        &format!("{SIGN}/sign.c"),
        "memcmp(tag, sm + smlen - 4, 4)",
        "memcmp(tag, sm + smlen - 4, 3)",
    );
    scratch.run(&format!("build {SIGN}")).fails(1, &["crypto_sign_open accepts a forgery"]);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_takes_a_submission_with_its_response_file() {
    let scratch = toys();
    let build = format!("build {SUBMISSION}");
    let built = scratch.json(&build);
    assert_eq!(
        verified_operations(&built, "PQCkemKAT_4.rsp (all 3 passed"),
        "keypair encaps decaps"
    );
    edit(&scratch, "nist/KAT/toy8/PQCkemKAT_4.rsp", "ss = 6A27", "ss = 6A28");
    scratch.run(&build).fails(1, &["PQCkemKAT_4.rsp, line 17", "its ss"]);

    fs::remove_dir_all(scratch.path("nist/KAT")).unwrap();
    assert_eq!(scratch.json(&build)["results"][0]["verified"], false);
    edit(&scratch, &format!("{SUBMISSION}/kem.c"), "^ ~sk[i]", "^ sk[i]");
    scratch.run(&build).fails(1, &["crypto_kem_dec does not agree"]);
    edit(&scratch, &format!("{SUBMISSION}/kem.c"), "randombytes(ss, 4);", "for (;;) continue;");
    let source = Source { max_cycles: Some(1_000_000), ..Source::new([scratch.path(SUBMISSION)]) };
    assert_eq!(source.build().unwrap_err().failure(), Some(Failure::Limit));
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_has_supercops_integer_functions_right() {
    let scratch = toys();
    assert_eq!(scratch.result("run integers --size 0")["result"], "00000000");
}
