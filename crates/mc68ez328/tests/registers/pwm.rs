use mc68ez328::{Event, Register as R};

use crate::rig::{CRYSTAL, Rig, source};

const IRQ: u32 = 0x80;
const HAS_ROOM: u32 = 0x20;

#[test]
fn enabling_asks_for_samples_and_reading_acknowledges() {
    let mut rig = Rig::ideal();
    rig.set(&[(R::PWMC, 0x50)]);
    assert!(rig.requests(source::PWM));
    assert_eq!(rig.get(R::PWMC) & IRQ, IRQ);
    assert!(!rig.requests(source::PWM));
}

#[test]
fn it_interrupts_when_one_sample_is_left() {
    // Prescaler 3, each sample twice, divider 4; from the system clock, then from the crystal.
    for (control, clocks) in [(0x0255, 1), (0x8255, CRYSTAL)] {
        let mut rig = Rig::ideal();
        rig.set(&[(R::PWMC, control), (R::PWMP, 98), (R::PWMS, 0x1020), (R::PWMS, 0x3040)]);
        rig.get(R::PWMC);
        rig.unmask(source::PWM);
        assert_eq!(rig.next_event(), (Event::Interrupt(6), 3 * (3 * 2 * 4 * 100) * clocks));
    }
}

#[test]
fn the_fifo_holds_five_samples_and_disabling_empties_it() {
    let mut rig = Rig::ideal();
    rig.set(&[(R::PWMC, 0x10), (R::PWMS, 0), (R::PWMS, 0)]);
    assert_eq!(rig.get(R::PWMC) & HAS_ROOM, HAS_ROOM);
    rig.set(&[(R::PWMS, 0)]);
    assert_eq!(rig.get(R::PWMC) & HAS_ROOM, 0);
    rig.set(&[(R::PWMC, 0)]);
    assert_eq!(rig.get(R::PWMC) & HAS_ROOM, HAS_ROOM);
}

#[test]
fn the_counter_wraps_at_the_period() {
    let mut rig = Rig::ideal();
    rig.set(&[(R::PWMC, 0x10), (R::PWMP, 8)]);
    rig.pass(2 * 27);
    assert_eq!(rig.get(R::PWMCNT), 7);
}

#[test]
fn the_other_registers_ignore_writes_while_it_is_off() {
    let mut rig = Rig::ideal();
    rig.set(&[(R::PWMP, 8), (R::PWMS, 0x1234)]);
    assert_eq!((rig.get(R::PWMP), rig.get(R::PWMS)), (0xFE, 0));
}

#[test]
fn writing_one_to_its_flag_interrupts() {
    let mut rig = Rig::ideal();
    rig.set(&[(R::PWMC, 0x50)]);
    rig.get(R::PWMC);
    rig.set(&[(R::PWMC, 0x50)]);
    assert!(!rig.requests(source::PWM));
    rig.set(&[(R::PWMC, 0x50 | IRQ)]);
    assert!(rig.requests(source::PWM));
}
