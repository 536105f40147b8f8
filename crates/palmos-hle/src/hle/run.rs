//! The loop that runs the guest and handles its exceptions.

use emu_core::{Address, Clocks, Exception};
use mc68ez328::Event as Stop;

use super::{Os, stubs};
use crate::backend::{HOST_TRAP, RunMode, switches_stack};
use crate::{Event, Fault, FaultKind, Trap};

const SYSTEM_TRAP: u8 = 15;

/// `None` if the guest just goes on.
type Handled = Result<Option<Event>, FaultKind>;

impl Os {
    pub(super) fn run(&mut self, deadline: Clocks, mode: &mut RunMode) -> Result<Event, Fault> {
        match self.task.as_ref().map(|task| task.result) {
            Some(None) => {}
            Some(Some(result)) => return Ok(Event::Exited(result)),
            None => return Err(Fault { pc: Address(0), kind: FaultKind::NotLaunched }),
        }
        self.settle_call();
        loop {
            let stop = match mode {
                _ if self.ticker.is_idle() => self.machine.idle(deadline),
                RunMode::Free => self.machine.run(deadline),
                RunMode::Observed(observer) => self.machine.run_observed(deadline, *observer),
                RunMode::Step => self.machine.step(deadline),
            };
            // Between instructions, the address of the last one is not kept by every engine.
            let pc = match stop {
                Stop::Exception(_) | Stop::StackLimit => self.machine.cpu().instruction_address(),
                _ => self.machine.cpu().registers.pc(),
            };
            match self.handle(stop, pc, mode).map_err(|kind| Fault { pc, kind })? {
                Some(event) => return Ok(event),
                None if matches!(mode, RunMode::Step) && !matches!(stop, Stop::Interrupt(_)) => {
                    return Ok(Event::Stepped);
                }
                None => {}
            }
        }
    }

    #[inline]
    fn handle(&mut self, stop: Stop, pc: Address, mode: &mut RunMode) -> Handled {
        match stop {
            Stop::Exception(Exception::Trap(SYSTEM_TRAP)) => self.system_trap(pc, mode),
            Stop::Exception(exception) if self.guest_handles(exception) => self.enter(exception),
            Stop::Exception(Exception::Trap(HOST_TRAP)) => {
                self.check_heap()?;
                self.pass_over(pc);
                Ok(Some(Event::HostCall))
            }
            Stop::Exception(exception) => Err(FaultKind::explain(exception, &self.machine)),
            Stop::Interrupt(level) if self.guest_handles(Exception::Interrupt(level)) => {
                self.enter_interrupt(level, pc)
            }
            Stop::Interrupt(level) => self.service_interrupt(level, mode),
            Stop::StackLimit => self.check_stack(pc),
            Stop::Deadline => Ok(Some(Event::Deadline)),
            Stop::Stepped => Ok(Some(Event::Stepped)),
            Stop::WatchdogReset => Err(FaultKind::Reset("the watchdog")),
            _ => Err(FaultKind::Asleep),
        }
    }

    #[inline]
    fn system_trap(&mut self, pc: Address, mode: &mut RunMode) -> Handled {
        if self.task().exit == pc {
            self.check_heap()?;
            let result = self.machine.cpu().registers.d(0);
            self.task.iter_mut().for_each(|task| task.result = Some(result));
            self.uncounted_instructions += 1;
            return Ok(Some(Event::Exited(result)));
        }
        if pc == stubs::INTERRUPT_HANDLER {
            self.pass_over(pc);
            return self.service_interrupt(self.machine.cpu().registers.interrupt_mask(), mode);
        }
        if let Some(sleeper) = self.ticker.sleeper.take_if(|_| pc == stubs::SLEEP) {
            self.uncounted_instructions += 1;
            self.machine.cpu_mut().jump(sleeper);
            return Ok(None);
        }
        if matches!(mode, RunMode::Observed(observer) if observer.follows_data()) {
            self.heaps.journal.open();
        }
        let trap = self.dispatch(pc)?;
        if let RunMode::Observed(observer) = mode {
            let clocks = self.machine.price(self.call.price.cost);
            if let Some(accesses) = self.heaps.journal.close() {
                observer.os_accessed(trap, clocks, &accesses, &self.machine);
            }
            observer.os_call(pc, trap, clocks);
        }
        if trap == Trap::TIM_GET_TICKS {
            return Ok(Some(Event::Ticks(self.ticker.ticks)));
        }
        self.settle_call();
        Ok(None)
    }

    #[inline]
    fn settle_call(&mut self) {
        let cost = std::mem::take(&mut self.call.price.cost);
        if cost.clocks > 0 {
            self.machine.charge_call(cost);
        }
    }

    /// Goes on behind the `TRAP` at `pc`, as if it were not there.
    fn pass_over(&mut self, pc: Address) {
        self.uncounted_instructions += 1;
        self.machine.cpu_mut().jump(pc + 2);
    }

    fn guest_handles(&self, exception: Exception) -> bool {
        let vector = 4 * usize::from(exception.vector());
        self.machine.ram().bytes()[vector..][..4] != self.first_vectors[vector..][..4]
    }

    fn enter(&mut self, exception: Exception) -> Handled {
        self.machine.take(exception)?;
        Ok(None)
    }

    /// The guest's handler runs even while its task sleeps.
    fn enter_interrupt(&mut self, level: u8, pc: Address) -> Handled {
        if self.ticker.is_idle() {
            self.ticker.sleeper = Some(pc);
            self.machine.cpu_mut().jump(stubs::SLEEP);
        }
        self.enter(Exception::Interrupt(level))
    }

    fn service_interrupt(&mut self, level: u8, mode: &mut RunMode) -> Handled {
        let sources = self.machine.dismiss_interrupts();
        if sources.other {
            return Err(FaultKind::Exception(Exception::Interrupt(level)));
        }
        self.use_interrupt_stack()?;
        let cost = self.ticker.service(sources);
        self.machine.charge_interrupt(cost);
        if let RunMode::Observed(observer) = mode
            && self.machine.config().device.charges_interrupts()
        {
            observer.interrupt(self.machine.price(cost));
        }
        Ok(None)
    }

    /// The stack pointer is below the stack. That is no overflow if the guest has put it there.
    fn check_stack(&mut self, pc: Address) -> Handled {
        if switches_stack(self.machine.cpu().peek(pc).unwrap_or(0)) {
            self.machine.cpu_mut().watch_stack(Address(0));
            return Ok(None);
        }
        let task = self.task.as_mut().expect("only a task runs");
        task.deepest = task.stack.end.0.wrapping_sub(self.machine.cpu().registers.sp().0);
        Err(FaultKind::StackOverflow { stack_bytes: task.stack.end.0 - task.stack.start.0 })
    }
}
