//! The pulse-width modulator (section 8): its counter, sample FIFO and interrupt.
//!
//! Not modelled: the output pin. Samples take their time, but make no sound. REPEAT reads back:
//! 8.2.1 calls it write-only, but does not say what a read gives.

use super::ticks::{Ticks, divide};
use crate::register::{Write, at, field, flag};

// 8.2.1: PWMC.
const FROM_CRYSTAL: u16 = 0x8000;
const IRQ: u16 = 0x0080;
const IRQ_ENABLE: u16 = 0x0040;
const FIFO_HAS_ROOM: u16 = 0x0020;
const ENABLE: u16 = 0x0010;

/// 8.1.1.
const FIFO_SIZE: u64 = 5;
/// 8.1.1: the interrupt asks for more when no more than this many samples are left.
const FIFO_LOW: u64 = 1;

#[derive(Clone, Debug)]
pub(crate) struct Pwm {
    control: u16,
    last_samples: u16,
    period: u8,
    queued: u64,
    /// Source clocks since the present sample began.
    phase: u64,
}

impl Default for Pwm {
    fn default() -> Self {
        Self { control: 0, last_samples: 0, period: 0xFE, queued: 0, phase: 0 }
    }
}

impl Pwm {
    pub(crate) fn value(&self, offset: u16) -> u16 {
        match offset {
            at::PWMC => self.control | flag(self.queued < FIFO_SIZE, FIFO_HAS_ROOM),
            at::PWMS => self.last_samples,
            at::PWMP => {
                let count = self.phase / self.count_clocks() % self.period_counts();
                u16::from_be_bytes([self.period, count as u8])
            }
            _ => 0,
        }
    }

    /// 8.2.1: reading IRQ clears it.
    pub(crate) fn control_read(&mut self, lanes: u16) {
        self.control &= !(lanes & IRQ);
    }

    pub(crate) fn write(&mut self, offset: u16, write: Write) {
        match offset {
            at::PWMC => {
                // 8.2.1: enabling raises IRQ, and so does writing 1 to it.
                let enabling = write.ones() & !self.control & ENABLE != 0;
                self.control |= flag(enabling, IRQ) | write.ones() & IRQ;
                write.store(&mut self.control, !(IRQ | FIFO_HAS_ROOM));
            }
            // 8.2.1: the other registers ignore writes while it is off.
            _ if self.control & ENABLE == 0 => {}
            at::PWMS => {
                write.store(&mut self.last_samples, !0);
                self.queued = FIFO_SIZE.min(self.queued + u64::from(write.lanes.count_ones() / 8));
            }
            at::PWMP => self.period = write.high().unwrap_or(self.period),
            _ => {}
        }
        if self.control & ENABLE == 0 {
            (self.queued, self.phase) = (0, 0);
        }
    }

    /// 8.2.1: PRESCALER and CLKSEL.
    fn count_clocks(&self) -> u64 {
        u64::from(field(self.control, 14, 8) + 1) * (2 << field(self.control, 1, 0))
    }

    /// 8.2.3.
    fn period_counts(&self) -> u64 {
        (u64::from(self.period) + 2).min(256)
    }

    fn sample_clocks(&self) -> u64 {
        (self.count_clocks() * self.period_counts()) << field(self.control, 3, 2)
    }

    pub(crate) fn advance(&mut self, elapsed: Ticks) {
        if self.control & ENABLE == 0 {
            return;
        }
        let ticks = if self.control & FROM_CRYSTAL != 0 { elapsed.crystal } else { elapsed.system };
        let sample_clocks = self.sample_clocks();
        let played = divide(&mut self.phase, ticks, sample_clocks);
        self.queued = self.queued.saturating_sub(played);
        self.control |= flag(played > 0 && self.queued <= FIFO_LOW, IRQ);
    }

    pub(crate) fn requests(&self) -> bool {
        self.control & (IRQ | IRQ_ENABLE) == IRQ | IRQ_ENABLE
    }

    pub(crate) fn next_event(&self) -> Ticks {
        if self.control & (ENABLE | IRQ_ENABLE | IRQ) != ENABLE | IRQ_ENABLE {
            return Ticks::NEVER;
        }
        let ticks = self.sample_clocks().saturating_sub(self.phase).max(1);
        if self.control & FROM_CRYSTAL != 0 { Ticks::crystal(ticks) } else { Ticks::system(ticks) }
    }
}
