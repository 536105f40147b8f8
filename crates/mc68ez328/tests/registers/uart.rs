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
fn the_thirteenth_byte_overruns() {
    let mut rig = opened(ON);
    rig.send_serial(b"abcdefghijklm");
    rig.pass(13 * FRAME);
    assert_eq!(rig.get(R::URX), 0xE861);
    let rest: Vec<u8> = (0..11).map(|_| rig.get(R::URX) as u8).collect();
    assert_eq!((rest.as_slice(), rig.get(R::URX)), (b"bcdefghijkl".as_slice(), 0));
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
fn loopback_keeps_bytes_from_the_host() {
    let mut rig = opened(ON);
    rig.set(&[(R::UMISC, 0x1000)]);
    send(&mut rig, b"Z");
    rig.pass(FRAME);
    assert_eq!((rig.get(R::URX), rig.receive_serial()), (0x205A, vec![]));
}
