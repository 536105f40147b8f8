//! What `build` makes of other people's code. These tests need the cross compiler, and run on request.

use std::process::Command;

use crate::support::{Ran, Scratch, number};

const MY_ARC4: &str = include_str!("../crates/bench-runner/examples/my_arc4.c");
const UNALIGNED: &str = include_str!("sources/unaligned.c");

impl Scratch {
    /// Builds `a.elf` from these arguments, and returns what its `main` does.
    #[track_caller]
    fn d0_of(&self, arguments: &str) -> u64 {
        self.run(&format!("build --program -o a.elf {arguments}")).exits(0);
        number(&self.result("exec a.elf")["d0"])
    }

    fn tool(&self, line: &str) -> String {
        let mut words = line.split_whitespace();
        let mut tool = Command::new(format!("m68k-linux-gnu-{}", words.next().unwrap()));
        Ran::of(tool.args(words).current_dir(self.path(""))).exits(0).stdout
    }

    /// Writes a hash whose four bytes are this expression of `n`, the message's length.
    fn write_hash(&self, declarations: &str, value: &str) -> &Self {
        let hash = format!(
            "#include <guest.h>
            {declarations}
            GUEST_NEEDS(0, 256);
            Status guest_process_whole(const Parameters *p, const uint8_t *m, uint32_t n, uint8_t *o, uint8_t *digest)
            {{ store32_be(digest, {value}); return STATUS_OK; }}"
        );
        self.write("h.c", hash)
    }

