//! System control (section 3), the chip's identity, and the emulation registers (15.2).
//!
//! Not modelled: the 8-bit system bus (WDTH8), and emulation breakpoints. Their registers only
//! keep what is written. The manual gives no values for ID.

use crate::register::{REGISTER_BASE, Write, at, flag};

/// 3.2.1: SCR.BETO.
const TIMED_OUT: u16 = 0x8000;
/// 3.2.1: SCR.BETEN: a cycle without DTACK times out with a bus error.
const BUS_ERRORS: u16 = 0x1000;
/// 3.2.1: SCR.SO.
const SUPERVISOR_ONLY: u16 = 0x0800;
/// 3.2.1: SCR.DMAP: the registers also answer at the top of a 24-bit address space.
const DOUBLE_MAP: u16 = 0x0400;
const SECOND_BASE: u32 = 0x00FF_F000;

/// 15.2: the bits that can be set in each word from ICEMACR on. Only the chip sets ICEMSR's.
const EMULATION_BITS: [u16; 8] = [!0, !0, !0, !0, 0x0003, 0x0003, 0x001F, 0];

/// The EZ, in mask 1J83G. Palm OS picks a slower clock for masks 1 and 3.
const CHIP_AND_MASK: u16 = 0x4505;

/// 3.2.1: a bus cycle that the chip refuses, as its own flag in SCR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u16)]
pub(crate) enum Violation {
    Unanswered = 0,
    WriteProtect = 0x4000,
    Privilege = 0x2000,
}

#[derive(Clone, Debug)]
pub(crate) struct System {
    control: u16,
    emulation: [u16; 8],
    /// A bus cycle will never end. Only a reset frees the CPU.
    pub(crate) bus_is_hung: bool,
}

impl Default for System {
    fn default() -> Self {
        Self {
            control: BUS_ERRORS | SUPERVISOR_ONLY | DOUBLE_MAP,
            emulation: [0; 8],
            bus_is_hung: false,
        }
    }
}

impl System {
    pub(crate) fn value(&self, offset: u16) -> u16 {
        match offset {
            at::SCR => self.control,
            at::ID => CHIP_AND_MASK,
            at::ICEMACR..=at::ICEMSR => self.emulation[usize::from(offset - at::ICEMACR) / 2],
            _ => 0,
        }
    }

    pub(crate) fn write(&mut self, offset: u16, write: Write) {
        match offset {
            at::SCR => {
                self.control &= !(write.ones() & 0xE000);
                write.store(&mut self.control, 0x1D00);
            }
            at::ICEMACR..=at::ICEMSR => {
                let word = usize::from(offset - at::ICEMACR) / 2;
                write.store(&mut self.emulation[word], EMULATION_BITS[word]);
            }
            _ => {}
        }
    }

    /// The offset of the register word at `address`, if the registers answer there.
    #[inline]
    pub(crate) fn register_at(&self, address: u32) -> Option<u16> {
        let in_copy = address & !0xFFF == SECOND_BASE && self.control & DOUBLE_MAP != 0;
        (address >= REGISTER_BASE || in_copy).then_some(address as u16 & 0xFFE)
    }

    pub(crate) fn is_supervisor_only(&self) -> bool {
        self.control & SUPERVISOR_ONLY != 0
    }

    /// Records a violation. 3.1, 4.1.3: its cycle gets no DTACK, so only the time-out ends it.
    pub(crate) fn refuse(&mut self, violation: Violation) {
        let times_out = self.control & BUS_ERRORS != 0;
        self.control |= violation as u16 | flag(times_out, TIMED_OUT);
        self.bus_is_hung |= !times_out;
    }
}
