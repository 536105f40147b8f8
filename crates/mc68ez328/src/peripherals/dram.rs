//! The DRAM controller: its wait states, burst timing and refresh rate.
//!
//! Not modelled: address multiplexing (RAM is a flat array), precharge time, and loss of data
//! without refresh.

use super::power::CRYSTAL_HZ;
use crate::register::{Write, at, field};
use crate::timebase::Share;

const ENABLE: u16 = 0x8000;
const SELF_REFRESH: u16 = 0x4000;
const REFRESH_FROM_SYSTEM_CLOCK: u16 = 0x0800;
const EDO: u16 = 0x0400;

#[derive(Clone, Debug, Default)]
pub(crate) struct Dram {
    memory: u16,
    control: u16,
}

impl Dram {
    pub(crate) fn value(&self, offset: u16) -> u16 {
        match offset {
            at::DRAMMC => self.memory,
            at::DRAMC => self.control,
            _ => 0,
        }
    }

    pub(crate) fn write(&mut self, offset: u16, write: Write) {
        match offset {
            at::DRAMMC => write.store(&mut self.memory, !0),
            at::DRAMC => write.store(&mut self.control, !0),
            _ => {}
        }
    }

    /// DRAMC.WS + DRAMC.MSW. That these add to the chip select's own is inferred from the speed
    /// ratios between the Palm V and IIIc in Wong, Ho Fuentes and Chan's measurements.
    pub(crate) fn wait_states(&self) -> u8 {
        (field(self.control, 7, 6) + self.slow_multiplexing()) as u8
    }

    fn slow_multiplexing(&self) -> u32 {
        field(self.control, 5, 5)
    }

    /// The clocks for an LCD burst: a whole cycle, then page-mode ones.
    pub(crate) fn burst_clocks(&self, words: u32) -> u32 {
        let later = if self.control & EDO != 0 { 1 } else { 2 + field(self.control, 13, 12) };
        4 + self.slow_multiplexing() + later * words.saturating_sub(1)
    }

    /// The bus time taken by refreshes of `clocks` each.
    pub(crate) fn refresh_share(&self, clocks: u8, system_hz: u64) -> Share {
        let divider = u64::from(field(self.memory, 4, 0) + 1);
        if self.control & (ENABLE | SELF_REFRESH) != ENABLE {
            Share::default()
        } else if self.control & REFRESH_FROM_SYSTEM_CLOCK != 0 {
            Share::new(clocks.into(), 32 * divider)
        } else {
            Share::new(u64::from(clocks) * 2 * u64::from(CRYSTAL_HZ), system_hz * divider)
        }
    }
}
