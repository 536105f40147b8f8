//! What is soldered around the chip: flash, keys, ID straps, digitiser and display controller.
//!
//! Not modelled: flash commands (writes are ignored), the charger, backlight and speaker. The
//! battery is always full, and the device is never in its cradle.

mod converter;
mod input;
pub(crate) mod sed1375;
mod wiring;

use std::sync::Arc;

use emu_core::Address;

use crate::peripherals::ports::{Levels, Pin, Port, Ports};
use converter::Converter;
pub use input::{Key, Point};
use sed1375::Sed1375;
pub(crate) use wiring::{PALM_IIIC, PALM_IIIX, PALM_V, PALM_VX, Wiring};

/// Where every board's ROM places the flash.
pub const FLASH_BASE: Address = Address(0x10C0_0000);
/// The bytes of flash fitted.
pub const FLASH_SIZE: u32 = 2 << 20;

const ID_STROBE: Pin = Pin(Port::G, 2);
const HOTSYNC_BUTTON: Pin = Pin(Port::D, 4);
const PEN_DOWN: Pin = Pin(Port::F, 1);

/// The keys of each row, by column.
const KEY_MATRIX: [&[Key]; 3] = [
    &[Key::DateBook, Key::Address, Key::ToDo, Key::Memo],
    &[Key::Up, Key::Down],
    &[Key::Power, Key::Contrast],
];

#[derive(Clone, Debug)]
pub(crate) struct Board {
    wiring: &'static Wiring,
    pub(crate) flash: Arc<[u8]>,
    pub(crate) converter: Converter,
    pub(crate) display: Option<Sed1375>,
    /// One bit for each [`Key`].
    keys_down: u16,
}

impl Board {
    pub(crate) fn new(wiring: &'static Wiring, flash: Arc<[u8]>) -> Self {
        let display = wiring.has_sed1375.then(Sed1375::default);
        Self { wiring, flash, converter: Converter::default(), display, keys_down: 0 }
    }

    /// The flash word at an even address. The chip repeats, and is erased beyond the image.
    #[inline]
    pub(crate) fn flash_word(&self, address: u32) -> u16 {
        let offset = (address % FLASH_SIZE) as usize;
        let byte = |offset| self.flash.get(offset).copied().unwrap_or(0xFF);
        u16::from_be_bytes([byte(offset), byte(offset + 1)])
    }

    pub(crate) fn set_key(&mut self, key: Key, down: bool) {
        self.keys_down = self.keys_down & !(1 << key as u16) | u16::from(down) << key as u16;
    }

    fn is_down(&self, key: Key) -> bool {
        self.keys_down >> key as u16 & 1 != 0
    }

    /// Follows the chip's outputs, and returns what its inputs see. Idle ones are high.
    pub(crate) fn respond_to(&mut self, ports: &Ports) -> Levels {
        self.converter.select(ports.drives_low(self.wiring.converter_select));

        let mut levels = [0xFF; 7];
        levels[Port::E as usize] &= !self.wiring.sub_id;
        if ports.drives_low(ID_STROBE) {
            levels[Port::D as usize] &= 0xF0 | self.wiring.id;
        }
        let mut pull_low =
            |Pin(port, bit), closed: bool| levels[port as usize] &= !(u8::from(closed) << bit);
        for (row, keys) in self.wiring.key_rows.into_iter().zip(KEY_MATRIX) {
            for (column, &key) in (0..).zip(keys) {
                pull_low(Pin(Port::D, column), self.is_down(key) && ports.drives_low(row));
            }
        }
        pull_low(HOTSYNC_BUTTON, self.is_down(Key::HotSync));
        pull_low(PEN_DOWN, self.converter.pen.is_some());
        levels
    }
}
