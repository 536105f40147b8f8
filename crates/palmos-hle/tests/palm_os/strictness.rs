//! What a real Palm OS does not survive is a fault on the HLE, and what it does survive is not.

use emu_core::Address;
use palmos_hle::System;

use crate::guest::{Guest, SYSTEM_CALL, assert_fault, trap};

on_both_systems! {
    only_some_calls_need_a5,
    an_interrupt_needs_an_even_stack_pointer,
    an_interrupt_overwrites_the_stack_below_its_pointer,
    a_call_keeps_no_scratch_register,
    a_chunk_cannot_be_unlocked_too_often,
    a_damaged_chunk_cannot_be_freed,
    a_harmless_stray_write_is_survived,
    the_dispatchers_vector_is_needed,
}

/// For more than a tick: `move.l #$10000,d0; 1: subq.l #1,d0; bne 1b`
const SPIN: [u16; 5] = [0x203C, 1, 0, 0x5380, 0x66FC];

fn only_some_calls_need_a5(system: System) {
    // movea.l a5,a2; movea.w #1,a5; ...; movea.l a2,a5
    let with_bad_a5 = |code: &[u16]| [&[0x244D, 0x3A7C, 1], code, &[0x2A4A]].concat();
    let mut guest = Guest::new(system);
    let chunk = call!(guest, MemPtrNew(8_u32)).pointer;
    guest.execute(&with_bad_a5(&SPIN)).unwrap();
    let call = |name, arguments: Vec<u16>| {
        guest.clone().with_arguments(&with_bad_a5(&[SYSTEM_CALL, trap(name)]), &arguments)
    };
    call("TimGetTicks", vec![]).unwrap();
    call("MemSet", words![chunk, 8_u32, 0_u8]).unwrap();
    call("MemChunkFree", words![chunk]).unwrap();
    for name in ["MemPtrNew", "MemHandleNew", "DmGetLastErr", "DmGet1Resource"] {
        assert_fault(call(name, words![8_u32, 0_u16]), "0x00000001");
    }
}

fn an_interrupt_needs_an_even_stack_pointer(system: System) {
    // subq.l #1,sp; ...; addq.l #1,sp
    let code = [&[0x538F][..], &SPIN, &[0x528F]].concat();
    assert_fault(Guest::new(system).execute(&code), "double fault");
}

fn an_interrupt_overwrites_the_stack_below_its_pointer(system: System) {
    let mut guest = Guest::new(system);
    let mut kept_below = |distance: i16| {
        // move.w #$5A5A,-distance(sp); ...; move.w -distance(sp),d0
        let at = -distance as u16;
        guest.execute(&[&[0x3F7C, 0x5A5A, at][..], &SPIN, &[0x302F, at]].concat()).unwrap().word
    };
    assert_eq!([2, 6, 76].map(|distance| kept_below(distance) == 0x5A5A), [false, false, true]);
}

fn a_call_keeps_no_scratch_register(system: System) {
    let mut guest = Guest::new(system);
    // moveq #77,d1; moveq #77,d2; movea.l d1,a0; movea.l d1,a1
    let code = [0x724D, 0x744D, 0x2041, 0x2241, SYSTEM_CALL, trap("TimGetTicks")];
    guest.execute(&code).unwrap();
    let registers = guest.system.registers();
    let kept = [registers.d(1), registers.a(0), registers.a(1), registers.d(2)].map(|it| it == 77);
    assert_eq!(kept, [false, false, false, true]);
}

fn a_chunk_cannot_be_unlocked_too_often(system: System) {
    let mut guest = Guest::new(system);
    let handle = call!(guest, MemHandleNew(8_u32)).pointer;
    assert_fault(try_call!(guest, MemHandleUnlock(handle)), "under-locked");
}

fn a_damaged_chunk_cannot_be_freed(system: System) {
    let mut guest = Guest::new(system);
    let chunk = call!(guest, MemPtrNew(16_u32)).pointer;
    for before in [1, 3, 4] {
        let mut guest = guest.clone();
        guest.system.write(chunk - before, &[0x55]).unwrap();
        assert!(try_call!(guest, MemChunkFree(chunk)).is_err(), "{before}");
    }
}

fn a_harmless_stray_write_is_survived(system: System) {
    let mut guest = Guest::new(system);
    let [first, second] = [(); 2].map(|()| call!(guest, MemPtrNew(16_u32)).pointer);
    guest.system.write(first - 8, &[0, 0]).unwrap();
    call!(guest, MemChunkFree(first));
    guest.system.write(first, &[0x55; 16]).unwrap();
    call!(guest, MemChunkFree(second));
    assert_ne!(call!(guest, MemPtrNew(16_u32)).pointer, Address(0));
}

fn the_dispatchers_vector_is_needed(system: System) {
    // move.l #1,$BC.w
    let code = [0x21FC, 0, 1, 0xBC, SYSTEM_CALL, trap("TimGetTicks")];
    assert!(Guest::new(system).execute(&code).is_err());
}
