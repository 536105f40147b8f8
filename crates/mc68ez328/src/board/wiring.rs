//! How the two boards differ. Pins are from Palm's `HardwareEZ.h` and `HardwareAustin.h`.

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

/// The registers that the two ROMs set differently.
#[derive(Debug)]
pub(crate) struct Firmware {
    pub(crate) pllfsr: u16,
    pub(crate) csgbb: u16,
    pub(crate) csb: u16,
    pub(crate) csd: u16,
    pub(crate) lckcon: u8,
}

/// The settings are those of Palm OS 3.3 while an application runs.
pub(crate) static PALM_V: Wiring = Wiring {
    ram_size: 2 << 20,
    id: 0xB,
    sub_id: 2,
    key_rows: [Pin(Port::F, 4), Pin(Port::F, 5), Pin(Port::F, 6)],
    converter_select: Pin(Port::G, 5),
    has_sed1375: false,
    firmware: Firmware { pllfsr: 0x0123, csgbb: 0, csb: 0, csd: 0x329D, lckcon: 0x86 },
};

/// The settings were read from the boot code of Palm OS 3.5, which has not been run here.
pub(crate) static PALM_IIIC: Wiring = Wiring {
    ram_size: 8 << 20,
    id: 0x9,
    sub_id: 0,
    key_rows: [Pin(Port::C, 0), Pin(Port::C, 1), Pin(Port::C, 2)],
    converter_select: Pin(Port::B, 1),
    has_sed1375: true,
    firmware: Firmware { pllfsr: 0x012B, csgbb: 0xF800, csb: 0x11F1, csd: 0x3A8F, lckcon: 0 },
};
