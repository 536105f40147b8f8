//! The DRAM controller (section 14): its wait states, burst timing and refresh rate.
//!
//! Not modelled: address multiplexing (RAM is a flat array), precharge time, page boundaries
//! within a burst, loss of data without refresh, and the delay of an access in light sleep, for
//! which the manual gives no figure (14.2.2).

use super::power::CRYSTAL_HZ;
use crate::contention::Bursts;
use crate::register::{Write, at, field};

const ENABLE: u16 = 0x8000;
const SELF_REFRESH: u16 = 0x4000;
const REFRESH_FROM_SYSTEM_CLOCK: u16 = 0x0800;
const EDO: u16 = 0x0400;
const LIGHT_SLEEP: u16 = 0x0010;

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

    /// DRAMC.WS + DRAMC.MSW, or `None` in self-refresh, where a cycle times out (14.2.2).
    pub(crate) fn wait_states(&self) -> Option<u8> {
        let answers = self.control & (SELF_REFRESH | LIGHT_SLEEP) != SELF_REFRESH;
        answers.then(|| (field(self.control, 7, 6) + self.slow_multiplexing()) as u8)
    }

    fn slow_multiplexing(&self) -> u32 {
        field(self.control, 5, 5)
    }

    /// The clocks for an LCD burst: a whole cycle, then page-mode ones (14.1.4, 14.2.2).
    pub(crate) fn burst_clocks(&self, transfers: u32) -> u32 {
        let later = if self.control & EDO != 0 { 1 } else { 2 + field(self.control, 13, 12) };
        4 + self.slow_multiplexing() + later * transfers.saturating_sub(1)
    }

    /// Refreshes of `clocks` each, at the rate of 14.2.1.
    pub(crate) fn refreshes(&self, clocks: u8, system_hz: u64) -> Bursts {
        let (clocks, setting) = (u64::from(clocks), u64::from(field(self.memory, 4, 0)));
        let crystal = u64::from(CRYSTAL_HZ);
        let period = match setting {
            _ if self.control & (ENABLE | SELF_REFRESH) != ENABLE => return Bursts::NONE,
            _ if self.control & REFRESH_FROM_SYSTEM_CLOCK != 0 => (32 * (setting + 1), 1),
            0 => (system_hz, 2 * crystal),
            1 => (system_hz, crystal),
            _ => (system_hz * (setting + 1), crystal),
        };
        Bursts::new((clocks, 1), period)
    }
}
