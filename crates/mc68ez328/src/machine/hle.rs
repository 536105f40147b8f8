//! What high-level emulation (HLE) needs: the time and the effects of routines that the host
//! performs in the CPU's place.

use emu_core::Clocks;

use super::charge::Charge;
use crate::chip::END_OF_TIME;
use crate::peripherals::interrupts::source;
use crate::{Cost, Machine};

/// What [`Machine::dismiss_interrupts`] found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dismissed {
    /// The timer had reached its compare value.
    pub timer: bool,
    /// The real-time clock had raised a flag.
    pub rtc: bool,
    /// Some other source asks for service, and still does.
    pub other: bool,
}

impl Machine {
    /// Does to the hardware what the handlers of the timer and the RTC do, in no time: clears
    /// their flags and wakes a stopped CPU.
    pub fn dismiss_interrupts(&mut self) -> Dismissed {
        self.cpu.wake();
        self.cpu.bus.change(&mut self.cpu.backplane, |chip| {
            let status = chip.peripherals.interrupts.status();
            let (timer, rtc) = (status & source::TIMER != 0, status & source::RTC != 0);
            if timer {
                chip.peripherals.timer.clear_status();
            }
            if rtc {
                chip.peripherals.rtc.clear_clock_flags();
            }
            Dismissed { timer, rtc, other: status & !(source::TIMER | source::RTC) != 0 }
        })
    }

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
