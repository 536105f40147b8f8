//! The Palm IIIc's SED1375 display controller, as far as a boot needs it (Palm, `SED1375Hwr.h`).
//!
//! Not modelled: the second screen, portrait mode, its GPIO pins, and true frame timing: the
//! blanking flag follows a nominal 64 Hz.

use crate::picture::{Picture, packed_pixel};
use crate::register::{Write, field, flag};

/// What an access adds to a bus cycle, as POSE's profiler has it.
pub(crate) const WAIT_STATES: u8 = 4;

const WINDOW: u32 = 128 * 1024;
const MEMORY: usize = 80 * 1024;
const REGISTERS: usize = 0x1_FFE0;

const PRODUCT: usize = 0x00;
const MODE: usize = 0x02;
const POWER: usize = 0x03;
const WIDTH: usize = 0x04;
const HEIGHT: usize = 0x05;
const BLANKING: usize = 0x0A;
const START: usize = 0x0C;
const EXTRA_PITCH: usize = 0x11;
const PALETTE_INDEX: usize = 0x15;
const PALETTE_DATA: usize = 0x17;

const PRODUCT_CODE: u8 = 0x24;
const MODE_BLANK: u8 = 0x08;
const MODE_INVERT: u8 = 0x01;
const POWER_RUNNING: u8 = 0x03;
const IN_BLANKING: u8 = 0x80;

// In crystal clocks.
const FRAME: u64 = 512;
const BLANK_PART: u64 = 107;

#[derive(Clone, Debug)]
pub(crate) struct Sed1375 {
    memory: Vec<u8>,
    registers: [u8; 32],
    /// Red, green and blue in turn, each in the top four bits.
    palette: Vec<u8>,
    palette_position: usize,
    frame_phase: u64,
}

impl Default for Sed1375 {
    fn default() -> Self {
        Self {
            memory: vec![0; MEMORY],
            registers: [0; 32],
            palette: vec![0; 3 * 256],
            palette_position: 0,
            frame_phase: 0,
        }
    }
}

impl Sed1375 {
    pub(crate) fn advance(&mut self, crystal: u64) {
        self.frame_phase = (self.frame_phase + crystal) % FRAME;
    }

    /// The word at an even address.
    pub(crate) fn value(&self, address: u32) -> u16 {
        let offset = (address % WINDOW) as usize;
        u16::from_be_bytes([self.byte(offset), self.byte(offset + 1)])
    }

    pub(crate) fn read(&mut self, address: u32, lanes: u16) -> u16 {
        let value = self.value(address);
        if (address % WINDOW) as usize + 1 == REGISTERS + PALETTE_DATA && lanes & 1 != 0 {
            self.next_colour_component();
        }
        value
    }

    pub(crate) fn write(&mut self, address: u32, write: Write) {
        for (offset, byte) in ((address % WINDOW) as usize..).zip([write.high(), write.low()]) {
            let Some(byte) = byte else { continue };
            match offset.checked_sub(REGISTERS) {
                Some(PALETTE_INDEX) => self.palette_position = 3 * usize::from(byte),
                Some(PALETTE_DATA) => {
                    self.palette[self.palette_position] = byte & 0xF0;
                    self.next_colour_component();
                }
                Some(register) => self.registers[register] = byte,
                None if offset < MEMORY => self.memory[offset] = byte,
                None => {}
            }
        }
    }

    fn next_colour_component(&mut self) {
        self.palette_position = (self.palette_position + 1) % self.palette.len();
    }

    fn byte(&self, offset: usize) -> u8 {
        match offset.checked_sub(REGISTERS) {
            Some(PRODUCT) => PRODUCT_CODE,
            Some(BLANKING) => {
                self.registers[BLANKING] & !IN_BLANKING
                    | flag(self.frame_phase < BLANK_PART, IN_BLANKING)
            }
            Some(PALETTE_INDEX) => (self.palette_position / 3) as u8,
            Some(PALETTE_DATA) => self.palette[self.palette_position],
            Some(register) => self.registers[register],
            None => self.memory.get(offset).copied().unwrap_or(0),
        }
    }

    fn pair(&self, register: usize) -> u32 {
        u16::from_le_bytes([self.registers[register], self.registers[register + 1]]).into()
    }

    pub(crate) fn picture(&self) -> Option<Picture> {
        let mode = self.registers[MODE];
        if self.registers[POWER] & POWER_RUNNING != POWER_RUNNING || mode & MODE_BLANK != 0 {
            return None;
        }
        let width = 8 * (u32::from(self.registers[WIDTH] & 0x7F) + 1);
        let depth = 1 << field(mode.into(), 7, 6);
        // The start address and the extra pitch count words.
        let pitch = width * depth / 8 + 2 * u32::from(self.registers[EXTRA_PITCH]);
        let start = 2 * self.pair(START);
        let inversion = flag(mode & MODE_INVERT != 0, 0xFF);
        Some(Picture::draw(width, (self.pair(HEIGHT) & 0x3FF) + 1, |x, y| {
            let row_byte = |index| self.memory[(start + y * pitch + index) as usize % MEMORY];
            let entry = 3 * usize::from(packed_pixel(x, depth, row_byte));
            std::array::from_fn(|component| (self.palette[entry + component] / 16 * 17) ^ inversion)
        }))
    }
}
