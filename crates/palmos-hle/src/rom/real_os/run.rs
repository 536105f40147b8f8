//! The loop that runs the guest, and follows it into and out of Palm OS.

use emu_core::{Address, Clocks, Exception};
use mc68ez328::{Account, Event as Stop, FLASH_BASE};

use super::RealOs;
use super::state::EXIT;
use crate::backend::{HOST_TRAP, RunMode, switches_stack};
use crate::rom::attendant::{DOZE, Progress};
use crate::rom::call_stack::{Call, CallStack};
use crate::rom::calls::reached;
use crate::rom::peek::{fatal_alert, trap_of};
use crate::{Event, Fault, FaultKind, Trap};

const SOFT_RESET: Trap = Trap(0xA08C);
/// Palm OS calls it only as it starts.
const MEMORY_INIT: Trap = Trap(0xA000);

/// `None` if the guest just goes on.
type Handled = Result<Option<Event>, FaultKind>;

impl RealOs {
    pub(super) fn run(&mut self, deadline: Clocks, mode: &mut RunMode) -> Result<Event, Fault> {
        let hidden = self.hidden.breakdown.total();
        let (deadline, action_limit) = (deadline + hidden, self.action_limit.map(|at| at + hidden));
        let end = action_limit.map_or(deadline, |limit| limit.min(deadline));
        loop {
            let is_done = self.handheld.attendant.is_done();
            if action_limit.is_some_and(|limit| is_done || self.handheld.machine.now() >= limit) {
                (self.action_limit, self.handheld.attendant.progress) = (None, Progress::Waiting);
                return Ok(Event::ActionEnded { is_done });
            }
            let opcode = self.handheld.machine.cpu().registers.prefetch()[0];
            let stop = self.execute(end, mode);
            let cpu = self.handheld.machine.cpu();
            let pc = match (stop, self.call_stack.call()) {
                (_, Some(call)) if self.account != Account::Program => call.caller,
                (Stop::Exception(_) | Stop::StackLimit, _) => cpu.instruction_address(),
                _ => cpu.registers.pc(),
            };
            let answer = match stop {
                Stop::Deadline if action_limit == Some(end) => Ok(None),
                Stop::Deadline => Ok(Some(Event::Deadline)),
                Stop::Stepped => self.follow_step(opcode, mode),
                Stop::Exception(exception) => self.handle_exception(exception, pc, mode),
                Stop::Interrupt(level) => self.enter_interrupt(level, mode),
                Stop::StackLimit => self.check_stack(pc, opcode, mode),
                Stop::WatchdogReset => Err(FaultKind::Reset("the watchdog")),
                _ => Err(FaultKind::Asleep),
            };
            if let Some(event) = answer.map_err(|kind| Fault { pc, kind })? {
                return Ok(event);
            }
        }
    }

    fn execute(&mut self, deadline: Clocks, mode: &mut RunMode) -> Stop {
        let machine = &mut self.handheld.machine;
        match (mode, self.call_stack.needs_steps()) {
            (RunMode::Free, false) => machine.run(deadline),
            (RunMode::Observed(observer), false) => machine.run_observed(deadline, *observer),
            (RunMode::Observed(observer), true)
                if self.view.is_shown || observer.follows_data() =>
            {
                machine.step_observed(deadline, *observer)
            }
            _ => machine.step(deadline),
        }
    }

    fn follow_step(&mut self, opcode: u16, mode: &mut RunMode) -> Handled {
        let was_interrupt = self.account == Account::Interrupts;
        let registers = &self.handheld.machine.cpu().registers;
        self.handheld.attendant.reach(registers.pc());
        let ended = match &self.application {
            Some(running) if running.successor.is_some() => self.follow_switch(opcode),
            Some(running) => self.call_stack.stepped(opcode, registers, &running.territory),
            None => None,
        };
        if !was_interrupt {
            self.view.follow_dispatch(opcode, self.handheld.machine.cpu().registers.sp());
        }
        self.change_account(ended, mode);
        if let Some(call) = ended {
            self.heap.follow(call.trap, &self.handheld.machine);
            if call.trap == Trap::TIM_GET_TICKS {
                self.shows_departure = true;
                return Ok(Some(Event::Ticks(self.handheld.machine.cpu().registers.d(0))));
            }
        }
        if self.application.as_ref().is_some_and(|running| running.is_new) {
            return self.complete_switch().map(Some);
        }
        let made_a_step = self.view.is_shown && (ended.is_some() || !was_interrupt);
        Ok((made_a_step && matches!(mode, RunMode::Step)).then_some(Event::Stepped))
    }

