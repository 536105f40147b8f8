//! Time that the host's routines have been charged, and that has yet to pass.

use emu_core::{Clocks, Stall};

/// Clocks that have yet to pass. All stall alike, so they can be paid in any pieces.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Charge {
    pub(super) clocks: Clocks,
    pub(super) stall_per_clock: Stall,
}

impl Charge {
    #[inline]
    pub(super) fn add(&mut self, other: Self) {
        if self.clocks == Clocks(0) {
            return *self = other;
        }
        let (ours, theirs) = (u128::from(self.clocks.0), u128::from(other.clocks.0));
        let mean = |cause: fn(Stall) -> u32| {
            let [a, b] = [*self, other].map(|charge| u128::from(cause(charge.stall_per_clock)));
            ((a * ours + b * theirs) / (ours + theirs)) as u32
        };
        let stall_per_clock =
            Stall { refresh: mean(|stall| stall.refresh), dma: mean(|stall| stall.dma) };
        *self = Self { clocks: self.clocks + other.clocks, stall_per_clock };
    }

    /// As many of its clocks as cannot run past `time`, and at least one.
    #[inline]
    pub(super) fn part_within(&self, time: Clocks) -> Clocks {
        let Stall { refresh, dma } = self.stall_per_clock;
        let pace = u128::from(Stall::CLOCK + refresh + dma);
        // Each cause may be just short of another whole clock.
        let room = u128::from(time.0.saturating_sub(2)) * u128::from(Stall::CLOCK);
        if u128::from(self.clocks.0) * pace <= room {
            self.clocks
        } else {
            Clocks(((room / pace) as u64).max(1))
        }
    }
}
