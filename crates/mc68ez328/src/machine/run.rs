//! The loop that runs a machine from one event to the next.

use emu_core::{Clocks, Cpu, DoubleFault, Exception, Observer, Stop};

use crate::chip::END_OF_TIME;
use crate::{Chip, Machine};

/// Why a run returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The deadline came. The last instruction may have gone past it.
    Deadline,
    /// Raised but not processed: [`take`](Machine::take) it, or emulate its handler (HLE).
    Exception(Exception),
    /// An interrupt of this level is above the CPU's mask. It is reported again until it is
    /// [taken](Machine::take) or [dismissed](Machine::dismiss_interrupts).
    Interrupt(u8),
    /// The stack pointer went below the limit that the CPU watches.
    StackLimit,
    /// [`step`](Machine::step) has executed its instruction.
    Stepped,
    /// There is no deadline, and only the host could start the CPU again: it is stopped, has no
    /// clock, or hangs in a bus cycle that only a [`reset`](Machine::reset) ends.
    Asleep,
    /// The watchdog timed out. It is reported again until a [`reset`](Machine::reset).
    WatchdogReset,
}

impl Machine {
    /// Runs until the deadline, which may be [`Clocks::NEVER`], or until the caller is needed.
    pub fn run(&mut self, deadline: Clocks) -> Event {
        self.drive(deadline, |cpu, limit| event_for(cpu.run(limit)))
    }

    /// As [`run`](Self::run), showing each instruction to `observer`. The `now` of the timeline
    /// that it sees leaves out refresh, LCD DMA and idle time.
    pub fn run_observed(&mut self, deadline: Clocks, observer: &mut dyn Observer) -> Event {
        self.drive(deadline, |cpu, limit| event_for(cpu.run_observed(limit, observer)))
    }

    /// As [`run`](Self::run), for at most one instruction.
    pub fn step(&mut self, deadline: Clocks) -> Event {
        self.drive(deadline, |cpu, _| event_for(cpu.step()).or(Some(Event::Stepped)))
    }

    /// As [`step`](Self::step), showing the instruction to `observer`.
    pub fn step_observed(&mut self, deadline: Clocks, observer: &mut dyn Observer) -> Event {
        self.drive(deadline, |cpu, _| {
            let limit = cpu.backplane.timeline.elapsed() + Clocks(1);
            event_for(cpu.run_observed(limit, observer)).or(Some(Event::Stepped))
        })
    }

    /// As [`run`](Self::run), but executes nothing: the time counts as idle.
    pub fn idle(&mut self, until: Clocks) -> Event {
        self.drive(until, |cpu, _| wait(cpu, until, true))
    }

    /// Lets the CPU process an exception or an interrupt, with all its bus cycles.
    pub fn take(&mut self, exception: Exception) -> Result<(), DoubleFault> {
        self.cpu
            .take(exception)
            .or_else(|fault| if self.bus_is_hung() { Ok(()) } else { Err(fault) })
    }

    #[inline]
    fn drive(
        &mut self,
        deadline: Clocks,
        mut execute: impl FnMut(&mut Cpu<Chip>, Clocks) -> Option<Event>,
    ) -> Event {
        let end = deadline.min(END_OF_TIME);
        loop {
            self.keep_plan_current();
            let limit = end.min(self.plan.event);
            let stopped = self.cpu.is_stopped();
            let event = if self.now() >= end {
                Some(Event::Deadline)
            } else if self.cpu.bus.peripherals.rtc.demands_reset {
                Some(Event::WatchdogReset)
            } else if self.interrupt_is_due() {
                Some(Event::Interrupt(self.plan.level))
            } else if self.can_pay() {
                self.pay_until(limit);
                None
            } else if stopped
                || self.cpu.bus.peripherals.cpu_is_held() && !self.stop_slips_through()
            {
                wait(&mut self.cpu, deadline, stopped)
            } else {
                let busy_until = limit - self.cpu.bus.idle;
                execute(&mut self.cpu, busy_until).filter(|_| !self.bus_is_hung())
            };
            if let Some(event) = event {
                return event;
            }
        }
    }

    /// 5.3: the power controller takes the bus before it stops the clock, and a `STOP` that is
    /// already fetched needs no bus. Palm OS dozes with this pair, which one interrupt ends.
    fn stop_slips_through(&self) -> bool {
        const STOP: u16 = 0x4E72;
        let is_next = self.cpu.registers.prefetch()[0] == STOP && self.owed.clocks == Clocks(0);
        is_next && !self.cpu.bus.peripherals.cpu_is_frozen()
    }

    /// 3.2.1: a cycle that never ends raises no exception, so its bus error is not reported.
    #[inline]
    fn bus_is_hung(&self) -> bool {
        self.cpu.bus.peripherals.system.bus_is_hung
    }
}

#[inline]
fn event_for(stop: Stop) -> Option<Event> {
    match stop {
        Stop::Exception(exception) => Some(Event::Exception(exception)),
        Stop::StackLimit => Some(Event::StackLimit),
        // The machine's own loop sees a pause or a STOP.
        _ => None,
    }
}

/// Idles until the next event or the deadline, both of which lie ahead.
fn wait(cpu: &mut Cpu<Chip>, deadline: Clocks, cpu_stopped: bool) -> Option<Event> {
    cpu.bus.catch_up(&cpu.backplane);
    let until = cpu.bus.next_event(cpu_stopped).min(deadline);
    if until == Clocks::NEVER {
        return Some(Event::Asleep);
    }
    cpu.bus.idle_until(until.min(END_OF_TIME), &cpu.backplane);
    None
}
