use emu_core::Clocks;
use mc68ez328::{Event, Key, Register as R};

use crate::rig::{Rig, source};

/// A Palm V that drives the row of the application buttons, and reads a pressed key as 1.
fn scanning() -> Rig {
    let mut rig = Rig::ideal();
    rig.set(&[(R::PFSEL, 0x70), (R::PFDIR, 0x70), (R::PFDATA, 0x60), (R::PDPOL, 0x0F)]);
    rig
}

#[test]
fn outputs_read_their_latch_and_inputs_their_pin() {
    let mut rig = Rig::ideal();
    rig.set(&[(R::PBSEL, 0xFF), (R::PBDIR, 0x0F), (R::PBDATA, 0x05)]);
    assert_eq!(rig.get(R::PBDATA), 0xF5);
    rig.set(&[(R::PBSEL, 0xFD)]);
    assert_eq!(rig.get(R::PBDATA), 0xF7, "a pin with its dedicated function is not driven");
}

#[test]
fn a_level_interrupt_lasts_while_the_key_is_down() {
    let mut rig = scanning();
    rig.set(&[(R::PDIRQEN, 0x04)]);
    rig.set_key(Key::Address, true);
    assert_eq!(rig.get(R::IPR), 0, "INT1 is not enabled");
    rig.set_key(Key::ToDo, true);
    assert_eq!(rig.get(R::IPR), source::INT0 << 2);
    rig.set_key(Key::ToDo, false);
    assert_eq!(rig.get(R::IPR), 0);
}

#[test]
fn an_edge_interrupt_lasts_until_its_data_bit_is_written() {
    let mut rig = scanning();
    rig.set(&[(R::PDIQEG, 0x0F), (R::PDIRQEN, 0x0F)]);
    rig.set_key(Key::DateBook, true);
    rig.set_key(Key::DateBook, false);
    rig.set(&[(R::PDDATA, 0x0E)]);
    assert_eq!(rig.get(R::IPR), source::INT0);
    rig.set(&[(R::PDDATA, 0x01)]);
    assert_eq!(rig.get(R::IPR), 0);
}

#[test]
fn in_edge_mode_the_data_bit_shows_the_edge_and_not_the_pin() {
    let mut rig = scanning();
    rig.set(&[(R::PDIQEG, 0x0F)]);
    rig.set_key(Key::DateBook, true);
    rig.set_key(Key::DateBook, false);
    rig.set_key(Key::Memo, true);
    rig.set(&[(R::PDDATA, 0x08)]);
    assert_eq!(rig.get(R::PDDATA) & 0x0F, 0x01);
}

#[test]
fn a_level_ends_sleep_but_an_edge_only_a_doze() {
    let (sleep, doze) = ((R::PLLCR, 0x2498), (R::PCTLR, 0x80));
    for (rest, edges, event) in
        [(sleep, 0, Event::Interrupt(4)), (sleep, 1, Event::Asleep), (doze, 1, Event::Interrupt(4))]
    {
        let mut rig = scanning();
        rig.unmask(source::INT0);
        rig.set(&[(R::PDIQEG, edges), (R::PDIRQEN, 1), rest]);
        assert_eq!(rig.run(Clocks::NEVER), Event::Asleep);
        rig.set_key(Key::DateBook, true);
        assert_eq!(rig.run(Clocks::NEVER), event);
    }
}

#[test]
fn the_keyboard_interrupt_sees_any_selected_low_pin() {
    let mut rig = scanning();
    rig.set(&[(R::PDKBEN, 0x08)]);
    rig.set_key(Key::DateBook, true);
    assert!(!rig.requests(source::KEYBOARD));
    rig.set_key(Key::Memo, true);
    assert!(rig.requests(source::KEYBOARD));
}
