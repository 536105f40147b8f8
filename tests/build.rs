//! `build`. The tests that need the cross compiler run on request.

use crate::support::{Ran, Scratch, number};

const MY_ARC4: &str = include_str!("../crates/bench-runner/examples/my_arc4.c");

/// A toy AEAD in NIST's form, with the habits of reference code.
const AEAD: &str = r#"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "crypto_aead.h"
#include "crypto_uint64.h"

static crypto_uint64 sum;
static const char *const words[] = {"", "unused"};
void print_state(void) { printf("%llx", sum); }

int crypto_aead_encrypt(unsigned char *c, unsigned long long *clen, const unsigned char *m,
    unsigned long long mlen, const unsigned char *ad, unsigned long long adlen,
    const unsigned char *nsec, const unsigned char *npub, const unsigned char *k)
{
    unsigned char tag[CRYPTO_ABYTES + 1] = {0};
    int large = 1 << 20;
    sum = strlen(words[mlen > 1 << 30]);
    memset(c, 0, mlen);
    for (unsigned long long i = 0; i < mlen; i++)
        sum += c[i] = m[i] ^ k[i % CRYPTO_KEYBYTES] ^ npub[0];
    while (adlen--)
        sum += ad[adlen];
    sum = sum * large * large % 1000003;
    for (int i = 0; i < CRYPTO_ABYTES; i++)
        tag[i] = sum >> 8 * i;
    memcpy(c + mlen, tag, CRYPTO_ABYTES);
    *clen = mlen + CRYPTO_ABYTES;
    return 0;
}
"#;

fn aead_answers() -> String {
    let answer = |count: u8| {
        let (key, plain, data) =
            ([1, 2, 3], Vec::from_iter(0..count), Vec::from_iter(0..count % 3));
        let mut secret: Vec<u8> =
            plain.iter().zip(key.iter().cycle()).map(|(m, k)| m ^ k ^ 0x80).collect();
        let sum: u64 = secret.iter().chain(&data).map(|&byte| u64::from(byte)).sum();
        secret.extend(&((sum << 40) % 1_000_003).to_le_bytes()[..4]);
        let [plain, data, secret] = [plain, data, secret].map(hex::encode_upper);
        format!(
            "Count = {count}\nKey = 010203\nNonce = 80\nPT = {plain}\nAD = {data}\nCT = {secret}\n\n"
        )
    };
    (0..20).map(answer).collect()
}

