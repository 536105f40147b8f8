use emu_core::Address;
use mc68ez328::{Device, Hertz, Key, Point, Register as R};

use crate::rig::{Access::*, BUS_ERROR, Rig, SECOND, source};

const VIDEO: u32 = 0x1F00_0000;
const SED1375: u32 = VIDEO + 0x1_FFE0;

#[test]
fn the_straps_name_the_board() {
    for (device, columns, port_e) in [
        (Device::PalmV, 0x4, 0b101),
        (Device::PalmVx, 0x4, 0b011),
        (Device::PalmIIIx, 0x2, 0b111),
        (Device::PalmIIIc, 0x6, 0b111),
    ] {
        let mut rig = Rig::quiet(device);
        rig.set(&[(R::PDPOL, 0x0F)]);
        assert_eq!(rig.get(R::PDDATA), 0xF0, "no key is down and the power is good");
        rig.set(&[(R::PGSEL, 0x04), (R::PGDIR, 0x04)]);
        assert_eq!((rig.get(R::PDDATA) & 0xF, rig.get(R::PEDATA) & 7), (columns, port_e));
    }
}

#[test]
fn each_board_has_its_clock_and_reaches_all_its_memory() {
    for (device, hertz, megabytes) in [
        (Device::PalmV, 16_580_608, 2),
        (Device::PalmVx, 20_250_624, 8),
        (Device::PalmIIIx, 16_580_608, 4),
        (Device::PalmIIIc, 20_250_624, 8),
    ] {
        let mut rig = Rig::quiet(device);
        assert_eq!((rig.clock(), rig.config().clock), (Hertz(hertz), Hertz(hertz)), "{device}");
        assert_eq!(device.ram_size(), megabytes << 20, "{device}");
        let last_word = device.ram_size() - 2;
        rig.ram_mut().write(Address(last_word), &[0xAB, 0xCD]).unwrap();
        assert_eq!(rig.read(ReadWord, last_word), 0xABCD, "{device}");
    }
}

#[test]
fn a_key_shows_in_its_column_only_while_its_row_is_driven() {
    let keys = [(Key::Memo, 0, 0x8), (Key::Down, 1, 0x2), (Key::Power, 2, 0x1)];
    for (device, select, direction, first_row) in [
        (Device::PalmV, R::PFSEL, R::PFDIR, 0x10),
        (Device::PalmVx, R::PFSEL, R::PFDIR, 0x10),
        (Device::PalmIIIx, R::PFSEL, R::PFDIR, 0x10),
        (Device::PalmIIIc, R::PCSEL, R::PCDIR, 0x01),
    ] {
        for (key, row, column) in keys {
            let mut rig = Rig::quiet(device);
            rig.set(&[(R::PDPOL, 0x0F), (select, 0xFF)]);
            rig.set_key(key, true);
            for driven in 0..3 {
                rig.set(&[(direction, first_row << driven)]);
                let expected = if driven == row { column } else { 0 };
                assert_eq!(rig.get(R::PDDATA) & 0xF, expected, "{device} {key:?}");
            }
        }
    }
}

#[test]
fn the_pen_pulls_irq5_low() {
    let mut rig = Rig::ideal();
    rig.set_pen(Some(Point { x: 80, y: 80 }));
    assert_eq!((rig.get(R::IPR), rig.get(R::PFDATA) & 2), (source::PEN, 0));
    rig.set_pen(None);
    assert_eq!((rig.get(R::IPR), rig.get(R::PFDATA) & 2), (0, 2));
}

#[test]
fn only_the_iiic_has_a_display_controller() {
    assert_eq!(Rig::quiet(Device::PalmIIIc).read(ReadByte, SED1375), 0x24);
    assert_eq!(Rig::quiet(Device::PalmV).access(ReadByte, SED1375, 0), BUS_ERROR);
}

#[test]
fn the_iiic_can_probe_beyond_its_flash() {
    let mut rig = Rig::quiet(Device::PalmIIIc);
    rig.set(&[(R::CSA, 0x019B)]);
    assert_eq!(rig.read(ReadWord, 0x10E0_0000), 0x1234);
}

#[test]
fn the_sed1375_goes_in_and_out_of_blanking() {
    let mut rig = Rig::quiet(Device::PalmIIIc);
    rig.write(WriteByte, SED1375 + 0x0A, 0x2A);
    let mut seen: Vec<u32> = (0..40)
        .map(|_| {
            rig.pass(SECOND / 1000);
            rig.read(ReadByte, SED1375 + 0x0A)
        })
        .collect();
    seen.dedup();
    assert_eq!(seen[..4], [0xAA, 0x2A, 0xAA, 0x2A]);
}

#[test]
fn the_sed1375_shows_its_memory_through_its_palette() {
    let mut rig = Rig::quiet(Device::PalmIIIc);
    assert_eq!(rig.screen(), None);
    let mode = [(0x02, 0xE0), (0x03, 0x03), (0x04, 0x13), (0x05, 0x9F)];
    let palette = [(0x15, 7), (0x17, 0xF0), (0x17, 0x80), (0x17, 0x10)];
    for (register, value) in mode.into_iter().chain(palette) {
        rig.write(WriteByte, SED1375 + register, value);
    }
    assert_eq!(rig.read(ReadByte, SED1375 + 0x15), 8, "three components advance the index");
    rig.write(WriteByte, VIDEO + 161, 7);
    let picture = rig.screen().unwrap();
    assert_eq!((picture.width, picture.height), (160, 160));
    assert_eq!(picture.pixels[160..162], [[0, 0, 0], [0xFF, 0x88, 0x11]]);
}
