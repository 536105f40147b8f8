//! The LCD controller (section 12): its picture, and the bus time that fetching it takes.
//!
//! Not modelled: the panel's signals, contrast, and cursor blinking (a cursor is always shown).

use super::dram::Dram;
use super::power::Power;
use crate::contention::Bursts;
use crate::picture::{Picture, packed_pixel};
use crate::register::{Write, at, field};

/// 12.2.13: LCKCON.LCDON.
const ON: u16 = 0x0080;
/// 12.2.10: LPOLCF.PIXPOL.
const INVERT: u16 = 0x0001;
/// 12.2.1: fetches wrap within a page of this size.
const PAGE: u32 = 128 * 1024;
/// Table 12-1: a shade is the number of frames in sixteen for which its pixel is on.
const BLACK: u8 = 16;
/// 12.2.13: LCKCON.DWIDTH.
const EIGHT_BIT_MEMORY: u16 = 0x0040;

// A line comes in a few bursts, spread evenly (12.1.4). The manual gives neither their length nor
// the cost of handing the bus over, so these two are fitted: see docs/validation.md.
const WORDS_PER_BURST: u32 = 2;
const HANDOVER_TENTHS_OF_A_CLOCK: u32 = 42;

/// 12.2: each register word: offset, reset value, writable bits. Table 1-3 differs in two reset
/// values: it sets bits that LXMAX lacks, and has the 0x40 of LCKCON, for which 12.2.13 has 0.
const WORDS: [(u16, u16, u16); 18] = [
    (at::LSSA, 0, 0x1FFF),
    (at::LSSA + 2, 0, 0xFFFE),
    (at::LVPW, 0x00FF, 0x00FF),
    (at::LXMAX, 0x03F0, 0x03F0),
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

/// What a timing model puts in place of the registers' values.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Overrides {
    pub(crate) line_clocks: Option<u16>,
    pub(crate) bits_per_pixel: Option<u8>,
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
        self.number(at::LXMAX)
    }

    fn depth(&self) -> u32 {
        1 << field(self.value(at::LPICF), 9, 8).min(2)
    }

    /// The bursts that fetch the picture, from DRAM if it is given and else from static memory.
    pub(crate) fn bursts(
        &self,
        dram: Option<&Dram>,
        power: &Power,
        overrides: Overrides,
    ) -> Bursts {
        if !self.is_on() {
            return Bursts::NONE;
        }
        let depth = overrides.bits_per_pixel.map_or(self.depth(), u32::from);
        let in_line = u64::from((self.width() * depth).div_ceil(16 * WORDS_PER_BURST));
        let length = match overrides.line_clocks {
            Some(clocks) => (clocks.into(), in_line),
            None => self.burst_length(dram, power),
        };
        // Palm OS 3.3 shows greys with the pixel clock undivided, on every board.
        let is_grey = overrides.bits_per_pixel.is_some_and(|bits| bits > 1);
        let pixel_divider = if is_grey { 1 } else { self.number(at::LPXCD) + 1 };
        // 12.2.14
        let lcd_clocks = (6 + self.number(at::LRRA) + self.width()) * pixel_divider;
        let line = u64::from(lcd_clocks * power.lcd_divider());
        Bursts::new(length, (line, u64::from(power.system_divider()) * in_line))
    }

    /// In system clocks, as a fraction.
    fn burst_length(&self, dram: Option<&Dram>, power: &Power) -> (u64, u64) {
        let control = self.value(at::LCKCON);
        let transfers = WORDS_PER_BURST << u32::from(control & EIGHT_BIT_MEMORY != 0);
        // 12.2.13: DWS is for static memory alone. It counts DMACLK, which SYSCLK SEL does not
        // divide (5.2.1), whereas the DRAM controller runs on the system clock (figure 14-1).
        let (clocks, divider) = match dram {
            Some(dram) => (dram.burst_clocks(transfers), 1),
            None => {
                (transfers * (field(control, 3, 0) + 1), power.system_divider() / power.prescaler())
            }
        };
        ((10 * clocks + HANDOVER_TENTHS_OF_A_CLOCK * divider).into(), (10 * divider).into())
    }

    /// What the panel shows, given the byte at each address.
    pub(crate) fn picture(&self, memory: impl Fn(u32) -> u8) -> Option<Picture> {
        let start = self.number(at::LSSA) << 16 | self.number(at::LSSA + 2);
        let (pitch, depth) = (2 * self.number(at::LVPW), self.depth());
        // 12.2.15: panning stays within a word.
        let pan = self.number(at::LPOSR) % (16 / depth);
        let inverted = self.value(at::LPOLCF) & INVERT != 0;
        let pixel = |x, y| {
            let row_byte =
                |index| memory(start & !(PAGE - 1) | ((start + y * pitch + index) % PAGE));
            let shade = self.shade(packed_pixel(x + pan, depth, row_byte), depth);
            let shade = self.under_cursor(x, y, shade);
            let light = if inverted { shade } else { BLACK - shade };
            [(u32::from(light) * u32::from(u8::MAX) / u32::from(BLACK)) as u8; 3]
        };
        self.is_on().then(|| Picture::draw(self.width(), self.number(at::LYMAX) + 1, pixel))
    }

    /// 12.2.17 gives a pixel its grey code, and table 12-1 the code its density.
    fn shade(&self, value: u8, depth: u32) -> u8 {
        let code = match (depth, value) {
            (4, _) | (_, 0) => value,
            (2, 1) => field(self.value(at::LGPMR), 3, 0) as u8,
            (2, 2) => field(self.value(at::LGPMR), 7, 4) as u8,
            _ => return BLACK,
        };
        if code == 0 { 0 } else { code + 1 }
    }

    /// 12.2.5 to 12.2.7.
    fn under_cursor(&self, x: u32, y: u32, shade: u8) -> u8 {
        let (column, size) = (self.value(at::LCXP), self.value(at::LCWCH));
        let inside = x.wrapping_sub(field(column, 9, 0)) < field(size, 12, 8)
            && y.wrapping_sub(self.number(at::LCYP)) < field(size, 4, 0);
        if inside {
            [shade, BLACK, BLACK - shade, 0][field(column, 15, 14) as usize]
        } else {
            shade
        }
    }
}