    #[track_caller]
    fn digest(&self, arguments: &str) -> String {
        let build = format!("build h.c --kind hash --result-bytes 4 {arguments}");
        self.run(&build).exits(0);
        self.result("run h.elf --size 1")["result"].as_str().unwrap().to_owned()
    }
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_takes_thread_local_variables_for_ordinary_ones() {
    let scratch = Scratch::new();
    scratch.write(
        "a.c",
        "__thread int x = 3; int main(void) { static _Thread_local int y = 4; return x++ + y++; }",
    );
    assert_eq!(scratch.d0_of("a.c"), 7);
    scratch.write_hash("static __thread uint32_t x = 5;", "x + n");
    assert_eq!(scratch.digest(""), "00000006");
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_never_makes_valid_c_take_an_address_error() {
    let scratch = Scratch::new();
    scratch.write("a.c", UNALIGNED);
    for flags in ["-O0", "-O2", "-Os", "-O3 -fstore-merging -fexpensive-optimizations", "-flto"] {
        assert_eq!(scratch.d0_of(&format!("a.c -- {flags}")), 0, "{flags}");
    }
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_is_blamed_for_an_address_error_only_where_it_may_be_at_fault() {
    let scratch = Scratch::new();
    let with = |read: &str| {
        format!(
            "int main(void) {{ long v[2] = {{0}}; char *volatile p = (char *)v + 1; {read}; return *v; }}"
        )
    };
    scratch.write("cast.c", with("*v = *(long *)p")).run("build cast.c --program").exits(0);
    scratch.run("exec cast.elf").fails(1, &["address error", "The source casts a pointer"]);
    scratch.write("a.c", with("__builtin_memcpy(v, p, 4)")).tool("gcc -m68000 -O2 -c a.c");
    scratch.run("build a.o --program").exits(0);
    scratch.run("exec a.elf").fails(1, &["the compiler is at fault", "Give the sources"]);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_leaves_a5_to_palm_os() {
    let scratch = Scratch::new();
    let each = |pattern: &str| {
        "abcdefghijkl".chars().map(|c| pattern.replace('@', &c.to_string())).collect::<String>()
    };
    let (declare, step, sum) = (each("int @ = in;"), each("@ += @ ^ in;"), each("@ ^"));
    let busy = format!(
        "volatile int in; int main(void) {{ {declare} while (in) {{ {step} }} return {sum} 0; }}"
    );
    scratch.write("a.c", busy);
    scratch.tool("gcc -m68000 -O2 -fomit-frame-pointer -c a.c");
    for (input, uses_a5) in [("a.c", false), ("a.o", true)] {
        assert_eq!(scratch.d0_of(input), 0);
        let listing = scratch.tool("objdump -d a.elf");
        assert_eq!(listing.contains(",%a5"), uses_a5, "{listing}");
    }
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_runs_constructors_in_order() {
    let scratch = Scratch::new();
    let constructors = "static volatile long order;
        __attribute__((constructor)) static void last(void) { order = order << 8 | 3; }
        __attribute__((constructor(300))) static void second(void) { order = order << 8 | 2; }
        __attribute__((constructor(200))) static void first(void) { order = order << 8 | 1; }";
    assert_eq!(scratch.write_hash(constructors, "order").digest(""), "00010203");

    let destructor = "__attribute__((destructor)) static void end(void) { __builtin_trap(); }";
    scratch.write("a.c", format!("{constructors} int main(void) {{ return order; }}"));
    assert_eq!(scratch.d0_of("a.c"), 0x010203);
    scratch.write("b.c", destructor).run("build a.c b.c --program").exits(0);
    scratch.run("exec a.elf").fails(1, &["TRAP #7", "in end"]);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_keeps_alignment_and_named_sections() {
    let scratch = Scratch::new();
    let address =
        "__attribute__((noipa)) static uint32_t address(const void *p) { return (uintptr_t)p; }";
    let aligned =
        format!("{address} static const char table[3] __attribute__((aligned(4096))) = {{1}};");
    let local = "({ char four[4] __attribute__((aligned(4))); address(four) % 4; })";
    scratch.write_hash(&aligned, &format!("address(table) % 4096 + {local}"));
    assert_eq!(scratch.digest(""), "00000000");

    let named = "__attribute__((section(\".tables\"))) const uint8_t big[4000] = {1, 2, 3, 4};
        __attribute__((section(\"fast\"), noipa)) uint32_t twice(uint32_t x) { return 2 * x; }
        __attribute__((section(\"list\"), used)) static const uint32_t a = 5, b = 6;
        extern const uint32_t __start_list[], __stop_list[];";
    scratch.write_hash(named, "twice(load32_be(big + n - 1)) + (__stop_list - __start_list)");
    for linkage in ["", "--globals"] {
        assert_eq!(scratch.digest(linkage), "0204060a");
        assert!(number(&scratch.result("run h.elf")["code_bytes"]) > 4000);
    }
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_refuses_sections_that_it_cannot_load() {
    let scratch = Scratch::new();
    let build = "build h.c --kind hash --result-bytes 4 --globals";
    for (declarations, flags, words) in [
        ("extern long x; __asm__(\".section .mine; x: .long 1; .text\");", "", "not loaded"),
        ("long x; __asm__(\".section .init, \\\"ax\\\"; nop; .text\");", "", "nothing runs"),
        ("long x;", "-- -fPIC", "-fPIC"),
        ("long x __attribute__((aligned(1L << 17)));", "", "alignment of 131072"),
        (
            "extern const long x; IN_RESOURCE(1) const volatile long y = 1;\n#define x y",
            "",
            "by name",
        ),
    ] {
        scratch.write_hash(declarations, "x").run(&format!("{build} {flags}")).fails(1, &[words]);
    }
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_takes_objects_archives_and_link_time_optimisation() {
    let scratch = Scratch::new();
    scratch.write("my.c", MY_ARC4);
    assert_eq!(scratch.result("build my.c --like arc4 --flag -flto")["verified"], true);

    scratch.write("x.c", "int y(void); int x(void) { return y() + 0x100; }");
    scratch.write("y.c", "volatile int count = 7; int y(void) { return count; }");
    scratch.write_hash("int x(void);", "x()");
    for flags in ["", "-flto -g"] {
        scratch.tool(&format!("gcc -m68000 -O2 {flags} -c x.c y.c"));
        scratch.tool("gcc-ar rcs liby.a y.o");
        assert_eq!(scratch.digest("liby.a x.o --globals"), "00000107");
    }
    scratch.tool("gcc -m68000 -c x.c y.c");
    assert_eq!(scratch.digest("x.o y.o"), "00000107");
    scratch.write("x.o", "text").run("build h.c x.o").fails(1, &["x.o", "format"]);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_takes_cxx() {
    let scratch = Scratch::new();
    let program = "struct Base { virtual int value() const = 0; };
        template <int N> struct Derived : Base {
            int own; Derived(int x) : own(x) {} int value() const override { return N * own; }
        };
        volatile int seed = 6; Derived<7> global(seed); Base *volatile base = &global;
        int main() { static int once = base->value(); return once; }";
    assert_eq!(scratch.write("a.cpp", program).d0_of("a.cpp"), 42);
    scratch.write("my.cc", MY_ARC4);
    assert_eq!(scratch.result("build my.cc --like arc4")["verified"], true);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_takes_plain_assembly_with_tables_in_its_code() {
    let scratch = Scratch::new();
    let assembly = ".text\n.globl pick\npick: move.l 4(%sp),%d0\n move.b table(%pc,%d0.w),%d0\n rts\n\
        table: .byte 0xFF, 0x2A, 0x4C, 0x01, 0xFF\n";
    scratch.write("pick.s", assembly).write_hash("int pick(int);", "pick(n)");
    assert_eq!(scratch.digest("pick.s"), "0000002a");
    scratch.write("a.s", ".text\n.globl main\nmain: pea 1\n jsr pick\n addq.l #4,%sp\n rts\n");
    assert_eq!(scratch.d0_of("a.s pick.s"), 42);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_takes_more_code_than_pc_relative_addresses_reach() {
    let scratch = Scratch::new();
    let long = "__attribute__((noipa)) static uint32_t far(uint32_t x)
        { __asm__(\".rept 20000; addq.l #1,%0; .endr\" : \"+d\"(x)); return x; }";
    assert_eq!(scratch.write_hash(long, "far(far(n))").digest(""), "00009c41");
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_of_the_users_choice_is_used_and_recorded() {
    let scratch = Scratch::new();
    scratch.write("my.c", format!("#ifndef MINE\n#error\n#endif\n{MY_ARC4}"));
    let build = |compiler| {
        let line = ["build", "my.c", "--like", "arc4", "--format", "json", "--cc", compiler];
        Ran::of(scratch.command().args(line))
    };
    let built = build("m68k-linux-gnu-gcc -DMINE").exits(0).json();
    let compiler = built["results"][0]["provenance"]["compiler"].as_str().unwrap();
    assert!(compiler.starts_with("m68k-linux-gnu-gcc -DMINE 1"), "{compiler}");
    build("no-such-cc").fails(1, &["'no-such-cc' was not found"]);
    build("m68k-linux-gnu-gcc -U__mc68000__ -U__m68k__")
        .fails(1, &["not a GCC or Clang for the 68000"]);
}
