//! Guests that break the calling convention, or write where they must not.

use crate::support::Scratch;

/// Each byte of the key after the first is a parameter of the misdeed that the first one chooses.
const HASH: &str = r#"#include <guest.h>
#include <palmos.h>
#include <stdlib.h>
struct Context { uint8_t state[5], how; int8_t at; };
GUEST_NEEDS(sizeof(Context), 256);
#define POKE(base) (((volatile uint8_t *)(base))[c->at] = 0)
__attribute__((noipa)) static void poke(Context *c, void *base) { POKE(base); } /* poke */
Status guest_setup(Context *c, const Parameters *p)
{
    c->how = p->key.data[0], c->at = p->key.data[1];
    if (c->how == 1) POKE(c); /* context */
    if (c->how == 2) POKE(p->key.data); /* key */
    if (c->how == 3) POKE(p->iv.data); /* iv */
    if (c->how == 4) POKE(&p->key.length); /* parameters */
    if (c->how == 5) poke(c, (void *)0x200); /* globals */
    if (c->how == 6) MemSet(c, c->at, 1); /* system call */
    if (c->how == 7) __asm__ volatile("clr.l -4(%sp)"); /* below */
    if (c->how == 8) { uint8_t *chunk = malloc(8); POKE(chunk); free(chunk); } /* chunk */
    if (c->how == 9) { volatile uint8_t a[4], *at = a; __asm__("" : "+a"(at)); at[c->at] = 0x55; }
    return STATUS_OK;
}
Status guest_process(Context *c, uint8_t *data, uint32_t length)
{
    if (c->how == 10 && length < 16384) POKE(data + length); /* message */
    return STATUS_OK;
}
Status guest_finish(Context *c, uint8_t *result)
{
    for (volatile uint32_t i = 0; c->how == 11 && i < 100000; i++) continue;
    if (c->how == 11) POKE(result); /* result */
    return STATUS_OK;
}"#;

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_a_stray_write_is_reported_with_its_line() {
    let scratch = Scratch::new();
    let build = "build a.c --result-bytes 3 --key-bytes 2 --iv-bytes 2";
    scratch.write("a.c", HASH).run(build).exits(0);
    let line = |mark: &str| {
        let found = HASH.lines().position(|line| line.ends_with(&format!("/* {mark} */")));
        format!("a.c:{})", found.unwrap() + 1)
    };
    for (flags, mark, words) in [
        (
            "0107",
            "context",
            "guest_setup wrote past the end of its context: an overrun at offset 7",
        ),
        ("010e", "context", "past the end of its context"),
        ("01ff", "context", "before the start of its context"),
        ("0201", "key", "wrote to its key, which it may only read, at offset 1"),
        ("0300", "iv", "wrote to its IV"),
        ("0403", "parameters", "wrote to its parameters"),
        ("0500", "poke", "over Palm OS's globals"),
        ("0500", "globals", "called from guest_setup"),
        ("0700", "below", "4 bytes below the stack pointer"),
        ("080a", "chunk", "outside a chunk that it allocated"),
        ("0a00", "message", "guest_process wrote past the end of its message"),
        ("0a00 --size 20KB", "message", "offset 4096 of a buffer of size 4096"),
        ("0b03", "result", "guest_finish wrote past the end of its result"),
        (
            "0b03 --engine interpreter --set link=bundled",
            "result",
            "offset 3 of a buffer of size 3",
        ),
    ] {
        scratch.run(&format!("run a.elf --key {flags}")).fails(1, &[words, &line(mark)]);
    }
    scratch.run("run a.elf --key 0608").fails(1, &["past the end of its context", "trap #15"]);
    scratch.run("run a.elf --key 0950").fails(1, &["its caller's part of the stack"]);
    for within_bounds in ["0104", "0807", "0aff", "0b02"] {
        scratch.run(&format!("run a.elf --key {within_bounds}")).exits(0);
    }
    scratch.write("toy.rom", crate::support::code_of("firmware/toy_os"));
    scratch.run("run a.elf --key 0b03 --rom toy.rom").fails(1, &["its result", &line("result")]);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_an_aead_may_not_write_past_its_tag() {
    let toy = "#include \"crypto_aead.h\"
        int crypto_aead_encrypt(unsigned char *c, unsigned long long *clen, const unsigned char *m,
            unsigned long long mlen, const unsigned char *ad, unsigned long long adlen,
            const unsigned char *nsec, const unsigned char *n, const unsigned char *k)
        {
            for (unsigned i = 0; i < mlen + 3; i++) c[i] = 0;
            *clen = mlen + 2;
            return 0;
        }";
    let api = "#define CRYPTO_KEYBYTES 1\n#define CRYPTO_NSECBYTES 0\n\
               #define CRYPTO_NPUBBYTES 1\n#define CRYPTO_ABYTES 2\n";
    let scratch = Scratch::new();
    scratch.write("toy/api.h", api).write("toy/toy.c", toy);
    let words = ["past the end of its output", "offset 2 of a buffer of size 2", "toy.c:6"];
    scratch.run("run toy --size 16").fails(1, &words);
}

/// The key's byte is the number of the entry that `guest_setup` jumps to.
fn assembly(cases: &[&str]) -> String {
    let table = (0..cases.len()).map(|number| format!(" bra.w .Lcase{number}\n"));
    let bodies = cases
        .iter()
        .enumerate()
        .map(|(number, code)| format!(".Lcase{number}: moveq #0,%d0; {code}; rts\n"));
    let start = "#include <asm.h>
        ASM_GUEST_NEEDS(2, 64)
        FUNCTION(guest_process); moveq #0,%d0; rts; END(guest_process)
        FUNCTION(guest_setup)
        move.l 8(%sp),%a0; move.l (%a0),%a0; moveq #0,%d0; move.b (%a0),%d0; lsl.w #2,%d0
        jmp 1f(%pc,%d0.w)\n1:\n";
    start.to_owned() + &table.chain(bodies).collect::<String>() + "END(guest_setup)\n"
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_a_register_that_is_not_kept_is_named() {
    let cases = [
        ("moveq #1,%d1; moveq #1,%d2; move.l %d1,%a0; move.l %d1,%a1", ""),
        ("clr.l %d3", "D3"),
        ("addq.l #1,%d4", "D4"),
        ("addq.l #1,%d5; addq.l #1,%d6", "and D6"),
        ("moveq #0,%d7", "D7"),
        ("moveq #1,%d3", "D3"),
        ("sub.l %a2,%a2", "A2"),
        ("addq.l #4,%a3", "A3"),
        ("sub.l %a4,%a4", "A4"),
        ("sub.l %a5,%a5", "A5"),
        ("sub.l %a6,%a6", "A6"),
        ("move.l #300000,%d1; 2: subq.l #1,%d1; bne.s 2b; addq.l #1,%a2", "A2"),
        ("clr.l -(%sp)", "stack pointer (A7): a function returns with it 4 bytes too low"),
        ("addq.l #4,%sp", "stack pointer (A7): a function returns with it 4 bytes too high"),
        ("move.l (%sp)+,%a0; addq.l #8,%sp; jmp (%a0)", "8 bytes too high"),
        ("clr.l (%sp)", "overwrote a return address"),
    ];
    let scratch = Scratch::new();
    scratch.write("a.S", assembly(&cases.map(|(code, _)| code)));
    // Whether it passes its trial depends on the key that is drawn.
    scratch.run("build a.S --key-bytes 1");
    let file = ["a.elf", "a.failed.elf"].into_iter().find(|it| scratch.path(it).exists()).unwrap();
    for link in ["library", "bundled"] {
        let run = |key| scratch.run(&format!("run {file} --key {key:02x} --set link={link}"));
        run(0).exits(0);
        for (key, (_, words)) in cases.iter().enumerate().skip(1) {
            run(key).fails(1, &["a: guest_setup ", words, "in guest_setup+0x"]);
        }
    }
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_a_guest_may_borrow_a5_except_to_call_the_system() {
    let borrowing =
        |code: &str| format!("move.l %a5,-(%sp); sub.l %a5,%a5; {code}; move.l (%sp)+,%a5");
    let spin = borrowing("move.l #30000,%d1; 2: subq.l #1,%d1; bne.s 2b");
    let allocate = borrowing("pea 4; trap #15; .word 0xA013; addq.l #4,%sp; moveq #0,%d0");
    let scratch = Scratch::new();
    scratch.write("a.S", assembly(&[&spin, &allocate]).replace("lsl.w", "and.w #1,%d0; lsl.w"));
    scratch.run("build a.S --key-bytes 1");
    let file = ["a.elf", "a.failed.elf"].into_iter().find(|it| scratch.path(it).exists()).unwrap();
    scratch.run(&format!("run {file} --key 00")).exits(0);
    scratch.run(&format!("run {file} --key 01")).fails(1, &["MemPtrNew", "A5", "rebuild"]);
}
