//! The LCD controller: its picture, and the bus time that fetching it takes.
//!
//! Not modelled: the panel's signals, contrast, and cursor blinking (a cursor is always shown).

use super::dram::Dram;
use crate::picture::{Picture, packed_pixel};
use crate::register::{Write, at, field};

/// LCKCON.LCDON.
const ON: u16 = 0x0080;
/// LPOLCF.PIXPOL.
const INVERT: u16 = 0x0001;
/// Fetches wrap within a page of this size.
const PAGE: u32 = 128 * 1024;
/// The darkest of the sixteen shades.
const BLACK: u8 = 15;
/// The clocks lost in handing the bus over for one burst. No figure is published.
const HANDOVER_CLOCKS: u32 = 1;

/// Each register word: offset, reset value, writable bits.
const WORDS: [(u16, u16, u16); 18] = [
    (at::LSSA, 0, 0x1FFF),
    (at::LSSA + 2, 0, 0xFFFE),
    (at::LVPW, 0x00FF, 0x00FF),
    (at::LXMAX, 0x03FF, 0x03FF),
    (at::LYMAX, 0x01FF, 0x01FF),
    (at::LCXP, 0, 0xC3FF),
    (at::LCYP, 0, 0x01FF),
    (at::LCWCH, 0x0101, 0x1F1F),
    (at::LBLKC, 0x007F, 0x00FF),
    (at::LPICF, 0, 0x0F0F),
    (at::LACDRC, 0, 0x008F),
    (at::LPXCD, 0, 0x003F),
    (at::LCKCON, 0x0040, 0x00CF),
    (at::LRRA, 0x00FF, 0x00FF),
    (at::LPOSR, 0, 0x000F),
    (at::LFRCM, 0x00B9, 0x00FF),
    (at::LGPMR, 0x0084, 0x00FF),
    (at::PWMR, 0, 0x07FF),
];

fn position(offset: u16) -> Option<usize> {
    WORDS.iter().position(|word| word.0 == offset)
}

#[derive(Clone, Debug)]
pub(crate) struct Lcd {
    words: [u16; WORDS.len()],
}

impl Default for Lcd {
    fn default() -> Self {
        Self { words: WORDS.map(|(_, reset, _)| reset) }
    }
}

impl Lcd {
    pub(crate) fn value(&self, offset: u16) -> u16 {
        position(offset).map_or(0, |index| self.words[index])
    }

    pub(crate) fn write(&mut self, offset: u16, write: Write) {
        if let Some(index) = position(offset) {
            write.store(&mut self.words[index], WORDS[index].2);
        }
    }

    fn number(&self, offset: u16) -> u32 {
        self.value(offset).into()
    }

    pub(crate) fn is_on(&self) -> bool {
        self.value(at::LCKCON) & ON != 0 && self.width() > 0
    }

    fn width(&self) -> u32 {
        self.number(at::LXMAX) & 0x03F0
    }

    fn depth(&self) -> u32 {
        1 << field(self.value(at::LPICF), 9, 8).min(2)
    }

    /// The LCD clocks in one line. Sources give one or four a pixel; this is MAME's four, as the
    /// published Palm V timings leave no room for the larger load.
    pub(crate) fn line_period(&self) -> u32 {
        (6 + self.number(at::LRRA) + 4 * self.width()) * (self.number(at::LPXCD) + 1)
    }

    /// The system clocks for which one line's burst holds the bus.
    pub(crate) fn line_fetch_clocks(&self, dram: Option<&Dram>) -> u32 {
        let words = self.width() * self.depth() / 16;
        let from_static_memory = words * (field(self.value(at::LCKCON), 3, 0) + 1);
        HANDOVER_CLOCKS + dram.map_or(from_static_memory, |dram| dram.burst_clocks(words))
    }

    /// What the panel shows, given the byte at each address.
    pub(crate) fn picture(&self, memory: impl Fn(u32) -> u8) -> Option<Picture> {
        let start = self.number(at::LSSA) << 16 | self.number(at::LSSA + 2);
        let (pitch, pan, depth) = (2 * self.number(at::LVPW), self.number(at::LPOSR), self.depth());
        let inversion = if self.value(at::LPOLCF) & INVERT != 0 { BLACK } else { 0 };
        let pixel = |x, y| {
            let row_byte =
                |index| memory(start & !(PAGE - 1) | ((start + y * pitch + index) % PAGE));
            let shade = self.shade(packed_pixel(x + pan, depth, row_byte), depth);
            [(BLACK - (self.under_cursor(x, y, shade) ^ inversion)) * (u8::MAX / BLACK); 3]
        };
        self.is_on().then(|| Picture::draw(self.width(), self.number(at::LYMAX) + 1, pixel))
    }

    fn shade(&self, value: u8, depth: u32) -> u8 {
        match (depth, value) {
            (4, _) | (_, 0) => value,
            (2, 1) => field(self.value(at::LGPMR), 3, 0) as u8,
            (2, 2) => field(self.value(at::LGPMR), 7, 4) as u8,
            _ => BLACK,
        }
    }

    fn under_cursor(&self, x: u32, y: u32, shade: u8) -> u8 {
        let (column, size) = (self.value(at::LCXP), self.value(at::LCWCH));
        let inside = x.wrapping_sub(field(column, 9, 0)) < field(size, 12, 8)
            && y.wrapping_sub(self.number(at::LCYP)) < field(size, 4, 0);
        if inside {
            [shade, BLACK, shade ^ BLACK, 0][field(column, 15, 14) as usize]
        } else {
            shade
        }
    }
}
