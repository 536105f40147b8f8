use mc68ez328::{Event, Register as R};

use crate::rig::{Access::*, Rig, source};

/// UART, receiver and transmitter on, with eight data bits.
const ON: u32 = 0xE100;
/// The clocks in one bit at 115,143 baud, and in one byte with its start and stop bits.
const BIT: u64 = 16 * 9;
const FRAME: u64 = 10 * BIT;

fn opened(control: u32) -> Rig {
    let mut rig = Rig::ideal();
    rig.set(&[(R::UBAUD, 0x0038), (R::USTCNT, control)]);
    rig
}

fn send(rig: &mut Rig, bytes: &[u8]) {
    bytes.iter().for_each(|&byte| rig.set(&[(R::UTX, byte.into())]));
}

#[test]
fn a_byte_takes_as_long_as_its_format_and_baud_rate_say() {
    for (control, baud, fraction, clocks, byte) in [
        (ON, 0x0038, 0, FRAME, 0xC1),
        (ON, 0x0226, 0, 10 * 16 * 4 * 27, 0xC1),
        (ON | 0x0A00, 0x0038, 0, 12 * BIT, 0xC1),
        (ON & !0x0100, 0x0038, 0, 9 * BIT, 0x41),
        (ON | 0x1000, 0x0038, 0, FRAME / 16, 0xC1),
        (ON, 0x0038, 0x8140, 10 * 16 * 5, 0xC1),
    ] {
        let mut rig = opened(control);
        rig.set(&[(R::UBAUD, baud), (R::NIPR, fraction)]);
        send(&mut rig, &[0xC1]);
        rig.pass(clocks - 1);
        assert_eq!(rig.receive_serial(), []);
        rig.pass(1);
        assert_eq!(rig.receive_serial(), [byte]);
    }
}

#[test]
fn the_transmitter_holds_eight_bytes_behind_the_one_on_the_line() {
    let mut rig = opened(ON | 0x04);
    assert_eq!(rig.get(R::UTX) & 0xE400, 0xE000);
    send(&mut rig, b"0123456789");
    assert_eq!(rig.get(R::UTX) & 0xE400, 0x0400);
    rig.unmask(source::UART);
    assert_eq!(rig.next_event(), (Event::Interrupt(4), 8 * FRAME));
    rig.unmask(0);
    rig.pass(2 * FRAME);
    assert_eq!(rig.receive_serial(), b"012345678");
}

#[test]
fn received_bytes_interrupt_until_they_are_taken() {
    let mut rig = opened(ON | 0x08);
    rig.send_serial(b"A");
    rig.unmask(source::UART);
    assert_eq!(rig.next_event(), (Event::Interrupt(4), FRAME));
    assert_eq!(rig.read(ReadByte, R::URX.address().0), 0x20, "the status alone takes nothing");
    assert_eq!(rig.get(R::URX), 0x2041);
    assert!(!rig.requests(source::UART));
}

#[test]
fn data_left_waiting_grows_old() {
    let mut rig = opened(ON | 0x80);
    rig.send_serial(b"A");
    rig.unmask(source::UART);
    assert_eq!(rig.next_event(), (Event::Interrupt(4), FRAME + 30 * BIT));
}

#[test]
fn reading_a_character_makes_the_rest_young_again() {
    let mut rig = opened(ON | 0x80);
    rig.send_serial(b"AB");
    rig.pass(2 * FRAME + 30 * BIT);
    assert_eq!(rig.get(R::URX), 0x3041);
    rig.unmask(source::UART);
    assert_eq!(rig.next_event(), (Event::Interrupt(4), 30 * BIT));
}

#[test]
fn the_receiver_is_half_full_at_eight_bytes_and_full_at_eleven() {
    for (enable, bytes) in [(0x10, 8), (0x20, 11)] {
        let mut rig = opened(ON | enable);
        rig.send_serial(&[0; 12]);
        rig.unmask(source::UART);
        assert_eq!(rig.next_event(), (Event::Interrupt(4), bytes * FRAME));
    }
}

#[test]
fn the_transmitter_is_half_empty_at_three_bytes() {
    let mut rig = opened(ON | 0x02);
    send(&mut rig, b"012345678");
    rig.unmask(source::UART);
    assert_eq!(rig.next_event(), (Event::Interrupt(4), (8 - 3) * FRAME));
}

#[test]
fn the_thirteenth_byte_overwrites_the_twelfth_and_is_marked() {
    let mut rig = opened(ON);
    rig.send_serial(b"abcdefghijklm");
    rig.pass(13 * FRAME);
    let first: Vec<u32> = (0..11).map(|_| rig.get(R::URX) & 0x0FFF).collect();
    assert_eq!(first, b"abcdefghijk".map(u32::from));
    assert_eq!((rig.get(R::URX), rig.get(R::URX)), (0x2800 | u32::from(b'm'), 0));
}

#[test]
fn the_character_on_the_line_outlasts_txen_but_not_uen() {
    for (cleared, busy, sent) in [(0x2000, 0x0400, b"A".as_slice()), (0x8000, 0, b"")] {
        let mut rig = opened(ON);
        send(&mut rig, b"AB");
        rig.set(&[(R::USTCNT, ON & !cleared)]);
        assert_eq!(rig.get(R::UTX) & 0x0400, busy);
        rig.pass(3 * FRAME);
        assert_eq!(rig.receive_serial(), sent);
    }
}

#[test]
fn nothing_moves_while_the_fractional_prescaler_is_off() {
    let mut rig = opened(ON | 0x08);
    rig.set(&[(R::NIPR, 0x8700)]);
    send(&mut rig, b"A");
    rig.send_serial(b"B");
    rig.unmask(source::UART);
    rig.pass(1000 * FRAME);
    assert_eq!((rig.next_event(), rig.receive_serial()), ((Event::Asleep, 0), vec![]));
    rig.set(&[(R::NIPR, 0x0700)]);
    assert_eq!(rig.next_event(), (Event::Interrupt(4), FRAME));
    assert_eq!(rig.receive_serial(), b"A");
}

#[test]
fn cts_is_low_and_its_change_flag_follows_what_is_written() {
    let mut rig = opened(ON | 0x40);
    assert_eq!(rig.get(R::UTX) & 0x0300, 0);
    for flag in [1, 0] {
        rig.write(WriteByte, R::UTX.address().0, flag);
        assert_eq!((rig.get(R::UTX) >> 8 & 3, rig.requests(source::UART)), (flag, flag == 1));
    }
}

#[test]
fn the_host_waits_for_the_receiver_to_be_switched_on() {
    let mut rig = opened(0);
    rig.send_serial(b"A");
    rig.pass(5 * FRAME);
    rig.set(&[(R::USTCNT, ON)]);
    rig.pass(FRAME);
    assert_eq!(rig.get(R::URX), 0x2041);
}

#[test]
fn loopback_feeds_the_receiver_and_still_sends() {
    let mut rig = opened(ON);
    rig.set(&[(R::UMISC, 0x1000)]);
    send(&mut rig, b"Z");
    rig.pass(FRAME);
    assert_eq!((rig.get(R::URX), rig.receive_serial()), (0x205A, b"Z".to_vec()));
}

#[test]
fn each_line_needs_its_pin() {
    for (select, received, sent) in [(0x10, 0, b"A".as_slice()), (0x20, 0x2042, b"")] {
        let mut rig = opened(ON);
        rig.set(&[(R::PESEL, select)]);
        send(&mut rig, b"A");
        rig.send_serial(b"B");
        rig.pass(FRAME);
        assert_eq!((rig.get(R::URX), rig.receive_serial().as_slice()), (received, sent));
    }
}
