use emu_core::{Address, Clocks, Exception};
use mc68ez328::{Event, Key, Point, Register as R};

use crate::rig::{Access::*, NOP, Rig, source};

/// With IRQ1, the HotSync button, connected in the given mode.
fn with_irq1(icr: u32) -> Rig {
    let mut rig = Rig::ideal();
    rig.set(&[(R::PDSEL, 0xE0), (R::ICR, icr)]);
    rig
}

fn raise_timer(rig: &mut Rig) {
    rig.set(&[(R::TPRER, 0), (R::TCMP, 10), (R::TCTL, 0x13)]);
    rig.pass(10);
}

#[test]
fn the_mask_hides_a_request_from_isr_but_not_from_ipr() {
    let mut rig = Rig::ideal();
    raise_timer(&mut rig);
    assert_eq!((rig.get(R::IPR), rig.get(R::ISR)), (source::TIMER, 0));
    rig.unmask(source::TIMER);
    assert_eq!(rig.get(R::ISR), source::TIMER);
    assert_eq!(rig.next_event(), (Event::Interrupt(6), 0));
}

#[test]
fn the_highest_level_wins_and_the_cpu_mask_holds_it_off() {
    let mut rig = with_irq1(0);
    raise_timer(&mut rig);
    rig.set_key(Key::HotSync, true);
    rig.set_pen(Some(Point { x: 0, y: 0 }));
    for (sources, level) in [(!0, 6), (source::PEN | source::IRQ1, 5), (source::IRQ1, 1)] {
        rig.unmask(sources);
        rig.cpu_mut().registers.set_sr(0x2000 | (u16::from(level) - 1) << 8);
        assert_eq!(rig.step(Clocks::NEVER), Event::Interrupt(level));
        rig.cpu_mut().registers.set_sr(0x2000 | u16::from(level) << 8);
        assert_eq!(rig.step(Clocks::NEVER), Event::Stepped);
    }
}

#[test]
fn ivr_chooses_the_vector_and_acknowledging_clears_nothing() {
    let mut rig = Rig::ideal();
    raise_timer(&mut rig);
    rig.set(&[(R::IVR, 0x47)]);
    rig.store(Address(4 * 0x46), &[0, 0x2000]);
    rig.store(Address(0x2000), &[NOP]);
    rig.take(Exception::Interrupt(6)).unwrap();
    assert_eq!(rig.cpu().registers.pc(), Address(0x2000));
    assert!(rig.requests(source::TIMER));
}

#[test]
fn a_level_pin_follows_its_polarity() {
    for (icr, when_pressed) in [(0, true), (0x8000, false)] {
        let mut rig = with_irq1(icr);
        for down in [true, false] {
            rig.set_key(Key::HotSync, down);
            assert_eq!(rig.requests(source::IRQ1), down == when_pressed);
        }
    }
}

#[test]
fn any_size_of_write_to_isr_clears_a_latched_edge_and_nothing_else() {
    let isr = R::ISR.address().0;
    for (access, address, data) in
        [(WriteLong, isr, 0x0001_0000), (WriteWord, isr, 0x0001), (WriteByte, isr + 1, 0x01)]
    {
        let mut rig = with_irq1(0x0800);
        raise_timer(&mut rig);
        rig.set_key(Key::HotSync, true);
        rig.set_key(Key::HotSync, false);
        rig.write(WriteWord, isr + 2, 0xFFFF);
        assert_eq!(rig.get(R::IPR), source::IRQ1 | source::TIMER);
        rig.write(access, address, data);
        assert_eq!(rig.get(R::IPR), source::TIMER);
    }
}

#[test]
fn a_pin_in_use_as_a_port_does_not_interrupt() {
    let mut rig = Rig::ideal();
    rig.set_key(Key::HotSync, true);
    assert!(!rig.requests(source::IRQ1));
    assert_eq!(rig.get(R::PDDATA), 0xEF);
}
