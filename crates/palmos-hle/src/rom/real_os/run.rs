//! The loop that runs the guest, and follows it into and out of Palm OS.

use emu_core::{Address, Clocks, Exception};
use mc68ez328::{Account, Event as Stop, FLASH_BASE};

use super::RealOs;
use super::state::EXIT;
use crate::backend::{HOST_TRAP, RunMode};
use crate::rom::call_stack::Call;
use crate::rom::calls::reached;
use crate::rom::handheld::{fatal_alert, trap_of};
use crate::{Event, Fault, FaultKind, Trap};

const SOFT_RESET: Trap = Trap(0xA08C);

impl RealOs {
    pub(super) fn run(&mut self, deadline: Clocks, mode: &mut RunMode) -> Result<Event, Fault> {
        let deadline = deadline + self.hidden.breakdown.total();
        loop {
            let opcode = self.handheld.machine.cpu().registers.prefetch()[0];
            let stop = self.execute(deadline, mode);
            let cpu = self.handheld.machine.cpu();
            let pc = match (stop, self.call_stack.call()) {
                (_, Some(call)) if self.account != Account::Program => call.caller,
                (Stop::Exception(_) | Stop::StackLimit, _) => cpu.instruction_address(),
                _ => cpu.registers.pc(),
            };
            let answer = match stop {
                Stop::Deadline => Ok(Some(Event::Deadline)),
                Stop::Stepped => Ok(self.follow_step(opcode, mode)),
                Stop::Exception(exception) => self.handle_exception(exception, pc, mode),
                Stop::Interrupt(level) => self.enter_interrupt(level, mode),
                Stop::StackLimit => {
                    let application = self.application.as_ref();
                    let stack_bytes = application.map_or(0, |running| running.stack_bytes);
                    Err(FaultKind::StackOverflow { stack_bytes })
                }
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
            (RunMode::Observed(observer), true) if observer.follows_data() => {
                machine.step_observed(deadline, *observer)
            }
            (RunMode::Observed(observer), true) if self.account == Account::Program => {
                let now = machine.now();
                match machine.run_observed(deadline.min(now + Clocks(1)), *observer) {
                    Stop::Deadline if now < deadline => Stop::Stepped,
                    stop => stop,
                }
            }
            _ => machine.step(deadline),
        }
    }

    fn follow_step(&mut self, opcode: u16, mode: &mut RunMode) -> Option<Event> {
        let was_interrupt = self.account == Account::Interrupts;
        let ended = self.call_stack.stepped(opcode, &self.handheld.machine.cpu().registers);
        self.change_account(ended.or(self.call_stack.call()), mode);
        if let Some(call) = ended {
            self.heap.follow(call.trap, &self.handheld.machine);
            if call.trap == Trap::TIM_GET_TICKS {
                self.shows_departure = true;
                return Some(Event::Ticks(self.handheld.machine.cpu().registers.d(0)));
            }
        }
        let made_a_step = self.account == Account::Program && (ended.is_some() || !was_interrupt);
        (made_a_step && matches!(mode, RunMode::Step)).then_some(Event::Stepped)
    }

    fn enter_interrupt(
        &mut self,
        level: u8,
        mode: &mut RunMode,
    ) -> Result<Option<Event>, FaultKind> {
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
    ) -> Result<Option<Event>, FaultKind> {
        let machine = &self.handheld.machine;
        if let Some(text) = fatal_alert(machine, exception) {
            return Err(FaultKind::Fatal(text));
        }
        // Palm OS's own vectors are empty, or point into flash.
        let handler = self.handheld.read(Address(4 * u32::from(exception.vector())));
        let guest_handles = (1..FLASH_BASE.0).contains(&u32::from_be_bytes(handler));
        match (trap_of(machine, exception), self.account) {
            (Some(SOFT_RESET), _) => return Err(FaultKind::Reset("SysReset")),
            (Some(trap), Account::Program) => {
                self.call_stack.enter_call(Call { trap, caller: pc });
                self.change_account(None, mode);
            }
            (Some(_), _) => {}
            (None, Account::Program) if reached(machine, exception, EXIT) => {
                self.hidden.instructions += 1;
                return Ok(Some(Event::Exited(machine.cpu().registers.d(0))));
            }
            (None, _) if guest_handles => {}
            (None, Account::Program) if exception == Exception::Trap(HOST_TRAP) => {
                self.hidden.instructions += 1;
                self.handheld.machine.cpu_mut().jump(pc + 2);
                return Ok(Some(Event::HostCall));
            }
            (None, account) => {
                let kind = FaultKind::explain(exception, machine);
                return Err(match self.call_stack.call().filter(|_| account == Account::OsCalls) {
                    Some(call) => FaultKind::BadCall { trap: call.trap, reason: kind.to_string() },
                    None => kind,
                });
            }
        }
        self.handheld.machine.take(exception)?;
        Ok(None)
    }

    /// Books what follows to whoever the call stack says is running.
    fn change_account(&mut self, call: Option<Call>, mode: &mut RunMode) {
        let account = self.call_stack.account();
        if account == self.account {
            return;
        }
        if self.account == Account::Program {
            self.stop_watching_stack();
            self.departure = self.snapshot();
        }
        self.handheld.machine.set_account(account);
        self.account = account;
        self.watch_stack();
        if let (Account::Program, RunMode::Observed(observer)) = (account, mode) {
            let away = self.snapshot().breakdown - self.departure.breakdown;
            if let Some(call) = call.filter(|_| away.os_calls > Clocks(0)) {
                observer.os_call(call.caller, call.trap, away.os_calls);
            }
            if away.interrupts > Clocks(0) {
                observer.interrupt(away.interrupts);
            }
        }
    }
}
