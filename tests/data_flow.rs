//! `leakage`, where it follows the secret.

use serde_json::Value;

use crate::rom::with_toy_rom;
use crate::support::{Scratch, entry, list, number, with_leaks};

#[track_caller]
fn examine(scratch: &Scratch, what: &str, code: i32) -> Value {
    scratch.run(&format!("leakage {what} --format json")).exits(code).json()["results"][0].take()
}

/// The findings that the secret reaches.
fn reached(result: &Value) -> Vec<&Value> {
    list(&result["findings"]).iter().filter(|finding| !finding["cause"].is_null()).collect()
}

fn function(frame: &Value) -> &str {
    frame["place"].as_str().unwrap().split('+').next().unwrap()
}

fn witnesses<'a>(result: &'a Value, finding: &Value) -> Vec<&'a str> {
    let secrets = list(&result["secrets"]).iter();
    let named = secrets.filter(|secret| list(&finding["witnesses"]).contains(&secret["number"]));
    named.map(|secret| secret["bytes"].as_str().unwrap()).collect()
}

/// A folder with `a.elf`, built from this source.
fn with_program(file: &str, source: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write(file, source).run(&format!("build --program {file} -o a.elf")).exits(0);
    scratch
}

#[test]
fn each_finding_has_its_cause_and_its_callers() {
    let scratch = with_leaks();
    for (variable, cause, stack) in [
        ("factor", "multiply", ["multiply", "main"]),
        ("flag", "branch", ["choose", "main"]),
        ("length", "OS call MemSet", ["fill", "main"]),
    ] {
        let result = examine(&scratch, &format!("leaks.elf --method flow --vary {variable}"), 3);
        let [finding] = list(&result["findings"]) else { panic!("{result:#}") };
        assert_eq!((&finding["cause"], &finding["status"]), (&cause.into(), &"shown".into()));
        assert_eq!(Vec::from_iter(list(&finding["stack"]).iter().map(function)), stack);
        assert_eq!(finding["stack"][1]["source"][0]["file"], "programs/leaks.S");
    }
    let both = examine(&scratch, "leaks.elf --vary flag", 3);
    let effect = entry(&both["findings"], "text", "moveq #9,d1");
    assert_eq!(function(list(&effect["stack"]).last().unwrap()), "main");
}

#[test]
fn addresses_are_listed_on_request() {
    let scratch = with_leaks();
    let result = examine(&scratch, "leaks.elf --vary index --addresses", 3);
    let [finding] = list(&result["findings"]) else { panic!("{result:#}") };
    assert_eq!((&finding["depends"], &finding["status"]), (&"address".into(), &"shown".into()));
    examine(&scratch, "chacha20 --size 64 --method flow --addresses", 0);
    examine(&scratch, "arc4 --size 16 --method flow --addresses", 3);
    scratch.run("leakage arc4 --method compare --addresses").fails(2, &["--addresses"]);
}

#[test]
fn one_run_clears_ciphers_that_store_through_secret_addresses() {
    for what in ["arc4", "arc4 --variant tuned", "arc4 --vary inputs", "md2", "aes-128 --calls 2"] {
        let result = examine(&Scratch::new(), &format!("{what} --size 32 --method flow"), 0);
        assert_eq!(result["secrets_tried"], 1, "{what}");
    }
}

#[test]
fn a_secret_is_followed_from_the_set_up_into_the_bulk_work() {
    let scratch = Scratch::new();
    let result = examine(&scratch, "rc5 --size 8 --phase bulk --method flow", 3);
    assert!(reached(&result).iter().all(|finding| function(finding) == "block_encrypt"));
    // The paper's DES branches on the key in its set-up only.
    let ran = scratch.run("leakage des --size 8 --phase bulk --secrets 2").exits(0);
    ran.shows(&["Before this phase the secret steers", "des_expand_key"]);
}

/// The second known answer has an altered ciphertext, which is rejected.
#[test]
fn ml_kem_decapsulates_and_rejects_in_constant_time() {
    let scratch = Scratch::new();
    let accepted = examine(&scratch, "ml-kem-512-decaps --method flow", 0);
    let algorithm =
        bench_guest::catalogue::Catalogue::built_in().find("ml-kem-512-decaps").unwrap();
    let [valid, altered] = &algorithm.answers[..] else { panic!("one of each is expected") };
    assert!(valid.key == altered.key && valid.result != altered.result);
    let (key, extra) = (hex::encode(&altered.key), hex::encode(&altered.extra));
    let what = format!("ml-kem-512-decaps --method flow --key {key} --extra {extra}");
    let rejected = examine(&scratch, &what, 0);
    assert_eq!(
        (&accepted["declassifies"], &rejected["declassifies"]),
        (&false.into(), &false.into())
    );
}

