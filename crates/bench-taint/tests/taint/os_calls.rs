//! The secret is followed through the HLE's system calls, and through a guest's own handlers.

use bench_taint::{Cause, Rules, Tracker, Watch};
use emu_core::{Address, Clocks};
use mc68ez328::{Config, Device};
use palmos_hle::{Event, Segment, Settings, System, Trap};

use crate::machine::bytes;

const CODE: u32 = 0x4000;
/// Four secret bytes, and then zeros.
const SECRET: u16 = 0x5000;
const PUBLIC: u16 = 0x5010;
const OUT: u16 = 0x5020;

fn follow(code: &[Vec<u16>]) -> Tracker {
    // The stack pointer is kept in A6, so that no call need pop its arguments.
    let code = bytes(&[&[0x2C4F], &code.concat()[..], &[0x2E4E, 0x4E75]].concat());
    let segments = [
        Segment { address: Address(CODE), data: &code, size: code.len() as u32 },
        Segment { address: Address(SECRET.into()), data: &[0, 0, 0, 4], size: 256 },
    ];
    let settings = Settings::new(Config::new(Device::Ideal));
    let mut system = System::with_program(settings, Address(CODE), &segments).unwrap();
    let machine = system.machine();
    let mut tracker = Tracker::new(machine.ram().bytes().len(), machine.flash(), Rules::default());
    tracker.mark(Address(SECRET.into()), 4, 0xFF);
    tracker.watch(Watch::Everything);
    assert!(matches!(system.run_observed(Clocks(1 << 24), &mut tracker), Ok(Event::Exited(_))));
    tracker
}

fn pea(value: u16) -> Vec<u16> {
    vec![0x4878, value]
}

fn call(name: &str) -> Vec<u16> {
    vec![0x4E4F, Trap::from_name(name).unwrap().0]
}

fn flagged(tracker: &Tracker) -> Vec<String> {
    let name = |cause| {
        if let Cause::OsCall(trap) = cause { format!("{trap}") } else { format!("{cause:?}") }
    };
    tracker.report().uses.iter().map(|used| name(used.cause)).collect()
}

fn out(tracker: &Tracker) -> &[u8] {
    &tracker.secret_memory()[OUT.into()..][..6]
}

const FOUR_SECRET_BYTES: [u8; 6] = [0xFF, 0xFF, 0xFF, 0xFF, 0, 0];

#[test]
fn copying_and_filling_move_the_secret_and_are_no_leak() {
    let copy = [pea(6), pea(SECRET), pea(OUT), call("MemMove")].concat();
    let fill = |byte: u16| [vec![0x1F38, byte], pea(4), pea(OUT), call("MemSet")].concat();
    for (code, masks) in [
        (vec![copy.clone()], FOUR_SECRET_BYTES),
        (vec![fill(SECRET)], FOUR_SECRET_BYTES),
        (vec![copy, fill(PUBLIC)], [0; 6]),
    ] {
        let tracker = follow(&code);
        assert_eq!((out(&tracker), flagged(&tracker)), (&masks[..], vec![]));
    }
}

#[test]
fn a_call_that_looks_at_a_secret_is_flagged_and_its_result_is_secret() {
    let push_secret = vec![0x2F38, SECRET];
    for (name, arguments) in [
        ("MemMove", vec![push_secret.clone(), pea(PUBLIC), pea(OUT)]),
        ("MemCmp", vec![pea(4), pea(SECRET), pea(PUBLIC)]),
        ("StrLen", vec![pea(SECRET)]),
        ("MemPtrNew", vec![push_secret]),
    ] {
        let tracker = follow(&[arguments.concat(), call(name)]);
        assert_eq!(flagged(&tracker), [name]);
        assert_eq!(tracker.secret_registers().0[0], u32::MAX, "{name}");
    }
    // move.l SECRET,d0 comes first.
    let tracker = follow(&[vec![0x2038, SECRET], pea(PUBLIC), call("StrLen")]);
    assert_eq!((flagged(&tracker), tracker.secret_registers().0[0]), (vec![], 0));
}

#[test]
fn a_chunk_takes_its_secret_along_when_it_moves() {
    let with_handle = |name| [vec![0x2F0A], call(name)].concat();
    let tracker = follow(&[
        [pea(4), call("MemHandleNew"), vec![0x2448]].concat(), // movea.l a0,a2
        [pea(4), call("MemHandleNew")].concat(),
        [with_handle("MemHandleLock"), vec![0x20B8, SECRET, 0x2648]].concat(), // and a0 to a3
        with_handle("MemHandleUnlock"),
        [pea(400), with_handle("MemHandleResize")].concat(),
        vec![0x4293], // clr.l (a3)
        [with_handle("MemHandleLock"), vec![0x21D0, OUT]].concat(),
    ]);
    assert_eq!((out(&tracker), flagged(&tracker)), (&FOUR_SECRET_BYTES[..], vec![]));
}

#[test]
fn a_long_jump_brings_back_a_secret_register() {
    let tracker = follow(&[
        [vec![0x2638, SECRET], pea(OUT + 16), call("ErrSetJump")].concat(), // move.l SECRET,d3
        vec![0x4A40, 0x660E, 0x7600, 0x3F3C, 1], // tst.w d0; bne; moveq #0,d3; move.w #1,-(sp)
        [pea(OUT + 16), call("ErrLongJump"), vec![0x21C3, OUT]].concat(),
    ]);
    assert_eq!((out(&tracker), flagged(&tracker)), (&FOUR_SECRET_BYTES[..], vec![]));
}

#[test]
fn secret_flags_come_back_from_a_handler() {
    let tracker = follow(&[
        vec![0x21FC, 0, CODE as u16 + 12, 0x80, 0x6004], // TRAP #0's vector; bra past the handler
        vec![0x7000, 0x4E73],                            // moveq #0,d0; rte
        vec![0x4A78, SECRET, 0x4E40, 0x6B00, 2],         // tst.w SECRET; trap #0; bmi
    ]);
    assert_eq!(flagged(&tracker), ["Branch"]);
}
