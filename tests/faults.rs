//! `run FILE`, on guests that go wrong and guests without a reference.

use crate::support::{Scratch, number};

fn with_misbehaving_guest() -> Scratch {
    let scratch = Scratch::new();
    scratch.write_image("guest.elf", "fixtures/misbehaving");
    scratch
}

#[test]
fn a_file_is_checked_like_the_algorithm_that_it_implements() {
    let result = with_misbehaving_guest().result("run guest.elf");
    assert_eq!([&result["benchmark"], &result["title"]], ["misbehaving", "ARC4 from misbehaving"]);
    assert!(result["verified_by"].as_str().unwrap().contains("RFC 6229"));
}

#[test]
fn each_fault_is_told_with_its_place() {
    let scratch = with_misbehaving_guest();
    let place = "in guest_setup+0x";
    let cases: [&[&str]; 7] = [
        &["01", "address error", "vector 3", "at PC 0x", place, "misbehaving.c:", "move.w d0,1(a"],
        &["02", "cycle limit of 5,000,000", place, "bra"],
        &["03", "stack overflow", "in descend"],
        &["05", "vector 4", "68020's long multiply"],
        &["06", "guest_setup returned STATUS_BAD_PARAMETER"],
        &["07", "FrmInitForm", "0xA16F", place],
        &["09", "TRAP #13", place],
    ];
    for case in cases {
        scratch
            .run(&format!("run guest.elf --max-cycles 5e6 --key {}", case[0]))
            .fails(1, &case[1..]);
    }
    scratch.run("run guest.elf --key 0a").fails(1, &["the driver's memory"]);
    scratch.run("run guest.elf --key 04").fails(1, &["stack overflow", "states 96"]);
}

#[test]
fn a_wrong_result_gets_no_timing_and_writes_no_file() {
    let scratch = with_misbehaving_guest();
    scratch.write("out", "as it was");
    scratch.run("run guest.elf --key 08 --output out").fails(1, &["wrong result", "from byte 0"]);
    scratch.run("run guest.elf --key 08 --size 256KB").fails(1, &["wrong result", "from byte 0"]);
    assert_eq!(scratch.read_text("out"), "as it was");

    let beside_a_right_one =
        scratch.run("run guest.elf arc4 --key 08 --format json").exits(1).json();
    assert_eq!(beside_a_right_one["results"].as_array().unwrap().len(), 1);
    assert_eq!(beside_a_right_one["results"][0]["benchmark"], "arc4");
}

#[test]
fn a_guest_with_globals_and_no_reference_runs_unverified() {
    let scratch = Scratch::new();
    scratch.write_image("fnv.elf", "fixtures/fnv_relocated").write("text", "foobar");
    scratch.run("run fnv.elf").exits(0).shows(&["UNVERIFIED"]);
    scratch.run("run fnv.elf --format junit").exits(0).shows(&["UNVERIFIED"]);
    for link in ["library", "bundled"] {
        let result =
            scratch.result(&format!("run fnv.elf --input text --calls 2 --set link={link}"));
        // From the FNV draft's test vectors.
        assert_eq!(result["result"], "85944171f73967e8");
        assert_eq!(result["verified"], false);
        assert!(number(&result["heap_bytes"]) > 500, "its copy counts");
    }
}

#[test]
fn other_files_are_told_apart() {
    let scratch = Scratch::new();
    scratch.write_image("program.elf", "programs/runtime");
    scratch.run("run program.elf").fails(1, &["bench-runner exec"]);
    scratch.write("cut.elf", &bench_roms::get("fixtures/misbehaving").unwrap()[..900]);
    scratch.run("run cut.elf").fails(1, &["damaged ELF"]);
}
