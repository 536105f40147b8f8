//! The runtime in users' builds. These tests need the cross compiler, and run on request.

use crate::support::Scratch;

const HASH: &str = "--kind hash --result-bytes 4";

/// A hash that prints its message's length, and needs a divide and floating point.
const PRINTING_HASH: &str = r#"#include <guest.h>
    #include <math.h>
    #include <stdio.h>
    GUEST_NEEDS(0, 1024);
    Status guest_process_whole(const Parameters *p, const uint8_t *m, uint32_t n, uint8_t *o, uint8_t *digest)
    {
        printf("%lu bytes, %.1f\n", (unsigned long)n, log2(n));
        store32_be(digest, 0x123456789ull / n);
        return STATUS_OK;
    }"#;

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_lets_a_library_print_with_every_runtime() {
    let scratch = Scratch::new();
    scratch.write("h.c", PRINTING_HASH);
    for (flags, runtime) in [("", "tuned"), ("--globals", "tuned"), ("--variant paper", "period")] {
        scratch.run(&format!("build h.c {HASH} {flags}")).exits(0);
        let result = scratch.result("run h.elf --size 16");
        assert_eq!([&result["printed"], &result["result"]], ["16 bytes, 4.0\n", "12345678"]);
        assert!(result["provenance"]["runtime"].as_str().unwrap().starts_with(runtime));
    }
    scratch.run("run h.elf --size 16").exits(0).shows(&["The guest printed:", "16 bytes, 4.0"]);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_prefers_a_guests_own_functions_at_any_distance() {
    let program = r#"#include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        static int calls;
        size_t strlen(const char *text) { calls++; return strchr(text, 0) - text; }
        void *memcpy(void *to, const void *from, size_t count) { calls += 10; return memmove(to, from, count); }
        int printf(const char *format, ...) { return 100; }
        __asm__(".section .text.filler, \"axR\"; .fill 40000, 2, 0x4E71");
        int main(void) { char text[8]; sprintf(text, "%c", 'x'); int before = calls; puts(strcpy(text, "own")); exit(calls - before + printf("")); }"#;
    let scratch = Scratch::new();
    scratch.write("a.c", program).run("build --program a.c -- -fno-inline").exits(0);
    let result = scratch.result("exec a.elf");
    assert_eq!((&result["d0"], &result["output"]), (&112.into(), &"own\n".into()));
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_moves_more_bytes_than_a_dbf_counts() {
    let program = "#include <string.h>
        enum { N = 1100002 };
        static char a[N + 2] __attribute__((aligned(2))), b[N + 2] __attribute__((aligned(2)));
        int main(void) {
            memset(a, 7, N);
            memcpy(b + 1, a, N);
            int odd = memcmp(a, b + 1, N) == 0 && memcmp(a, b + 1, N + 1) == 0 && b[N] == 7 && !b[N + 1];
            b[0] = 7;
            return odd && memcmp(a, b, N) == 0 && memcmp(a, b, N + 1) == -7 && memcmp(a + 2, b + 2, N) == -7;
        }";
    let scratch = Scratch::new();
    scratch.write("a.c", program).run("build --program a.c").exits(0);
    assert_eq!(scratch.result("exec a.elf --device palm-vx")["d0"], 1);
}

#[test]
#[ignore = "needs the cross compiler"]
fn compiler_takes_every_header_in_c_and_in_cxx() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../guest/sdk/include");
    let mut names = Vec::new();
    for prefix in ["", "sys/", "arpa/"] {
        let entries = std::fs::read_dir(format!("{folder}/{prefix}")).unwrap().map(Result::unwrap);
        let files = entries.filter(|entry| entry.path().is_file());
        names.extend(files.map(|entry| format!("{prefix}{}", entry.file_name().display())));
    }
    names.sort();
    let include = |name: &String| format!("#include <{name}>\n");
    let c: String = names.iter().filter(|name| name.ends_with(".h")).map(include).collect();
    let cxx: String = names.iter().filter(|name| !name.ends_with(".h")).map(include).collect();
    let main = r#"
        struct Shape { virtual int sides() = 0; virtual ~Shape() {} };
        struct Square : Shape { int sides() override { return 4; } ~Square() { std::puts("gone"); } };
        int main() {
            static Square kept;
            Shape *shape = new Square;
            std::uint8_t *bytes = new (std::nothrow) std::uint8_t[3]();
            int sum = shape->sides() + kept.sides() + bytes[2] + std::strlen("ab") + std::sqrt(9.0);
            delete shape;
            delete[] bytes;
            return sum;
        }"#;
    let scratch = Scratch::new();
    scratch.write("a.cpp", format!("{cxx}{c}{main}")).write("b.c", c);
    let built =
        scratch.run("build --program a.cpp b.c -o a.elf -- -Wsystem-headers -Werror").exits(0);
    assert!(!built.stderr.contains("warning"), "{}", built.stderr);
    let result = scratch.result("exec a.elf");
    assert_eq!((&result["d0"], &result["output"]), (&13.into(), &"gone\ngone\n".into()));
}
