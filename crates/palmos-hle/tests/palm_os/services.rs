//! The calendar, features, random numbers, long jumps, events and trap patches.

use emu_core::Address;
use mc68ez328::Device;
use palmos_hle::{FaultKind, FourCc, System, Trap};

use crate::guest::{CREATOR, Guest, RTS, SYSTEM_CALL, assert_fault, bytes, trap};

on_both_systems! {
    dates_are_converted,
    features_are_kept,
    a_missing_feature_reads_as_zero,
    random_numbers_follow_their_seed,
    a_throw_lands_in_its_try_frame,
    traps_can_be_patched_and_called_directly,
    a_hooked_tick_ends_a_sleep,
    a_hooked_clock_is_served_during_a_sleep,
}

fn dates_are_converted(system: System) {
    let mut guest = Guest::new(system);
    let out = guest.buffer(14);
    for (seconds, date) in [
        (0, [0, 0, 0, 1, 1, 1904, 5]),
        (2_082_844_800, [0, 0, 0, 1, 1, 1970, 4]),
        (3_034_713_599, [59, 59, 23, 29, 2, 2000, 2]),
        (3_061_151_999_u32, [59, 59, 23, 31, 12, 2000, 0]),
    ] {
        call!(guest, TimSecondsToDateTime(seconds, out));
        assert_eq!(guest.read(out, 14), bytes(&date));
        assert_eq!(call!(guest, TimDateTimeToSeconds(out)).long, seconds);
    }
}

fn features_are_kept(system: System) {
    let mut guest = Guest::new(system);
    let out = guest.buffer(4);
    call!(guest, FtrGet(FourCc(*b"psys"), 1_u16, out));
    assert_eq!(guest.long(out), if guest.has_palm_os_3_5() { 0x0350_3001 } else { 0x0330_3000 });
    call!(guest, FtrGet(FourCc(*b"psys"), 2_u16, out));
    assert_eq!(guest.word(out), 2);
    call!(guest, FtrSet(CREATOR, 3_u16, 77));
    assert_eq!((call!(guest, FtrGet(CREATOR, 3_u16, out)).word, guest.long(out)), (0, 77));
    assert_eq!(call!(guest, FtrUnregister(CREATOR, 3_u16)).word, 0);
    assert_eq!(call!(guest, FtrPtrNew(CREATOR, 3_u16, 10, out)).word, 0);
    assert_eq!(call!(guest, MemPtrSize(guest.long(out))).long, 10);
    assert_eq!(call!(guest, FtrPtrFree(CREATOR, 3_u16)).word, 0);
    assert_eq!(call!(guest, FtrGet(CREATOR, 3_u16, out)).word, 0x0C02);
}

fn a_missing_feature_reads_as_zero(system: System) {
    let mut guest = Guest::new(system);
    let out = guest.buffer(4);
    assert_eq!((call!(guest, FtrGet(CREATOR, 9_u16, out)).word, guest.long(out)), (0x0C02, 0));
}

fn random_numbers_follow_their_seed(system: System) {
    let mut guest = Guest::new(system);
    assert_eq!([1, 0, 0].map(|seed| call!(guest, SysRandom(seed)).word), [346, 130, 10982]);
}

fn a_throw_lands_in_its_try_frame(system: System) {
    let mut guest = Guest::new(system);
    let (frame, head) = (guest.buffer(56), call!(guest, ErrExceptionList()).pointer);
    guest.system.write(head, &frame.0.to_be_bytes()).unwrap();
    #[rustfmt::skip]
    let code = [
        0x7E05, SYSTEM_CALL, trap("ErrSetJump"),            // moveq #5,d7
        0x4A40, 0x660A,                                     // tst.w d0; bne 1f
        0x7E09, 0x4878, 42, SYSTEM_CALL, trap("ErrThrow"),  // moveq #9,d7; pea 42
        0xD047,                                             // 1: add.w d7,d0
    ];
    assert_eq!(guest.with_arguments(&code, &words![frame + 4]).unwrap().word, 1 + 5);
    assert_eq!(guest.long(frame + 52), 42);
}

