use mc68ez328::{Device, Event, Point, Register as R};

use crate::rig::{Rig, source};

fn exchange(rig: &mut Rig, bits: u32, data: u32) -> u32 {
    rig.set(&[(R::SPIMCONT, 0x0200), (R::SPIMDATA, data), (R::SPIMCONT, 0x0300 | (bits - 1))]);
    rig.pass(u64::from(4 * bits));
    rig.get(R::SPIMDATA)
}

/// Reads the converter as the Palm V's ROM does, with the command split over two exchanges.
fn convert(rig: &mut Rig, channel: u32) -> u32 {
    let command = 0x84 | channel << 4;
    exchange(rig, 7, command >> 1);
    exchange(rig, 1, command & 1);
    exchange(rig, 16, 0) >> 3 & 0xFFF
}

#[test]
fn an_exchange_takes_its_length_times_the_divider() {
    let mut rig = Rig::ideal();
    rig.set(&[(R::SPIMCONT, 0x0200), (R::SPIMCONT, 0x4347)]);
    rig.unmask(source::SPI);
    assert_eq!(rig.get(R::SPIMCONT), 0x4347);
    assert_eq!(rig.next_event(), (Event::Interrupt(4), 8 * 16));
    assert_eq!(rig.get(R::SPIMCONT), 0x42C7);
    rig.set(&[(R::SPIMCONT, 0x4247)]);
    assert!(!rig.requests(source::SPI));
}

#[test]
fn nothing_is_exchanged_while_it_is_disabled() {
    let mut rig = Rig::ideal();
    rig.set(&[(R::SPIMCONT, 0x0147)]);
    rig.pass(1000);
    assert_eq!(rig.get(R::SPIMCONT), 0x0047);
}

#[test]
fn the_write_that_enables_it_starts_no_exchange() {
    let mut rig = Rig::ideal();
    rig.set(&[(R::SPIMCONT, 0x0347)]);
    rig.pass(1000);
    assert_eq!(rig.get(R::SPIMCONT), 0x0247);
}

#[test]
fn data_is_ignored_while_it_is_off_or_busy() {
    let mut rig = Rig::ideal();
    for (control, data, kept) in [(0, 1, 0), (0x0200, 2, 2), (0x0300, 3, 2)] {
        rig.set(&[(R::SPIMCONT, control), (R::SPIMDATA, data)]);
        assert_eq!(rig.get(R::SPIMDATA), kept);
    }
}

#[test]
fn writing_one_to_its_flag_interrupts() {
    let mut rig = Rig::ideal();
    rig.set(&[(R::SPIMCONT, 0x0200), (R::SPIMCONT, 0x02C0)]);
    assert!(rig.requests(source::SPI));
}

#[test]
fn the_converter_answers_only_while_its_board_selects_it() {
    let palm_v = [(R::PGSEL, 0x20), (R::PGDIR, 0x20)];
    let palm_iiic = [(R::PBSEL, 0x02), (R::PBDIR, 0x02)];
    for (device, select, other) in
        [(Device::PalmV, palm_v, palm_iiic), (Device::PalmIIIc, palm_iiic, palm_v)]
    {
        let mut rig = Rig::quiet(device);
        rig.set(&other);
        assert_eq!(convert(&mut rig, 2), 0);
        rig.set(&select);
        assert_eq!(convert(&mut rig, 2), 0xFFF, "a full battery");
        assert_eq!(convert(&mut rig, 6), 0, "no cradle");
    }
}

#[test]
fn the_converter_needs_all_three_pins() {
    for (select, battery) in [(0, 0xFFF), (1, 0), (2, 0), (4, 0)] {
        let mut rig = Rig::ideal();
        rig.set(&[(R::PGSEL, 0x20), (R::PGDIR, 0x20), (R::PESEL, select)]);
        assert_eq!(convert(&mut rig, 2), battery);
    }
}

#[test]
fn pen_readings_fall_in_proportion_to_the_position() {
    let mut rig = Rig::ideal();
    rig.set(&[(R::PGSEL, 0x20), (R::PGDIR, 0x20)]);
    let mut readings = |x, y| {
        rig.set_pen(Some(Point { x, y }));
        (convert(&mut rig, 5), convert(&mut rig, 1))
    };
    let (x, y) = readings(0, 0);
    assert_eq!(readings(10, 200), (x - 160, y - 3200));
}
