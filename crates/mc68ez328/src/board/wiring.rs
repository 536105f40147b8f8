//! How the boards differ. Pins are from Palm's `HardwareEZ.h` and `HardwareAustin.h`.

use crate::peripherals::ports::{Pin, Port};

#[derive(Debug)]
pub(crate) struct Wiring {
    pub(crate) ram_size: u32,
    /// What the straps put on the key columns while the ID strobe is low.
    pub(super) id: u8,
    /// The pins of port E that are strapped low.
    pub(super) sub_id: u8,
    pub(super) key_rows: [Pin; 3],
    pub(super) converter_select: Pin,
    /// Whether an SED1375 on chip select B drives the panel, in place of the chip's controller.
    pub(crate) has_sed1375: bool,
    pub(crate) firmware: Firmware,
}

/// The registers that differ between the boards while an application runs. Each value was read
/// from the emulated board under its own ROM.
#[derive(Debug)]
pub(crate) struct Firmware {
    pub(crate) pllfsr: u16,
    pub(crate) csgbb: u16,
    pub(crate) csb: u16,
    pub(crate) csd: u16,
    pub(crate) lpxcd: u8,
    pub(crate) lckcon: u8,
    pub(crate) pbsel: u8,
    pub(crate) pfsel: u8,
}

pub(crate) const PALM_V: Wiring = Wiring {
    ram_size: 2 << 20,
    id: 0xB,
    sub_id: 2,
    key_rows: [Pin(Port::F, 4), Pin(Port::F, 5), Pin(Port::F, 6)],
    converter_select: Pin(Port::G, 5),
    has_sed1375: false,
    firmware: Firmware {
        pllfsr: 0x0123,
        csgbb: 0,
        csb: 0,
        csd: 0x329D,
        lpxcd: 0,
        lckcon: 0x86,
        pbsel: 0x43,
        pfsel: 0xF4,
    },
};

pub(crate) const PALM_VX: Wiring = Wiring {
    ram_size: 8 << 20,
    sub_id: 4,
    firmware: Firmware { pllfsr: 0x012B, csd: 0x329F, ..PALM_V.firmware },
    ..PALM_V
};

pub(crate) const PALM_IIIX: Wiring = Wiring {
    ram_size: 4 << 20,
    id: 0xD,
    sub_id: 0,
    firmware: Firmware { csd: 0x369F, lpxcd: 2, pfsel: 0xF5, ..PALM_V.firmware },
    ..PALM_V
};

pub(crate) const PALM_IIIC: Wiring = Wiring {
    ram_size: 8 << 20,
    id: 0x9,
    sub_id: 0,
    key_rows: [Pin(Port::C, 0), Pin(Port::C, 1), Pin(Port::C, 2)],
    converter_select: Pin(Port::B, 1),
    has_sed1375: true,
    firmware: Firmware {
        pllfsr: 0x012B,
        csgbb: 0xF800,
        csb: 0x11F1,
        csd: 0x3A8F,
        lpxcd: 0,
        lckcon: 0,
        pbsel: 0x4A,
        pfsel: 0xE5,
    },
};