fn traps_can_be_patched_and_called_directly(system: System) {
    let mut guest = Guest::new(system);
    let (text, word) = (guest.text("four"), trap("StrLen"));
    let original = call!(guest, SysGetTrapAddress(word)).pointer;
    // move.l 4(sp),-(sp); jsr original; addq.l #4,sp; addq.w #1,d0
    let patch = [&[0x2F2F, 4, 0x4EB9], &words![original][..], &[0x588F, 0x5240, RTS]].concat();
    let patch = guest.place(&bytes(&patch));
    call!(guest, SysSetTrapAddress(word, patch));
    assert_eq!(call!(guest, StrLen(text)).word, 5);
    call!(guest, SysSetTrapAddress(word, original));
    assert_eq!(call!(guest, StrLen(text)).word, 4);
}

/// Puts a handler before the system's at this level, and returns the word in which it counts.
fn hook_interrupt(guest: &mut Guest, level: u32) -> Address {
    let (vector, count) = (Address(4 * (24 + level)), guest.place(&[0; 2]));
    // addq.w #1,count; jmp original
    let hook = guest.place(&bytes(&words![0x5279_u16, count, 0x4EF9_u16, guest.long(vector)]));
    guest.system.write(vector, &hook.0.to_be_bytes()).unwrap();
    count
}

fn a_hooked_tick_ends_a_sleep(system: System) {
    let mut guest = Guest::new(system);
    let count = hook_interrupt(&mut guest, 6);
    let before = call!(guest, TimGetTicks()).long;
    call!(guest, SysTaskDelay(5));
    assert_eq!((guest.word(count), call!(guest, TimGetTicks()).long - before), (5, 5));
}

fn a_hooked_clock_is_served_during_a_sleep(system: System) {
    let mut guest = Guest::new(system);
    let count = hook_interrupt(&mut guest, 4);
    call!(guest, SysTaskDelay(350));
    assert_eq!(guest.word(count), 3);
}

#[test]
fn the_clock_runs_on_from_where_it_is_set() {
    let mut guest = Guest::on(Device::PalmV);
    call!(guest, TimSetSeconds(3_100_000_000_u32));
    call!(guest, SysTaskDelay(300));
    assert_eq!(call!(guest, TimGetSeconds()).long, 3_100_000_003);
}

#[test]
fn a_sleep_that_would_never_end_is_refused() {
    assert_fault(try_call!(Guest::on(Device::PalmV), SysTaskDelay(0)), "0 ticks never ends");
}

#[test]
fn waiting_for_an_event_brings_the_stop_event() {
    let mut guest = Guest::on(Device::PalmV);
    let event = guest.buffer(24);
    for (timeout, kind) in [(0, 0), (-1, 22), (100, 22)] {
        call!(guest, EvtGetEvent(event, timeout));
        assert_eq!(guest.word(event), kind);
    }
    // 1: trap; cmpi.w #22,event; bne 1b
    let poll = [&[SYSTEM_CALL, trap("EvtGetEvent"), 0x0C79, 22], &words![event][..], &[0x66F2]];
    guest.with_arguments(&poll.concat(), &words![event, 0]).unwrap();
}

#[test]
fn an_unknown_trap_gives_its_name_number_and_caller() {
    let mut guest = Guest::on(Device::PalmV);
    let fault = try_call!(guest.clone(), FrmDrawForm()).unwrap_err();
    assert_eq!((fault.pc, &fault.kind), (guest.code, &FaultKind::UnknownTrap(Trap(0xA171))));
    assert_eq!(fault.to_string(), "the system call FrmDrawForm (0xA171) is not emulated");
    assert_fault(guest.trap(0xA7FF, &[]), "the system call (0xA7FF) is not emulated");
}

#[test]
fn a_fatal_alert_ends_the_run() {
    let mut guest = Guest::on(Device::PalmV);
    let (file, text) = (guest.text("Main.c"), guest.text("no\x1Bkey"));
    let alert = try_call!(guest.clone(), ErrDisplayFileLineMsg(file, 12_u16, text));
    assert_fault(alert, "fatal alert: Main.c, line 12: no key");
    assert_fault(try_call!(guest.clone(), ErrThrow(3)), "nothing catches");
    assert_fault(try_call!(guest.clone(), SysCurAppDatabase(Address(0x3001), text)), "is odd");
    assert_fault(try_call!(guest, SysReset()), "reset");
}