    /// The stack pointer is below the stack. That is no overflow if the guest has put it there.
    fn check_stack(&mut self, pc: Address, opcode: u16, mode: &mut RunMode) -> Handled {
        let cpu = self.handheld.machine.cpu_mut();
        if switches_stack(cpu.peek(pc).unwrap_or(0)) {
            cpu.watch_stack(Address(0));
            self.watches_stack = false;
            return self.follow_step(opcode, mode);
        }
        let stack = self.application.as_ref().map(|running| &running.territory.stack);
        let stack_bytes = stack.map_or(0, |stack| stack.end.0.wrapping_sub(stack.start.0));
        Err(FaultKind::StackOverflow { stack_bytes })
    }

    fn enter_interrupt(&mut self, level: u8, mode: &mut RunMode) -> Handled {
        let cpu = self.handheld.machine.cpu();
        self.call_stack.enter_interrupt(cpu.registers.pc(), cpu.registers.sp());
        self.change_account(None, mode);
        self.handheld.machine.take(Exception::Interrupt(level))?;
        Ok(None)
    }

    fn handle_exception(
        &mut self,
        exception: Exception,
        pc: Address,
        mode: &mut RunMode,
    ) -> Handled {
        let machine = &self.handheld.machine;
        if let Some(text) = fatal_alert(machine, exception) {
            return Err(FaultKind::Fatal(text));
        }
        // Palm OS's own vectors are empty, or point into flash.
        let handler = self.handheld.read(Address(4 * u32::from(exception.vector())));
        let guest_handles = (1..FLASH_BASE.0).contains(&u32::from_be_bytes(handler));
        match (trap_of(machine, exception), self.account) {
            (Some(SOFT_RESET), _) => return Err(FaultKind::Reset("SysReset")),
            (Some(MEMORY_INIT), _) => return Err(FaultKind::Reset("a jump to the ROM's start")),
            (Some(trap), _) => self.enter_call(trap, mode)?,
            (None, _) if reached(machine, exception, EXIT) => {
                self.hidden.instructions += u64::from(self.account == Account::Program);
                self.call_stack = CallStack::default();
                let d0 = machine.cpu().registers.d(0);
                return Ok(Some(self.begin_switch(mode).unwrap_or(Event::Exited(d0))));
            }
            (None, _) if guest_handles => {}
            (None, Account::Program) if exception == Exception::Trap(HOST_TRAP) => {
                self.hidden.instructions += 1;
                self.handheld.machine.cpu_mut().jump(pc + 2);
                return Ok(Some(Event::HostCall));
            }
            (None, Account::Program) => return Err(FaultKind::explain(exception, machine)),
            (None, account) => {
                let kind = match FaultKind::explain(exception, machine) {
                    // Only the guest's own break can be passed over.
                    FaultKind::DebuggerBreak(_) => FaultKind::Exception(exception),
                    kind => kind,
                };
                return Err(match self.call_stack.call().filter(|_| account == Account::OsCalls) {
                    Some(call) => FaultKind::BadCall { trap: call.trap, reason: kind.to_string() },
                    None => kind,
                });
            }
        }
        self.handheld.machine.take(exception)?;
        Ok(None)
    }

    /// Sees a call by the guest or by Palm OS itself, before its `TRAP` is taken.
    fn enter_call(&mut self, trap: Trap, mode: &mut RunMode) -> Result<(), FaultKind> {
        let cpu = self.handheld.machine.cpu();
        let call = Call { trap, caller: cpu.instruction_address(), sp: cpu.registers.sp() };
        if self.account == Account::Program {
            self.call_stack.enter_call(call);
        }
        if self.view.is_shown {
            self.view.enter(call, self.is_inside_open_call());
            self.change_account(None, mode);
        }
        if let (DOZE, Some(running)) = (trap, &self.application) {
            self.call_stack.enter_idle_loop(call.sp, &running.territory);
            self.change_account(None, mode);
        }
        if let Some(errand) = self.handheld.attendant.see(trap, &self.handheld.machine)? {
            // The input comes from outside, and is no doing of the call that it interrupts.
            self.handheld.machine.set_account(Account::Interrupts);
            let outcome = self.handheld.run_errand(errand);
            self.handheld.machine.set_account(self.account);
            outcome?;
        }
        Ok(())
    }
}
