//! Time for routines that the host performs in the CPU's place.

use emu_core::{Clocks, Stall};

use crate::chip::END_OF_TIME;
use crate::{Cost, Machine};

/// Clocks that have yet to pass. All stall alike, so they can be paid in any pieces.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Charge {
    pub(super) clocks: Clocks,
    stall_per_clock: Stall,
}

impl Charge {
    #[inline]
    fn add(&mut self, other: Self) {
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
    fn part_within(&self, time: Clocks) -> Clocks {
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

impl Machine {
    /// The time that `cost` takes with the wait states in force, without refresh and LCD DMA.
    #[inline]
    pub fn price(&self, cost: Cost) -> Clocks {
        cost.with(self.wait_states())
    }

    #[inline]
    fn charge_for(&self, cost: Cost) -> Charge {
        let stall_per_clock = self.cpu.bus.contention.stall_per_clock(cost);
        Charge { clocks: self.price(cost), stall_per_clock }
    }

    /// Charges an operating-system call. Like the real routine it can be interrupted: what does
    /// not fit before the next event is paid by the next run, before any instruction.
    #[inline]
    pub fn charge_call(&mut self, cost: Cost) {
        let charge = self.charge_for(cost);
        self.owed.add(charge);
        self.keep_plan_current();
        if !self.interrupt_is_due() && self.can_pay() {
            self.pay_until(self.plan.event);
        }
    }

    /// Charges an interrupt handler at once, if the device
    /// [charges them](crate::Device::charges_interrupts).
    pub fn charge_interrupt(&mut self, cost: Cost) {
        if self.config().device.charges_interrupts() {
            let paid = self.spend(self.charge_for(cost), END_OF_TIME);
            self.ledger.totals.interrupts += paid;
        }
    }

    /// 5.3: burst mode gates the CPU's clock, whatever code is running.
    #[inline]
    pub(super) fn can_pay(&self) -> bool {
        self.owed.clocks > Clocks(0) && !self.cpu.bus.peripherals.cpu_is_held()
    }

    #[inline]
    pub(super) fn pay_until(&mut self, limit: Clocks) {
        let paid = self.spend(self.owed, limit);
        self.owed.clocks = self.owed.clocks - paid;
        self.ledger.totals.os_calls += paid;
    }

    /// Lets clocks of `charge` pass until it or the time runs out, and returns how many did.
    #[inline]
    fn spend(&mut self, charge: Charge, limit: Clocks) -> Clocks {
        let mut left = charge;
        while left.clocks > Clocks(0) && self.now() < limit {
            let part = left.part_within(limit - self.now());
            self.cpu.backplane.timeline.skip(part);
            self.cpu.backplane.timeline.stall(left.stall_per_clock, part.0);
            left.clocks = left.clocks - part;
        }
        charge.clocks - left.clocks
    }
}