#[test]
fn public_operands_are_not_flagged() {
    let scratch = Scratch::new();
    let key_generation = examine(&scratch, "ml-kem-512-keygen --method flow --secrets 2", 0);
    assert_eq!(
        (&key_generation["declassifies"], &key_generation["total_varies"]),
        (&true.into(), &true.into())
    );

    let rsa = "rsa-public --set bits=128 --secrets 3";
    scratch.run(&format!("leakage {rsa}")).exits(0).shows(&["PASS", "no secret operand"]);
    assert_eq!(examine(&scratch, &format!("{rsa} --method compare"), 3)["varied"], "inputs");
    assert!(!reached(&examine(&scratch, &format!("{rsa} --vary key"), 3)).is_empty());
}

#[test]
fn the_secret_is_followed_under_a_rom() {
    let scratch = with_toy_rom();
    let places = |rom| {
        let result = examine(&scratch, &format!("idea --size 8 --method flow {rom}"), 3);
        let mut places = Vec::from_iter(reached(&result).iter().map(|it| it["place"].to_string()));
        places.sort();
        places
    };
    assert_eq!(places("--rom toy.rom"), places(""));
    examine(&scratch, "arc4 --size 16 --method flow --rom toy.rom", 0);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_an_early_exit_is_found_with_the_guess_as_its_witness() {
    let source = r#"#include <stdint.h>
        #include <string.h>
        uint8_t secret[16], guess[16] = "0123456789abcde";
        int main(void) { return memcmp(secret, guess, 16) == 0; }"#;
    let scratch = with_program("a.c", source);
    let result = examine(&scratch, "a.elf --vary secret", 3);
    let finding = &result["findings"][0];
    assert_eq!((function(finding), function(&finding["blame"])), ("memcmp", "main"));
    assert_eq!(finding["blame"]["source"][0]["line"], 4);
    assert!(witnesses(&result, finding).contains(&&*hex::encode("0123456789abcde\0")));
    assert!(number(&result["total"]["most"]) > number(&result["total"]["least"]));
    examine(&scratch, "a.elf --vary secret --method compare", 0);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_a_label_without_type_or_size_can_be_the_secret() {
    let source = ".globl main\nmain: tst.b secret+2\n bmi.s 1f\n nop\n1: rts\n\
                  .data\nsized: .byte 0\n.size sized,1\nsecret: .byte 0,0,0\nnext: .byte 0\n";
    let scratch = with_program("a.S", source);
    let result = examine(&scratch, "a.elf --vary secret", 3);
    assert!(result["findings"][0]["text"].as_str().unwrap().starts_with("bmi"));
    assert_eq!(witnesses(&result, &result["findings"][0])[0].len(), 6);
    for other in ["sized", "next"] {
        examine(&scratch, &format!("a.elf --vary {other}"), 0);
    }
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_rare_branches_are_solved_for_and_an_impossible_one_is_only_possible() {
    let source = r#"#include <stdint.h>
        #define APART __attribute__((noipa))
        struct { uint8_t text[12]; uint32_t number, factor; } secret;
        volatile uint32_t out, salt = 0x5A5A1234;
        APART void folded(const char *guess) {
            uint8_t difference = 0;
            for (int i = 0; i < 12; i++) difference |= secret.text[i] ^ guess[i];
            if (!difference) out++;
        }
        APART void salted(void) { if (secret.number + salt == 0xDEADBEEF) out++; }
        APART void never(uint32_t a, uint32_t b) { if (a != b) out++; }
        APART uint32_t square(uint32_t x) { return x * x + 1; }
        APART uint32_t cube(uint32_t x) { return x * x * x + 1; }
        int main(void) {
            folded("open sesame!"); salted(); never(secret.number, secret.number);
            return square(secret.factor) + cube(salt);
        }"#;
    let result = examine(&with_program("a.c", source), "a.elf --vary secret --method flow", 3);
    let mut found = Vec::from_iter(
        reached(&result).iter().map(|it| (function(&it["blame"]), it["status"].as_str().unwrap())),
    );
    found.sort();
    found.dedup();
    assert_eq!(
        found,
        [("folded", "shown"), ("never", "possible"), ("salted", "shown"), ("square", "shown")]
    );
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_code_marks_its_own_secrets_and_declassifies() {
    for (header, declassify, code) in [
        ("secret.h", "DECLASSIFY", 0),
        ("valgrind/memcheck.h", "VALGRIND_MAKE_MEM_DEFINED", 0),
        ("valgrind/memcheck.h", "VALGRIND_CHECK_MEM_IS_ADDRESSABLE", 3),
    ] {
        let source = format!(
            "#include <{header}>
            #include <valgrind/memcheck.h>
            volatile int out;
            int main(void) {{
                unsigned char key[4] = {{2}};
                VALGRIND_MAKE_MEM_UNDEFINED(key, sizeof key);
                unsigned char is_odd = key[0] & 1;
                {declassify}(&is_odd, 1);
                if (is_odd) out++;
                return 0;
            }}"
        );
        let result = examine(&with_program("a.c", &source), "a.elf", code);
        assert_eq!(result["varied"], "marked data");
        assert!(reached(&result).iter().all(|finding| finding["status"] == "shown"));
    }

    let scratch = Scratch::new();
    scratch.write("c/api.h", "#define CRYPTO_KEYBYTES 16\n#define CRYPTO_NONCEBYTES 8\n");
    for (declassify, code) in [("crypto_declassify(&first, 1);", 0), ("", 3)] {
        let source = format!(
            "#include \"crypto_declassify.h\"
            #include \"crypto_stream.h\"
            int crypto_stream_xor(unsigned char *c, const unsigned char *m, unsigned long long length,
                                  const unsigned char *n, const unsigned char *k) {{
                unsigned char first = k[0];
                {declassify}
                for (unsigned i = first & 3; i < length; i++) c[i] = m[i] ^ n[0] ^ k[1];
                return 0;
            }}"
        );
        scratch.write("c/stream.c", source);
        examine(&scratch, "c --size 16 --secrets 4", code);
    }
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_a_branch_before_the_timed_work_cannot_hide_the_secret() {
    let source = "#include <guest.h>
        struct Context { volatile uint16_t rounds; };
        GUEST_NEEDS(sizeof(Context), 64);
        Status guest_prepare(Context *c, const Parameters *p) {
            for (uint8_t bits = p->key.data[0]; bits; bits >>= 1) c->rounds++;
            return STATUS_OK;
        }
        Status guest_operate(Context *c, const Parameters *p) { while (c->rounds) c->rounds--; return !p; }
        Status guest_finish(Context *c, uint8_t *result) { *result = c->rounds; return STATUS_OK; }";
    let scratch = Scratch::new();
    scratch
        .write("a.c", source)
        .run("build a.c --kind operation --key-bytes 1 --result-bytes 1")
        .exits(0);
    let result = examine(&scratch, "a.elf --method flow", 3);
    let finding = &result["findings"][0];
    assert_eq!((function(finding), &finding["timed"]), ("guest_prepare", &false.into()));
}

#[test]
fn a_gate_can_demand_constant_time() {
    let scratch = with_leaks();
    let gate = |entry: &str| {
        let text = format!("[[benchmark]]\ndevice = 'ideal'\n{entry}\n");
        scratch.write("bench-gate.toml", text).run("check --update")
    };
    gate("name = 'arc4'\nsize = 16\nconstant-time = true").exits(0);
    scratch.run("check").exits(0);
    gate("name = 'rc5'\nsize = 8\nconstant-time = false").exits(0);
    scratch.run("check").exits(0);

    gate("file = 'leaks.elf'\nconstant-time = true\nvary = 'factor'").exits(0).shows(&["leaks"]);
    scratch.run("check").exits(3).shows(&["1 leaks", "mulu in multiply", "programs/leaks.S:"]);
    assert_eq!(scratch.run("check --format json").exits(3).json()["results"][0]["status"], "leaks");
    assert_eq!(examine(&scratch, "--gate bench-gate.toml leaks", 3)["varied"], "factor");

    gate("file = 'leaks.elf'\nconstant-time = true").fails(1, &["constant time", "`vary`"]);
}
