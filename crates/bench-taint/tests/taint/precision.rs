//! What constant-time code relies on is not flagged, and each of the 68000's leaks is.

use bench_taint::{Cause, Tracker};
use emu_core::{Address, Stop};

use crate::machine::{CODE, DATA, machine, step, tracker};

/// Runs `code` with a secret in D0 and in the four bytes at A0. All else is public.
fn follow(code: &[u16]) -> Tracker {
    let code = [&[0x2010], code].concat();
    let (mut cpu, mut tracker) = (machine(&code, &[0x12, 0x34, 0x56, 0x78]), tracker());
    tracker.mark(Address(DATA), 4, 0xFF);
    while cpu.registers.pc().0 < CODE + 2 * code.len() as u32 {
        assert_eq!(step(&mut cpu, &mut tracker), Stop::Paused);
    }
    tracker
}

fn causes(tracker: &Tracker) -> Vec<Cause> {
    tracker.report().uses.iter().map(|used| used.cause).collect()
}

#[test]
fn only_the_bits_that_can_change_are_secret() {
    for (name, code, secret) in [
        ("eor.l d0,d0", &[0xB180][..], 0),
        ("sub.w d0,d0", &[0x9040], 0xFFFF_0000),
        ("clr.b d0", &[0x4200], 0xFFFF_FF00),
        ("move.w d1,d0", &[0x3001], 0xFFFF_0000),
        ("andi.l #$F0,d0", &[0x0280, 0, 0xF0], 0xF0),
        ("ori.w #$FF,d0", &[0x0040, 0xFF], 0xFFFF_FF00),
        ("lsr.l #8,d0; swap d0", &[0xE088, 0x4840], 0xFFFF_00FF),
        ("and.l #15; add.l d0,d0", &[0x0280, 0, 15, 0xD080], 0x1E),
        ("and.l #15; addq.l #1,d0", &[0x0280, 0, 15, 0x5280], 0x1F),
        ("and.l #15; mulu #12,d0", &[0x0280, 0, 15, 0xC0FC, 12], 0xFC),
        ("subx.l d0,d0 with a public X", &[0x9180], 0),
        ("add.l d0,d0; moveq #0,d0; subx.w d0,d0", &[0xD080, 0x7000, 0x9140], 0xFFFF),
        ("add.l d0,d0; moveq #0,d0; addx.l d0,d0", &[0xD080, 0x7000, 0xD180], 1),
        ("and.w #2,d0; move.b 8(a0,d0.w),d0", &[0x0280, 0, 2, 0x1030, 8], 0xFF),
    ] {
        let tracker = follow(code);
        assert_eq!((tracker.secret_registers().0[0], causes(&tracker)), (secret, vec![]), "{name}");
    }
}

#[test]
fn an_instruction_is_flagged_exactly_if_its_time_can_change() {
    use Cause::*;
    for (name, code, cause) in [
        ("mulu d0,d1", &[0xC2C0][..], Some(Multiply)),
        ("muls (a0),d1", &[0xC3D0], Some(Multiply)),
        ("mulu d1,d0", &[0xC0C1], None),
        ("clr.w d0; mulu d0,d1", &[0x4240, 0xC2C0], None),
        ("divu d0,d1", &[0x82C0], Some(Divide)),
        ("divs #7,d0", &[0x81FC, 7], Some(Divide)),
        ("lsl.l d0,d1", &[0xE1A9], Some(ShiftCount)),
        ("lsl.l #6,d0; lsl.l d0,d1", &[0xED88, 0xE1A9], None),
        ("rol.l d1,d0", &[0xE3B8], None),
        ("bset d0,d1", &[0x01C1], Some(BitNumber)),
        ("andi.w #15,d0; bset d0,d1", &[0x0240, 15, 0x01C1], None),
        ("btst d0,d1", &[0x0101], None),
        ("bchg d0,8(a0)", &[0x0168, 8], None),
        ("smi d1", &[0x5BC1], Some(Condition)),
        ("smi 8(a0)", &[0x5BE8, 8], None),
        ("bmi", &[0x6B00, 2], Some(Branch)),
        ("bcs after a move", &[0x6500, 2], None),
        ("ori.b #1,d0; beq", &[0x0000, 1, 0x6700, 2], None),
        ("dbf d0", &[0x51C8, 2], Some(Branch)),
        ("dbmi d1", &[0x5BC9, 2], Some(Branch)),
        ("chk #$7FFF,d0", &[0x41BC, 0x7FFF], Some(Exception)),
        ("andi.w #15,d0; chk #15,d0", &[0x0240, 15, 0x41BC, 15], None),
        ("add.l d0,d0; trapv", &[0xD080, 0x4E76], Some(Exception)),
        ("andi.w #2,d0; jmp 2(pc,d0.w)", &[0x0240, 2, 0x4EFB, 2], Some(Jump)),
        (
            "move.w d0 into the next moveq",
            &[0x11C0, CODE as u16 + 11, 0x4E71, 0x4E71, 0x7200],
            Some(Code),
        ),
    ] {
        assert_eq!(causes(&follow(code)), Vec::from_iter(cause), "{name}");
    }
}

/// The table straddles a multiple of 4 KB, so that a carry reaches bit 13 of its address.
#[test]
fn a_store_through_a_secret_pointer_marks_its_table_and_no_more() {
    let tracker = follow(&[
        0x0280, 0, 0xFF, // andi.l #255,d0
        0x0680, 0, 0x1F80, // addi.l #$1F80,d0
        0x2F00, 0x225F, // move.l d0,-(sp); movea.l (sp)+,a1
        0x4211, // clr.b (a1)
    ]);
    let marked: Vec<_> = (0x1800..0x2800).filter(|&at| tracker.secret_memory()[at] != 0).collect();
    assert_eq!((marked, causes(&tracker)), (Vec::from_iter(0x1F80..0x2080), vec![]));
}

#[test]
fn a_store_that_could_go_anywhere_is_flagged() {
    // andi.l #$80000000,d0; clr.b 8(a0,d0.l)
    assert_eq!(causes(&follow(&[0x0280, 0x8000, 0, 0x4230, 0x0808])), [Cause::WildStore]);
}

#[test]
fn markers_change_what_is_secret() {
    // moveq #3,d0; declassify; moveq #1,d0; classify
    let tracker = follow(&[0x7003, 0x0C00, 0xD501, 0x7001, 0x0C00, 0xD502]);
    assert_eq!(tracker.secret_memory()[DATA as usize..][..5], [0xFF, 0, 0, 0xFF, 0]);
    assert_eq!(tracker.report().declassifications, 1);
}
