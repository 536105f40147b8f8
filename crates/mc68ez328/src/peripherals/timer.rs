//! The general-purpose timer (section 9), which gives Palm OS its tick.
//!
//! Not modelled: the TIN/TOUT pin, which no board connects, and so capture. In restart mode the
//! period is TCMP counts, as Palm OS assumes. 9.1 gives no formula, and the example in 5.1.4 hints
//! at one count more, which would be 18 parts in a million.

use super::ticks::{Ticks, divide};
use crate::register::{Write, at, field};

// 9.2.1: TCTL.
const ENABLE: u16 = 0x0001;
const INTERRUPT_ON_COMPARE: u16 = 0x0010;
const FREE_RUN: u16 = 0x0100;
/// 9.2.6: TSTAT.COMP.
const COMPARED: u16 = 0x0001;

#[derive(Clone, Debug)]
pub(crate) struct Timer {
    control: u16,
    prescaler: u16,
    compare: u16,
    count: u16,
    status: u16,
    /// 9.2.6: a flag clears only if it was read as 1 before 0 is written.
    status_seen: u16,
    /// Source clocks since the last count.
    phase: u64,
}

impl Default for Timer {
    fn default() -> Self {
        Self {
            control: 0,
            prescaler: 0,
            compare: !0,
            count: 0,
            status: 0,
            status_seen: 0,
            phase: 0,
        }
    }
}

/// The counts that take a 16-bit counter from `from` to `to`: a whole turn if they are equal.
fn distance(from: u16, to: u16) -> u64 {
    u64::from(to.wrapping_sub(from).wrapping_sub(1)) + 1
}

impl Timer {
    pub(crate) fn value(&self, offset: u16) -> u16 {
        match offset {
            at::TCTL => self.control,
            at::TPRER => self.prescaler,
            at::TCMP => self.compare,
            at::TCN => self.count,
            at::TSTAT => self.status,
            _ => 0,
        }
    }

    pub(crate) fn status_read(&mut self, lanes: u16) {
        self.status_seen |= self.status & lanes;
    }

    pub(crate) fn write(&mut self, offset: u16, write: Write) {
        match offset {
            at::TCTL => {
                write.store(&mut self.control, 0x01FF);
                // 9.2.1: a disabled timer is held at zero.
                if self.control & ENABLE == 0 {
                    (self.count, self.phase) = (0, 0);
                }
            }
            at::TPRER => write.store(&mut self.prescaler, 0x00FF),
            at::TCMP => write.store(&mut self.compare, !0),
            at::TSTAT => {
                self.status &= !(write.zeros() & self.status_seen);
                self.status_seen &= self.status;
            }
            _ => {}
        }
    }

    /// 9.2.1, 9.2.2: whether it counts the crystal, not the system clock, and how many to a count.
    fn source(&self) -> Option<(bool, u64)> {
        let divider = u64::from(self.prescaler) + 1;
        match field(self.control, 3, 1) {
            _ if self.control & ENABLE == 0 => None,
            1 => Some((false, divider)),
            2 => Some((false, 16 * divider)),
            4.. => Some((true, divider)),
            _ => None,
        }
    }

    pub(crate) fn advance(&mut self, elapsed: Ticks) {
        let Some((crystal, divider)) = self.source() else { return };
        let ticks = if crystal { elapsed.crystal } else { elapsed.system };
        let counts = divide(&mut self.phase, ticks, divider);
        let past_compare = counts.checked_sub(distance(self.count, self.compare));
        self.count = self.count.wrapping_add(counts as u16);
        if let Some(past) = past_compare {
            self.status |= COMPARED;
            if self.control & FREE_RUN == 0 {
                self.count = (past % distance(0, self.compare)) as u16;
            }
        }
    }

    pub(crate) fn requests(&self) -> bool {
        self.control & INTERRUPT_ON_COMPARE != 0 && self.status != 0
    }

    pub(crate) fn next_event(&self) -> Ticks {
        match self.source() {
            Some((crystal, divider))
                if self.control & INTERRUPT_ON_COMPARE != 0 && self.status == 0 =>
            {
                let ticks =
                    distance(self.count, self.compare) * divider - self.phase.min(divider - 1);
                if crystal { Ticks::crystal(ticks) } else { Ticks::system(ticks) }
            }
            _ => Ticks::NEVER,
        }
    }

    pub(crate) fn clear_status(&mut self) {
        (self.status, self.status_seen) = (0, 0);
    }

    pub(crate) fn restart_phase(&mut self) {
        (self.count, self.phase) = (0, 0);
        self.clear_status();
    }
}
