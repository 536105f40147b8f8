//! The ADS7843 converter that reads the digitiser and the battery. It goes bit by bit, because
//! the Palm V's ROM splits a command over two exchanges.
//!
//! Not modelled: noise, settling, and the power-down modes.

use super::input::Point;

const PEN_Y: u8 = 1;
const BATTERY: u8 = 2;
const PEN_X: u8 = 5;
const FULL_SCALE: u16 = 0xFFF;

const START_BIT: u8 = 0x80;
const EIGHT_BIT_MODE: u8 = 0x08;

#[derive(Clone, Debug, Default)]
pub(crate) struct Converter {
    pub(crate) pen: Option<Point>,
    selected: bool,
    command: u8,
    /// The bits still to send, from the top.
    answer: u16,
}

impl Converter {
    pub(super) fn select(&mut self, selected: bool) {
        self.selected = selected;
        if !selected {
            (self.command, self.answer) = (0, 0);
        }
    }

    /// One clock: takes a bit and gives one.
    pub(crate) fn exchange(&mut self, input: bool) -> bool {
        let output = self.answer & 0x8000 != 0;
        self.answer <<= 1;
        self.command = self.command << 1 | u8::from(input && self.selected);
        if self.command & START_BIT != 0 {
            let kept = if self.command & EIGHT_BIT_MODE != 0 { 0xFF0 } else { FULL_SCALE };
            // One idle clock comes before the twelve bits.
            self.answer = (self.reading(self.command >> 4 & 7) & kept) << 3;
            self.command = 0;
        }
        output
    }

    fn reading(&self, channel: u8) -> u16 {
        // Readings fall from the top left. Every panel has its own scale, which Palm OS calibrates.
        let position = |pixel: u8| FULL_SCALE.saturating_sub(16 * (u16::from(pixel) + 16));
        match (channel, self.pen) {
            (PEN_X, Some(pen)) => position(pen.x),
            (PEN_Y, Some(pen)) => position(pen.y),
            (BATTERY, _) => FULL_SCALE,
            _ => 0,
        }
    }
}