#[test]
fn a_missing_compiler_gets_the_install_command() {
    let scratch = Scratch::new();
    scratch.write("a.c", MY_ARC4);
    let ran = Ran::of(scratch.command().args(["build", "a.c"]).env("PATH", scratch.path("")));
    ran.fails(1, &["apt install gcc-m68k-linux-gnu"]);
    scratch.run("build absent.c").fails(1, &["absent.c"]);
    scratch.run("build a.c -o a.c").fails(2, &["is a source"]);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_takes_a_c_file_to_a_verified_count() {
    let scratch = Scratch::new();
    scratch.write("my.c", MY_ARC4);
    let built = scratch.result("build my.c --like rc4 --flag -O3 --flag=-DMINE=1");
    assert_eq!(built["verified"], true);
    assert!(built["provenance"]["flags"].as_str().unwrap().ends_with("-O3 -DMINE=1"));
    assert_eq!(scratch.result("run my.elf"), built);
    assert_eq!(scratch.result("run my.c --like arc4")["verified"], true);

    scratch.run("build my.c -o slow.elf -- -O0").exits(0).shows(&["UNVERIFIED"]);
    scratch.run("run slow.elf my.elf").exits(0).shows(&["slow.elf", "my.elf"]);
    scratch.write("my.c", MY_ARC4.replace("at_x + at_y", "at_x - at_y"));
    scratch.run("build my.c --like arc4").fails(1, &["wrong result", "wrote my.failed.elf"]);
    assert_eq!(scratch.result("run my.elf"), built);

    scratch.write("шифр.c", MY_ARC4).run("build шифр.c").exits(0);
    assert_eq!(scratch.result("run шифр.elf")["benchmark"], "guest");
    scratch.run("build my.c --program").fails(1, &["`main' not defined"]);
    scratch.write("my.c", MY_ARC4.replace("guest_process", "guest_proces"));
    scratch.run("build my.c").fails(1, &["must define guest_process"]);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_output_that_a_palm_cannot_run_is_refused_with_its_line() {
    let scratch = Scratch::new();
    let with = |statement: &str| MY_ARC4.replace("arc4->x = x;", statement);
    let line = format!(
        "a.c:{}",
        1 + MY_ARC4.lines().position(|line| line.contains("arc4->x = x;")).unwrap()
    );
    for (statement, flags, words) in [
        ("arc4->x = x * length >> 9;", "-- -m68020 -O0", &["68020", "a.c:"][..]),
        ("__asm__(\".word 0x4C01, 0\");", "", &["68020's long multiply", "guest_process", "a.c:"]),
        ("static volatile int calls; calls++;", "", &["writable globals", "--globals"]),
        ("arc4->x = data[-1];", "--short-int", &["negative index", &line]),
        ("arc4->x = ;", "", &["expected expression", &line]),
    ] {
        scratch.write("a.c", with(statement)).run(&format!("build a.c {flags}")).fails(1, words);
        assert!(!scratch.path("a.elf").exists());
    }
    scratch.write("a.c", with("static volatile uint8_t held; held = x; arc4->x = held;"));
    scratch.run("build a.c --globals --like arc4").exits(0).shows(&["Verified"]);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_builds_a_program_in_assembly() {
    let scratch = Scratch::new();
    scratch.write("a.S", "#include <asm.h>\nFUNCTION(main)\n moveq #7,%d0\n rts\nEND(main)\n");
    scratch.run("build a.S --program").exits(0);
    let result = scratch.result("exec a.elf --device ideal");
    assert_eq!([&result["d0"], &result["cycles"]], [7, 20]);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_takes_a_nist_folder_as_it_is() {
    let scratch = Scratch::new();
    let api =
        "#define CRYPTO_KEYBYTES 3\n#define CRYPTO_NPUBBYTES 1\n#define CRYPTO_ABYTES (2 * 2)\n";
    scratch.write("toy/ref/api.h", api).write("toy/ref/encrypt.c", AEAD);
    scratch.write("toy/ref/genkat_aead.c", "#include <errno.h>");
    scratch.write("toy/LWC_AEAD_KAT_24_8.txt", aead_answers());
    for flag in ["-O0", "-O3"] {
        let result = scratch.result(&format!("build toy/ref --flag {flag}"));
        assert!(result["verified_by"].as_str().unwrap().contains("all 20 passed"));
    }
    assert_eq!(
        scratch.result("run toy-ref.elf --size 0 --set associated-bytes=5")["verified"],
        true
    );

    scratch
        .write("toy/LWC_AEAD_KAT_24_8.txt", aead_answers().replace("PT = 0001\n", "PT = 0002\n"));
    scratch.run("build toy/ref -o wrong.elf").fails(1, &["fails a known answer", "line 15"]);
    assert!(!scratch.path("wrong.elf").exists());
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_takes_supercop_streams_and_hashes() {
    let scratch = Scratch::new();
    let stream = "#include \"crypto_stream.h\"
        int crypto_stream_xor(unsigned char *c, const unsigned char *m, unsigned long long n,
                              const unsigned char *nonce, const unsigned char *k)
        { while (n--) *c++ = *m++ ^ k[crypto_stream_KEYBYTES - 1] ^ nonce[0]; return 0; }";
    scratch
        .write("s/api.h", "#define CRYPTO_KEYBYTES 2\n#define CRYPTO_NONCEBYTES 1")
        .write("s/a.c", stream);
    scratch.write("in", "abc").run("run s --key 0021 --iv 01 --input in --output out").exits(0);
    assert_eq!(scratch.read_text("out"), "ABC");

    let hash = "#include \"crypto_hash.h\"
        int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long n)
        { for (*out = 1; n--;) *out += *in++; return 0; }";
    scratch.write("h/api.h", "#define CRYPTO_BYTES 1").write("h/a.c", hash);
    scratch.write(
        "h/LWC_HASH_KAT_8.txt",
        "Count = 1\nMsg = \nMD = 01\n\nCount = 2\nMsg = 0203\nMD = 06\n",
    );
    assert_eq!(scratch.result("run h --input in")["result"], "27");
    scratch.run("build h --like arc4").fails(2, &["hash, not stream"]);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_rebuilds_a_gates_sources() {
    let scratch = Scratch::new();
    let gate = "[[benchmark]]\nsources = [\"src/my.c\"]\nlike = \"arc4\"\nsize = 100\n";
    scratch.write("project/gate.toml", gate).write("project/src/my.c", MY_ARC4);
    scratch.run("check project/gate.toml --update").exits(0);
    scratch.run("check project/gate.toml").exits(0);

    scratch.write(
        "project/src/my.c",
        MY_ARC4.replace("state[x] = at_y;", "state[x] = at_y; __asm__(\"nop\");"),
    );
    let row = &scratch.run("check project/gate.toml --format json").exits(3).json()["results"][0];
    assert!(number(&row["after"]["cycles"]) >= number(&row["before"]["cycles"]) + 400);
    assert_eq!(row["notes"].as_array().unwrap().len(), 0);
}
