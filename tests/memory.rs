//! Guests and programs that are too large for a real Palm.

use serde_json::Value;

use crate::support::{Scratch, elf, number};

const RTS: u16 = 0x4E75;

fn with_fnv() -> Scratch {
    let scratch = Scratch::new();
    scratch.write_image("fnv.elf", "fixtures/fnv_relocated");
    scratch
}

fn fnv(message: &[u8]) -> String {
    let step = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    format!("{:016x}", message.iter().fold(0xCBF2_9CE4_8422_2325, step))
}

#[track_caller]
fn assert_misfit(result: &Value, words: &str) {
    let reason = result["fits_palm_reason"].as_str().unwrap_or_default();
    assert!(result["fits_palm"] == false && reason.contains(words), "{reason:?}");
}

/// Writes 7 at the bottom of a frame of this size, and returns what it reads there.
fn program_with_frame(bytes: u32) -> Vec<u8> {
    let [high, low] = [(bytes >> 16) as u16, bytes as u16];
    // suba.l #bytes,sp; moveq #7,d1; move.l d1,(sp); move.l (sp),d0; adda.l #bytes,sp
    elf(&[0x9FFC, high, low, 0x7207, 0x2E81, 0x2017, 0xDFFC, high, low, RTS])
}

#[test]
fn a_message_that_the_heap_cannot_hold_is_measured_and_marked() {
    let scratch = with_fnv();
    // The guest allocates a copy of its message.
    for (length, reason) in
        [(40_000, None), (60_000, Some("dynamic heap")), (70_001, Some("message takes 70,001"))]
    {
        let message: Vec<u8> = (0..length).map(|index| (index % 251) as u8).collect();
        let result =
            scratch.write("text", &message).result("run fnv.elf --input text --output out");
        assert_eq!(result["result"], fnv(&message));
        assert_eq!(hex::encode(scratch.read("out")), fnv(&message));
        match reason {
            Some(reason) => assert_misfit(&result, reason),
            None => assert_eq!(result["fits_palm"], true),
        }
    }
    scratch.run("run fnv.elf --size 60000").exits(0).shows(&["DOES NOT FIT A REAL PALM"]);
    scratch.run("profile fnv.elf --size 60000").exits(0).shows(&["guest_process_whole"]);
    scratch.run("export fnv.elf --size 60000").fails(1, &["does not fit a real Palm", "heap"]);
    assert!(!scratch.path("fnv_relocated-bench.prc").exists());
    scratch.run("run fnv.elf --size 100MB").fails(1, &["needs at least 104,857,6"]);
}

#[test]
fn a_rom_refuses_what_does_not_fit() {
    let scratch = with_fnv();
    scratch.write("toy.rom", crate::support::code_of("firmware/toy_os"));
    scratch.run("run fnv.elf --size 70000 --rom toy.rom").fails(1, &["does not fit a real Palm"]);
}

#[test]
fn a_program_gets_the_stack_that_it_takes_at_the_same_cost() {
    let scratch = Scratch::new();
    let run = |bytes| scratch.write("a.elf", program_with_frame(bytes)).result("exec a.elf");
    let small = run(1000);
    // A frame of 280,000 bytes would end past address 0, where a chip select answers.
    for (bytes, fits) in [(50_000, true), (70_000, false), (280_000, false), (9 << 20, false)] {
        let result = run(bytes);
        assert_eq!((number(&result["d0"]), &result["fits_palm"]), (7, &fits.into()), "{bytes}");
        assert_eq!(number(&result["stack_bytes"]), u64::from(bytes));
        assert_eq!(result["breakdown"], small["breakdown"]);
    }
    assert_misfit(&run(70_000), "its stack takes 72,052 bytes");
    scratch.run("trace a.elf").exits(0).shows(&["rts"]);
    scratch.write("a.elf", program_with_frame(200 << 20));
    scratch.run("exec a.elf").fails(1, &["needs at least 209,715,204 bytes of stack"]);
}

#[test]
fn a_program_for_palm_os_keeps_its_refusal() {
    // move.l #$20000,-(sp); MemPtrNew; addq.l #4,sp; move.l a0,d0
    let program = elf(&[0x2F3C, 2, 0, 0x4E4F, 0xA013, 0x588F, 0x2008, RTS]);
    let result = Scratch::new().write("a.elf", program).result("exec a.elf");
    assert_eq!((number(&result["d0"]), &result["fits_palm"]), (0, &true.into()));
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_programs_take_a_stack_and_a_large_heap() {
    let scratch = Scratch::new();
    let source = "#include <stdlib.h>
        int main(void) {
            volatile char frame[5000];
            volatile char *block = malloc(3000000);
            if (!block) return 0;
            frame[0] = 2, block[2999999] = 3;
            return frame[0] + block[2999999];
        }";
    scratch.write("a.c", source).run("build a.c --program --stack 1MB").exits(0);
    let result = scratch.result("exec a.elf");
    assert_eq!(result["d0"], 5);
    assert_misfit(&result, "a block that it allocates takes 3,000,0");
    scratch.run("build a.c --program --stack 4KB").exits(0);
    scratch.run("exec a.elf").fails(1, &["the stack has 4096 bytes"]);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_a_folder_fits_by_the_stack_that_it_uses() {
    let scratch = Scratch::new();
    let source =
        "int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long n) {
            volatile unsigned char frame[n * 1000 + 1];
            frame[0] = in[0] ^ 1;
            out[0] = frame[0];
            return 0;
        }";
    scratch.write("deep/ref/api.h", "#define CRYPTO_BYTES 1\n").write("deep/ref/hash.c", source);
    scratch.run("build deep/ref -o measured.elf").exits(0);
    scratch.run("build deep/ref --stack 3MB -o generous.elf").exits(0);
    scratch.run("build deep/ref --stack 2100KB -o tight.elf").exits(0);
    for file in ["measured.elf", "generous.elf"] {
        assert_eq!(scratch.result(&format!("run {file} --size 40"))["fits_palm"], true);
        scratch.run(&format!("export {file} --size 40")).exits(0).shows(&["Ticks"]);
        assert_misfit(&scratch.result(&format!("run {file} --size 70")), "its stack");
        scratch.run(&format!("export {file} --size 70")).fails(1, &["its stack"]);
    }
    scratch.run("run tight.elf --size 3000").fails(1, &["stack overflow"]);
}
