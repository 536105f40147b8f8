//! The JIT's merged range checks, on pointers that stray to the edges of the window and of the code.
//!
//! Outside the window this board's reads are slower and its writes fault, so one access that a check
//! lets through changes a count.

use std::cell::Cell;

use emu_core::{Address, RamWindow};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::machine::{CODE, RAM_SIZE, TRAP_0, machine, window};
use crate::random_code::check;
use crate::twins::Twins;

const READABLE: u32 = 0x3_0000;
const WRITABLE: u32 = 0x2_0000;
const SAFE: u32 = 0x1_0000;

/// Code that reads or writes near A0, in one of the ways that may share a check.
fn access() -> impl Strategy<Value = Vec<u16>> {
    let size = || select(&[0x1000u16, 0x3000, 0x2000]);
    let distance =
        || prop_oneof![-12..12i16, -300..300i16, -0x2400..0x2400i16].prop_map(|by| (2 * by) as u16);
    let table = (size(), select(&[2u16, 0xE, 0xFC, 0xFFE, 0x1FFE]), 0..8u16);
    prop_oneof![
        (size(), distance()).prop_map(|(size, by)| vec![size | 0x0428, by]),
        (size(), distance()).prop_map(|(size, by)| vec![size | 0x0142, by]),
        distance().prop_map(|by| vec![0x1142, by + 1]),
        (size(), select(&[0x418u16, 0x420, 0x0C2, 0x102]))
            .prop_map(|(size, mode)| vec![size | mode; 2]),
        distance().prop_map(|by| vec![0x41E8, by]),
        // and.l #mask,d1; move by(a0,d1.l),d2
        table.prop_map(|(size, mask, by)| vec![0x0281, 0, mask, size | 0x0430, 0x1800 | (2 * by)]),
        (select(&[0x48E8u16, 0x4CE8]), distance()).prop_map(|(movem, by)| vec![movem, 0x00F4, by]),
        // btst #0,d3; beq past one read
        (size(), distance()).prop_map(|(size, by)| vec![0x0803, 0, 0x6704, size | 0x0428, by]),
    ]
}

fn stray_pointer() -> impl Strategy<Value = u32> {
    let edge = select(&[0, CODE, WRITABLE, READABLE, RAM_SIZE, 0x8000_0000]);
    let distance = prop_oneof![-40..40i32, -700..700i32, -0x5000..0x5000i32];
    (edge, distance, 0..8u32)
        .prop_map(|(edge, by, odd)| edge.wrapping_add_signed(by) & !1 | u32::from(odd == 0))
}

#[test]
fn no_access_gets_past_the_window_or_onto_translated_code() {
    let translated = Cell::new(0);
    let strays = vec((stray_pointer(), any::<u32>()), 60);
    check(250, (vec(access(), 1..7), strays, any::<bool>()), |(accesses, strays, has_guards)| {
        let code = [accesses.concat(), vec![TRAP_0]].concat();
        let mut twins = Twins::new(machine(&code), format!("{code:04X?}"));
        let narrow = RamWindow { readable: READABLE, writable: WRITABLE, ..window(0) };
        twins.both(|cpu| cpu.backplane.ram.set_window(narrow));
        if !has_guards {
            twins.translated.backplane.ram.drop_guards();
        }
        let warm_up = (0..40).map(|pass| (SAFE, pass));
        for (pass, (pointer, bits)) in warm_up.chain(strays).enumerate() {
            twins.both(|cpu| {
                cpu.registers.set_a(0, pointer);
                (1..4).for_each(|number| cpu.registers.set_d(number, bits));
                cpu.jump(Address(CODE));
            });
            let before = twins.translated.translated_instructions();
            twins.try_run(2000)?;
            let has_run = twins.translated.translated_instructions() > before;
            translated.set(translated.get() + u32::from(has_run && pass >= 40));
        }
        prop_assert!(twins.have_the_same_memory());
        Ok(())
    });
    assert!(
        translated.get() > 3000,
        "only {} stray pointers got into translated code",
        translated.get()
    );
}
