//! The four chip-select groups, and the emulator's chip select (section 4).
//!
//! Not modelled: flash write strobes, and DRAM's banks (COMB, and group C's pins as RAS lines): RAM
//! is one array behind group D. The manual does not say what A29 to A31 do; here no group answers
//! unless they are zero. EN reads back as 4.1 says, although 4.2.2 calls it write-only.

use crate::register::{Write, at, field};

// 4.2.2: CSA to CSD.
const READ_ONLY: u16 = 0x8000;
const PROTECTED_IS_SUPERVISOR_ONLY: u16 = 0x4000;
const PROTECTED_IS_READ_ONLY: u16 = 0x2000;
const DRAM: u16 = 0x0200;
const SIXTEEN_BITS: u16 = 0x0080;
const ENABLE: u16 = 0x0001;

/// 4.2.2: the value of the wait field that hands the cycle to the DTACK pin.
const EXTERNAL_DTACK: u8 = 7;

/// 4.2.2: the bits that CSA to CSD have.
const WRITABLE: [u16; 4] = [0x81FF, 0xF9FF, 0xF9FF, 0xFFFF];

/// 4.2.3: where EMUCS answers.
const EMULATION_BASE: u32 = 0xFFFC_0000;
const EMULATION_SIZE: u32 = 128 * 1024;

fn wait_states(control: u16) -> Option<u8> {
    Some(field(control, 6, 4) as u8).filter(|&waits| waits != EXTERNAL_DTACK)
}

/// 4.1.1: the bytes at the bottom of a group that its protection bits leave alone.
pub(crate) fn unprotected_size(control: u16) -> u32 {
    (32 * 1024) << field(control, 12, 11)
}

/// One group's registers, decoded.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Group {
    pub(crate) base: u32,
    /// The bytes that the first line covers.
    pub(crate) line_size: u32,
    /// The bytes that both lines cover; zero if the group is off.
    pub(crate) size: u32,
    /// The bytes from the base that may be written.
    pub(crate) writable: u32,
    /// The bytes from the base that user mode may touch.
    pub(crate) public: u32,
    /// `None` if the device ends the cycle.
    pub(crate) wait_states: Option<u8>,
    pub(crate) eight_bits: bool,
    pub(crate) dram: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct ChipSelects {
    bases: [u16; 4],
    controls: [u16; 4],
    emulation: u16,
    /// 4: until CSA is first enabled it answers everywhere, so the reset vectors come from flash.
    booting: bool,
}

impl Default for ChipSelects {
    fn default() -> Self {
        // Table 1-3. 4.2.2 gives CSA as 0, but 2.13 has it start with six waits.
        Self { bases: [0; 4], controls: [0x00E0, 0, 0, DRAM], emulation: 0x0060, booting: true }
    }
}

impl ChipSelects {
    pub(crate) fn value(&self, offset: u16) -> u16 {
        let group = usize::from(offset / 2 % 4);
        match offset {
            at::CSGBA..=at::CSGBD => self.bases[group],
            at::CSA..=at::CSD => self.controls[group],
            at::EMUCS => self.emulation,
            _ => 0,
        }
    }

    pub(crate) fn write(&mut self, offset: u16, write: Write) {
        let group = usize::from(offset / 2 % 4);
        match offset {
            at::CSGBA..=at::CSGBD => write.store(&mut self.bases[group], 0xFFFE),
            at::CSA..=at::CSD => write.store(&mut self.controls[group], WRITABLE[group]),
            at::EMUCS => write.store(&mut self.emulation, 0x0070),
            _ => {}
        }
        self.booting &= self.controls[0] & ENABLE == 0;
    }

    /// Groups A to D.
    pub(crate) fn groups(&self) -> [Group; 4] {
        std::array::from_fn(|index| self.group(index))
    }

    /// 2.14: EMUCS is 8 bits wide, and answers in every mode.
    pub(crate) fn emulation_group(&self) -> Group {
        Group {
            base: EMULATION_BASE,
            line_size: EMULATION_SIZE,
            size: EMULATION_SIZE,
            writable: EMULATION_SIZE,
            public: EMULATION_SIZE,
            wait_states: wait_states(self.emulation),
            eight_bits: true,
            dram: false,
        }
    }

    fn group(&self, index: usize) -> Group {
        let control = self.controls[index];
        let has = |bit: u16| control & bit != 0;
        let smallest: u32 = if index < 2 { 128 * 1024 } else { 32 * 1024 };
        let line_size = smallest << field(control, 3, 1);
        let (base, line_size, size) = if self.booting && index == 0 {
            (0, u32::MAX, u32::MAX)
        } else {
            let base = u32::from(self.bases[index]) << 13 & !(line_size - 1);
            (base, line_size, if has(ENABLE) { 2 * line_size } else { 0 })
        };
        let unless = |bit| if has(bit) { unprotected_size(control).min(size) } else { size };
        Group {
            base,
            line_size,
            size,
            writable: if has(READ_ONLY) { 0 } else { unless(PROTECTED_IS_READ_ONLY) },
            public: unless(PROTECTED_IS_SUPERVISOR_ONLY),
            wait_states: wait_states(control),
            eight_bits: !has(SIXTEEN_BITS),
            dram: has(DRAM),
        }
    }
}
