//! What a result claims about its output, and what the samples and the stack figure cover.

use serde_json::{Value, json};

use crate::support::{Scratch, list, number};

/// FNV-1a with a bug that short known answers cannot show: the length is cut to a byte.
const SHORT_LENGTH: &str = "#include <stdint.h>
#include \"crypto_hash.h\"
int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long length)
{
    uint32_t state = 0x811C9DC5;
    for (uint8_t left = length; left; left--)
        state = (state ^ *in++) * 0x01000193;
    for (int i = 0; i < 4; i++)
        out[i] = state >> (24 - 8 * i);
    return 0;
}";

/// From the FNV draft, with lengths as NIST writes them.
const FNV_ANSWERS: &str = "Len = 0\nMsg = 00\nMD = 811C9DC5\n
Len = 5\nMsg = 48\nMD = 00000000\n
Len = 8\nMsg = 61\nMD = E40C292C\n";

fn claims(result: &Value) -> Value {
    json!([result["verified"], result["output_checked"]])
}

#[test]
fn every_format_says_whether_the_output_was_checked() {
    let scratch = Scratch::new();
    scratch.write_image("fnv.elf", "fixtures/fnv_relocated");
    assert_eq!(claims(&scratch.result("run arc4 --size 8")), json!([true, true]));
    assert_eq!(claims(&scratch.result("run fnv.elf --size 8")), json!([false, false]));
    for (format, checked, unchecked) in [
        ("table", "own output was checked", "UNVERIFIED"),
        ("markdown", "own output was checked", "UNVERIFIED"),
        ("junit", r#""output_checked" value="true""#, r#""output_checked" value="false""#),
        ("github", "output_checked: true", "output_checked: false"),
        ("bencher", "cycles", "output_unchecked"),
    ] {
        let run = |name| scratch.run(&format!("run {name} --size 8 --format {format}")).exits(0);
        assert!(!run("arc4").shows(&[checked]).stdout.contains(unchecked));
        run("fnv.elf").shows(&[unchecked]);
    }

    scratch.write("bench-gate.toml", "[[benchmark]]\nfile = \"fnv.elf\"\nsize = 8");
    scratch.run("check --update").exits(0).shows(&["was not checked"]);
    assert_eq!(scratch.json("check")["results"][0]["output_checked"], false);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_known_answers_alone_do_not_check_a_runs_output() {
    let scratch = Scratch::new();
    scratch.write("h/api.h", "#define CRYPTO_BYTES 4").write("h/hash.c", SHORT_LENGTH);
    scratch.write("h/KAT.txt", FNV_ANSWERS).run("build h -o h.elf").exits(0);
    assert_eq!(claims(&scratch.result("run h.elf --size 300")), json!([true, false]));
    let words = ["output was not checked", "all 2 passed", "skipped 1 with a partial byte"];
    assert!(!scratch.run("run h.elf --size 300").shows(&words).stdout.contains("Verified"));
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_gives_an_operation_fresh_inputs_and_counts_its_timed_stack() {
    let operation = "#include <guest.h>
        struct Context { volatile uint8_t r; };
        GUEST_NEEDS(sizeof(Context), 5000);
        Status guest_prepare(Context *c, const Parameters *p)
        {
            volatile uint8_t b[p->key.data[1] == 255 ? 6000 : 4000];
            b[0] = 0;
            return c->r = b[0];
        }
        Status guest_operate(Context *c, const Parameters *p)
        {
            for (int i = 0; i < p->key.data[0]; i++) c->r++;
            return STATUS_OK;
        }
        Status guest_finish(Context *c, uint8_t *r) { *r = c->r; return STATUS_OK; }";
    let scratch = Scratch::new();
    let one = scratch.write("a.c", operation).result("build a.c --result-bytes 1 --key-bytes 2");
    assert!((1..100).contains(&number(&one["stack_bytes"])));
    scratch.run("run a.elf --key 00ff").fails(1, &["stack overflow", "guest_prepare"]);

    let cycles = |flags: &str| {
        let result = scratch.result(&format!("run a.elf --samples 4 {flags}"));
        Vec::from_iter(list(&result["samples"]).iter().map(|sample| number(&sample["cycles"])))
    };
    let spread = |all: &[u64]| all.iter().max().unwrap() - all.iter().min().unwrap();
    let drawn = cycles("");
    assert!(spread(&drawn) > 2000, "{drawn:?}");
    assert_eq!(drawn[0], number(&one["cycles"]));
    assert!(spread(&cycles("--key 4000")) < 10);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_takes_a_block_cipher_that_has_only_ecb() {
    let modes = include_str!("../guest/block/modes.h");
    let cipher = include_str!("../guest/block/aes_compact.c").replace("block/modes.h", "ecb.h");
    let scratch = Scratch::new();
    scratch.write("ecb.h", modes.replace("= parameters->option[OPTION_MODE]", "= MODE_ECB"));
    scratch.write("block/aes_logarithms.h", include_str!("../guest/block/aes_logarithms.h"));
    scratch.write("block/aes_tables.h", include_str!("../guest/block/aes_tables.h"));
    let built = scratch.write("a.c", cipher).result("build a.c --like aes-128 --short-int");
    assert_eq!(claims(&built), json!([true, true]));
    // NIST SP 800-38A, F.2.1.
    let cbc = "Key = 2b7e151628aed2a6abf7158809cf4f3c\nIV = 000102030405060708090a0b0c0d0e0f
               PT = 6bc1bee22e409f96e93d7e117393172a\nCT = 7649abac8119b246cee98e9b12e9197d";
    scratch.run("run a.elf --mode cbc").fails(1, &["wrong result", "has only ECB"]);
    scratch.write("cbc.txt", cbc);
    scratch
        .run("build a.c --like aes-128 --short-int --answers cbc.txt")
        .fails(1, &["cbc.txt", "has only ECB"]);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_checks_a_folder_on_the_host() {
    let scratch = Scratch::new();
    scratch.write("h/api.h", "#define CRYPTO_BYTES 4").write("h/hash.c", SHORT_LENGTH);
    let result = scratch.result("build h -o h.elf --check-on-host");
    assert_eq!(claims(&result), json!([true, true]));
    assert!(result["verified_by"].as_str().unwrap().contains("compiled for the host"));
    assert_eq!(claims(&scratch.result("run h.elf")), json!([false, false]));
    scratch.run("run h.elf --check-on-host").fails(2, &["needs the source"]);

    let store = "__builtin_memcpy(out, &state, 4); for (int i = 0; i < 0;";
    scratch.write("h/hash.c", SHORT_LENGTH.replace("for (int i = 0; i < 4;", store));
    if cfg!(target_endian = "little") {
        scratch.run("run h --check-on-host").fails(1, &["wrong result", "byte order"]);
    }
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_checks_every_piece_call_and_sample_on_the_host() {
    let arc4 = include_str!("../crates/bench-runner/examples/my_arc4.c");
    let scratch = Scratch::new();
    let with = |statement: &str| {
        scratch.write("a.c", arc4.replace("arc4->x = x;", &format!("arc4->x = x; {statement}")))
    };
    let run = "run a.c --check-on-host --size 40KB --calls 2 --samples 2";
    assert_eq!(claims(&with("").result(run)), json!([true, true]));
    let gate =
        "[[benchmark]]\nsources = \"a.c\"\nsize = 9\ndevice = \"ideal\"\ncheck_on_host = true";
    let gated = scratch.write("bench-gate.toml", gate).json("check --update");
    assert_eq!(gated["results"][0]["output_checked"], true);

    for (statement, words) in [
        ("if (length < 16384) data[-1] += sizeof(long);", "from byte 40959"),
        ("if (sizeof(long) > 4) __builtin_trap();", "ended before its output"),
        ("__asm__(\"moveq #0,%%d1\" ::: \"d1\");", "inline assembly"),
    ] {
        with(statement).run(run).fails(1, &[words]);
    }
    scratch.write("a.c", format!("#include <palmos.h>\n{arc4}"));
    scratch.run(run).fails(1, &["--check-on-host cannot check a", "calls Palm OS"]);
    scratch
        .write("a.c", arc4)
        .write("b.S", "")
        .run("build a.c b.S --check-on-host")
        .fails(1, &["b.S is 68000 assembly"]);
}
