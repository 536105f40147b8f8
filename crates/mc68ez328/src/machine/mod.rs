//! CPU, chip and board together, and the loop that runs them from one event to the next.

mod charges;
mod firmware;
mod host;

use std::fmt;
use std::sync::Arc;

use emu_core::{Clocks, Cpu, DoubleFault, Exception, Observer, Ram, Stop};

use crate::accounting::Ledger;
use crate::chip::END_OF_TIME;
use crate::peripherals::interrupts::source;
use crate::{Account, Breakdown, Chip, Config, ConfigError, FLASH_SIZE, Hertz, WaitStates};
use charges::Charge;

/// Why a run returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The deadline came. The last instruction may have gone past it.
    Deadline,
    /// Raised but not processed: [`take`](Machine::take) it, or stand in for its handler.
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

/// What holds until the next event, so that re-entering a run needs no arithmetic.
#[derive(Clone, Copy, Debug, Default)]
struct Plan {
    level: u8,
    /// The time of the chip's next event.
    event: Clocks,
}

/// An emulated device. Its times are real clocks since power-on, stalled and idle ones included.
#[derive(Clone)]
pub struct Machine {
    cpu: Cpu<Chip>,
    ledger: Ledger,
    plan: Plan,
    /// The part of charged calls whose time has yet to pass.
    owed: Charge,
}

impl Machine {
    /// A machine at power-on, with `flash` at the start of its flash memory. Follow with
    /// [`reset`](Self::reset) or [`apply_firmware_settings`](Self::apply_firmware_settings).
    pub fn new(config: Config, flash: Arc<[u8]>) -> Result<Self, ConfigError> {
        config.check()?;
        if flash.len() > FLASH_SIZE as usize {
            return Err(ConfigError::FlashSize(flash.len()));
        }
        let mut cpu = Cpu::new(Chip::new(config, flash), Ram::new(config.device.ram_size()));
        cpu.bus.reset_chip(&mut cpu.backplane);
        Ok(Self { cpu, ledger: Ledger::default(), plan: Plan::default(), owed: Charge::default() })
    }

    /// Changes the timing model of a running machine. The board must stay the same.
    pub fn reconfigure(&mut self, config: Config) -> Result<(), ConfigError> {
        config.check()?;
        if config.device.board() != self.config().device.board() {
            return Err(ConfigError::Board(config.device));
        }
        self.cpu.bus.reconfigure(config, &mut self.cpu.backplane);
        Ok(())
    }

    /// Resets the chip and starts the CPU from the vectors in flash. RAM and the time of day stay.
    pub fn reset(&mut self) -> Result<(), DoubleFault> {
        self.owed = Charge::default();
        self.cpu.bus.reset_chip(&mut self.cpu.backplane);
        self.cpu.reset()
    }

    /// Starts the timer's period, the RTC's second, refresh and LCD DMA afresh, and drops their
    /// pending flags, so that the counts that follow do not depend on the time so far.
    pub fn restart_phase(&mut self) {
        self.cpu.bus.restart_phase(&mut self.cpu.backplane);
    }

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

    /// As [`run`](Self::run), but executes nothing: the time counts as idle.
    pub fn idle(&mut self, until: Clocks) -> Event {
        self.drive(until, |cpu, _| wait(cpu, until, true))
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

    #[inline]
    fn interrupt_is_due(&self) -> bool {
        self.plan.level > self.cpu.registers.interrupt_mask()
    }

    #[inline]
    fn keep_plan_current(&mut self) {
        if self.cpu.bus.disturbed || self.now() >= self.plan.event {
            self.replan();
        }
    }

    #[inline(never)]
    fn replan(&mut self) {
        let chip = &mut self.cpu.bus;
        chip.catch_up(&self.cpu.backplane);
        chip.disturbed = false;
        let event = chip.next_event(false).min(END_OF_TIME);
        let peripherals = &chip.peripherals;
        let level = if peripherals.cpu_is_frozen() { 0 } else { peripherals.interrupts.level() };
        self.plan = Plan { level, event };
    }

    /// Lets the CPU process an exception or an interrupt, with all its bus cycles.
    pub fn take(&mut self, exception: Exception) -> Result<(), DoubleFault> {
        self.cpu
            .take(exception)
            .or_else(|fault| if self.bus_is_hung() { Ok(()) } else { Err(fault) })
    }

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

    /// Books the instructions from here on to `account`.
    pub fn set_account(&mut self, account: Account) {
        self.ledger.settle(&self.cpu.backplane.timeline);
        self.ledger.account = account;
    }

    fn settled_ledger(&self) -> Ledger {
        let mut ledger = self.ledger.clone();
        ledger.settle(&self.cpu.backplane.timeline);
        ledger
    }

    /// The time since power-on.
    #[inline]
    pub fn now(&self) -> Clocks {
        self.cpu.bus.now(&self.cpu.backplane)
    }

    /// What the time since power-on was spent on.
    pub fn breakdown(&self) -> Breakdown {
        let timeline = &self.cpu.backplane.timeline;
        Breakdown {
            refresh: timeline.refresh_stalls(),
            lcd_dma: timeline.dma_stalls(),
            idle: self.cpu.bus.idle,
            ..self.settled_ledger().totals
        }
    }

    /// The instructions executed for [`Account::Program`].
    pub fn instructions(&self) -> u64 {
        self.settled_ledger().instructions
    }

    /// The read cycles made in flash since power-on.
    pub fn flash_cycles(&self) -> u64 {
        self.cpu.bus.flash_cycles
    }

    /// The system clock, as the PLL is set now.
    pub fn clock(&self) -> Hertz {
        Hertz(self.cpu.bus.system_hz.try_into().unwrap_or(u32::MAX))
    }

    /// What the machine was built from.
    pub fn config(&self) -> &Config {
        &self.cpu.bus.config
    }

    /// The wait states in force.
    #[inline]
    pub fn wait_states(&self) -> WaitStates {
        self.cpu.bus.map.wait_states()
    }
}

impl fmt::Debug for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Machine")
            .field("config", self.config())
            .field("now", &self.now())
            .field("registers", &self.cpu.registers)
            .finish_non_exhaustive()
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
