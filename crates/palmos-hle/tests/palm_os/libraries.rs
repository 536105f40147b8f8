//! System libraries.

use mc68ez328::Device;
use palmos_hle::{Database, FourCc, System};

use crate::guest::{Guest, RTS, SYSTEM_CALL, assert_fault, bytes, palm_v_hle};

on_both_systems! {
    a_library_is_loaded_found_called_and_removed,
    a_missing_library_is_reported,
    an_entry_point_may_refuse,
}

const CREATOR: FourCc = FourCc(*b"Addr");

/// Its function 1 adds two longs. The entry point makes a system call, and returns `result`.
#[rustfmt::skip]
pub(crate) fn adder(result: u8) -> Vec<u8> {
    let code = [
        0x3F2F, 4, SYSTEM_CALL, 0xA0B9, 0x548F,     // SysLibTblEntry(reference)
        0x43FA, 18, 0x2089,                         // lea table(pc),a1; move.l a1,(a0)
        0x7000 | u16::from(result), RTS,
        0x202F, 6, 0xD0AF, 10, RTS,                 // move.l 6(sp),d0; add.l 10(sp),d0
        4, -10_i16 as u16,                          // table: the name, and function 1
    ];
    [&bytes(&code), &b"Adder\0"[..]].concat()
}

pub(crate) fn library(result: u8) -> Database {
    Database::new("AdderLib", FourCc::LIBRARY, CREATOR).with_resource(
        FourCc::LIBRARY,
        0,
        adder(result),
    )
}

fn a_library_is_loaded_found_called_and_removed(mut system: System) {
    system.install(&library(0)).unwrap();
    let mut guest = Guest::new(system);
    let (name, out) = (guest.text("Adder"), guest.buffer(4));
    assert_eq!(call!(guest, SysLibLoad(FourCc::LIBRARY, CREATOR, out)).word, 0);
    assert_eq!(call!(guest, SysLibFind(name, out + 2)).word, 0);
    let reference = guest.word(out);
    assert_eq!(guest.word(out + 2), reference);
    for word in [0xA801, 0x0801] {
        assert_eq!(guest.trap(word, &words![reference, 70_000, 5]).unwrap().long, 70_005);
    }

    let entry = call!(guest, SysLibTblEntry(reference)).pointer;
    let id = guest.long(entry + 8);
    assert_eq!(call!(guest, DmDeleteDatabase(0_u16, id)).word, 0x021B);
    assert_eq!(call!(guest, SysLibRemove(reference)).word, 0);
    assert_eq!(call!(guest, SysLibFind(name, out)).word, 0x050A);
    assert_eq!(call!(guest, DmDeleteDatabase(0_u16, id)).word, 0);
}

fn a_missing_library_is_reported(system: System) {
    let mut guest = Guest::new(system);
    let out = guest.buffer(2);
    assert_eq!(call!(guest, SysLibLoad(FourCc::LIBRARY, CREATOR, out)).word, 0x050A);
    assert_eq!(guest.word(out), 0xFFFF);
    assert_eq!(call!(guest, SysLibRemove(0xFFFF_u16)).word, 0x0502);
}

fn an_entry_point_may_refuse(system: System) {
    let mut guest = Guest::new(system);
    let (entry, out) = (guest.place(&adder(7)), guest.buffer(2));
    assert_eq!(call!(guest, SysLibInstall(entry, out)).word, 7);
    assert_eq!(guest.word(out), 0xFFFF);
}

#[test]
fn a_library_call_costs_its_dispatch() {
    let mut guest = Guest::on(Device::Ideal);
    let (entry, out) = (guest.place(&adder(0)), guest.buffer(2));
    call!(guest, SysLibInstall(entry, out));
    assert_eq!(guest.trap(0xA801, &words![guest.word(out), 1, 2]).unwrap().clocks, 258);
}

#[test]
fn calling_no_library_is_a_fault() {
    assert_fault(
        Guest::new(palm_v_hle()).trap(0xA805, &[9]),
        "no library has the reference number 9",
    );
}
