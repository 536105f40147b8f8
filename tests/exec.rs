//! `exec`

use palmos_hle::{Database, Entries, FourCc};

use crate::support::{Scratch, elf};

const RTS: u16 = 0x4E75;

#[test]
fn a_program_is_counted_from_its_first_instruction_through_its_rts() {
    let scratch = Scratch::new();
    // moveq #-2,d0
    scratch.write("a.elf", elf(&[0x70FE, RTS]));
    let ideal = scratch.result("exec a.elf --device ideal");
    assert_eq!(
        [&ideal["cycles"], &ideal["instructions"], &ideal["d0"]],
        [4 + 16, 2, 0xFFFF_FFFEu32]
    );
    assert_eq!(ideal["output"], "");
    let waits = scratch.result("exec a.elf --device one-wait");
    assert_eq!([&waits["cycles"], &waits["breakdown"]["wait_states"]], [25, 5]);
    scratch.run("exec a.elf").exits(0).shows(&["0xFFFFFFFE", "palm-v"]);
}

#[test]
fn its_memory_is_writable_and_starts_at_zero() {
    // addq.l #7,$4010.w; move.l $4010.w,d0
    let program = elf(&[0x5EB8, 0x4010, 0x2038, 0x4010, RTS]);
    assert_eq!(Scratch::new().write("a.elf", program).result("exec a.elf")["d0"], 7);
}

#[test]
fn the_runtime_is_right_with_either_size_of_int() {
    let scratch = Scratch::new();
    for image in ["programs/runtime", "programs/runtime_int16"] {
        let failing_line = &scratch.write_image("a.elf", image).result("exec a.elf")["d0"];
        assert_eq!(failing_line, 0, "{image}");
    }
}

#[test]
fn a_fault_or_an_endless_loop_is_an_error() {
    let scratch = Scratch::new();
    let cases: [(&[u16], &[&str]); 3] = [
        (&[0x4C01, 0], &["68020's long multiply", "PC 0x00004000"]),
        // lea $4001.w,a0; move.w d0,(a0)
        (&[0x41F8, 0x4001, 0x3080], &["vector 3", "0x00004001", "PC 0x00004004", "move.w d0,(a0)"]),
        (&[0x60FE], &["cycle limit", "bra"]),
    ];
    for (code, words) in cases {
        scratch.write("a.elf", elf(code)).run("exec a.elf --max-cycles 100000").fails(1, words);
    }
}

#[test]
fn an_application_runs_whatever_its_resources_are_called() {
    let application = Database::new("Tiny", FourCc::APPLICATION, FourCc(*b"Tiny"))
        .with_resource(FourCc::CODE, 1, [0x70, 0x2A, 0x4E, 0x75])
        .with_resource(FourCc(*b"abc\0"), 0, [1]);
    let scratch = Scratch::new();
    assert_eq!(
        scratch.write("a.prc", application.to_bytes().unwrap()).result("exec a.prc")["d0"],
        42
    );
}

#[test]
fn what_is_no_program_is_named() {
    let scratch = Scratch::new();
    let mut records = Database::new("Notes", FourCc(*b"DATA"), FourCc(*b"memo"));
    records.entries = Entries::Records(Vec::new());
    scratch.write("a.prc", records.to_bytes().unwrap());
    scratch.run("exec a.prc").fails(1, &["record database, not an application"]);

    scratch
        .write_image("a.elf", "libraries/arc4")
        .run("exec a.elf")
        .fails(1, &["bench-runner run"]);
}
