//! A guest under the real Palm OS, behind the same interface as under the HLE.

use emu_core::{Address, Clocks, Exception};
use mc68ez328::{Account, Breakdown, Event as Stop, FLASH_BASE, Machine};

use super::call_stack::{Call, CallStack};
use super::calls::Argument::Out;
use super::calls::{ILLEGAL, STUB, reached};
use super::handheld::{fatal_alert, stacked, trap_of};
use super::heap_use::HeapUse;
use super::install::StoredDatabase;
use super::{Handheld, Rom};
use crate::BootError;
use crate::backend::{Backend, HOST_TRAP, RunMode};
use crate::{Database, Event, Fault, FaultKind, FourCc, LoadedResource, Peaks};
use crate::{Resource, Settings, SetupError, Trap};

/// The application returns here, behind the room that calls use.
const EXIT: Address = Address(STUB.0 + 8);
const SOFT_RESET: Trap = Trap(0xA08C);

/// The machine's totals at one moment.
#[derive(Clone, Copy, Debug, Default)]
struct Snapshot {
    breakdown: Breakdown,
    instructions: u64,
}

#[derive(Clone, Debug)]
struct Application {
    /// Where it would have returned to.
    launcher: Address,
    stack_bottom: Address,
    stack_bytes: u32,
    stack_mark: Address,
    lowest_sp: Address,
    /// How it ended.
    outcome: Option<Result<u32, Fault>>,
}

#[derive(Clone)]
pub(crate) struct RealOs {
    handheld: Handheld,
    settings: Settings,
    installed: Vec<(Database, StoredDatabase)>,
    application: Option<Application>,
    call_stack: CallStack,
    account: Account,
    heap: HeapUse,
    /// What the boot and the host's own calls took, which is no part of the guest's time.
    hidden: Snapshot,
    /// The totals when the guest was last left.
    departure: Snapshot,
    /// `TimGetTicks` has to run before its value is known, but is reported as of its `TRAP`.
    shows_departure: bool,
}

impl RealOs {
    pub(crate) fn new(settings: Settings, rom: &Rom) -> Result<Self, SetupError> {
        let mut handheld = rom.booted(settings.machine.device)?;
        let machine = &mut handheld.machine;
        machine.reconfigure(settings.machine)?;
        machine.start_tick();
        machine.cpu_mut().set_engine(settings.engine);
        machine.cpu_mut().set_timing(settings.alu_timing);
        let mut os = Self {
            handheld,
            settings,
            installed: Vec::new(),
            application: None,
            call_stack: CallStack::default(),
            account: Account::Program,
            heap: HeapUse::default(),
            hidden: Snapshot::default(),
            departure: Snapshot::default(),
            shows_departure: false,
        };
        os.hidden = os.snapshot();
        Ok(os)
    }

    /// The guest's totals.
    fn snapshot(&self) -> Snapshot {
        let machine = &self.handheld.machine;
        Snapshot {
            breakdown: machine.breakdown() - self.hidden.breakdown,
            instructions: machine.instructions() - self.hidden.instructions,
        }
    }

    fn shown(&self) -> Snapshot {
        if self.shows_departure { self.departure } else { self.snapshot() }
    }

    /// Does `work` at no cost to the guest.
    fn uncounted<T>(&mut self, work: impl FnOnce(&mut Handheld) -> T) -> T {
        let before = self.snapshot();
        self.stop_watching_stack();
        let result = work(&mut self.handheld);
        self.watch_stack();
        let after = self.snapshot();
        self.hidden.breakdown = self.hidden.breakdown + (after.breakdown - before.breakdown);
        self.hidden.instructions += after.instructions - before.instructions;
        result
    }

    /// Lets an application that has returned hand back to the launcher.
    fn return_to_launcher(&mut self) -> Result<(), BootError> {
        match &self.application {
            Some(Application { outcome: Some(Ok(_)), launcher, .. }) => {
                self.handheld.machine.cpu_mut().jump(*launcher);
                self.application = None;
                Ok(())
            }
            Some(_) => Err(BootError::Busy),
            None => Ok(()),
        }
    }

    fn watch_stack(&mut self) {
        if let (Some(application), Account::Program) = (&self.application, self.account) {
            self.handheld.machine.cpu_mut().watch_stack(application.stack_bottom);
        }
    }

    /// Palm OS has stacks of its own, and its use of the guest's is not the guest's doing.
    fn stop_watching_stack(&mut self) {
        let lowest_sp = self.lowest_sp();
        if let Some(application) = &mut self.application {
            application.lowest_sp = lowest_sp;
        }
        self.handheld.machine.cpu_mut().watch_stack(Address(0));
    }

    fn lowest_sp(&self) -> Address {
        let earlier = self.application.as_ref().map_or(Address(0), |running| running.lowest_sp);
        match self.account {
            Account::Program => earlier.min(self.handheld.machine.cpu().lowest_sp()),
            _ => earlier,
        }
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

    fn run(&mut self, deadline: Clocks, mode: &mut RunMode) -> Result<Event, Fault> {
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
}

impl Backend for RealOs {
    fn duplicate(&self) -> Box<dyn Backend> {
        Box::new(self.clone())
    }

    fn machine(&self) -> &Machine {
        &self.handheld.machine
    }

    fn machine_mut(&mut self) -> &mut Machine {
        &mut self.handheld.machine
    }

    fn install(&mut self, database: &Database) -> Result<(), SetupError> {
        self.return_to_launcher()?;
        let stored = self.uncounted(|handheld| handheld.store(database))?;
        self.installed.retain(|(other, _)| other.name != database.name);
        self.installed.push((database.clone(), stored));
        Ok(())
    }

    fn launch(&mut self, name: &str, parameters: Option<&[u8]>) -> Result<(), SetupError> {
        let found = self.installed.iter().find(|(database, _)| database.name == name);
        let (database, stored) = found.ok_or_else(|| SetupError::NotInstalled(name.to_owned()))?;
        let is_entry = |resource: &Resource| {
            (resource.kind, resource.id) == (FourCc::CODE, 1) && resource.data.len() >= 2
        };
        let code = database.resources().iter().position(is_entry);
        let Some(code) = code.and_then(|index| stored.handles[index]) else {
            let has = |kind| database.resource(kind, 0).is_some();
            return Err(SetupError::no_application(name, database.has_resources(), has));
        };
        let id = stored.id;

        self.return_to_launcher()?;
        let application = self.uncounted(|handheld| -> Result<_, SetupError> {
            handheld.switch_to(name, id, code, parameters)?;
            let (launcher, sp) =
                (stacked(&handheld.machine, 0), handheld.machine.cpu().registers.sp());
            handheld.write(sp, &EXIT.0.to_be_bytes())?;
            handheld.write(EXIT, &ILLEGAL.to_be_bytes())?;
            let stack = handheld.call("SysGetStackInfo", &[Out, Out])?.out;
            Ok(Application {
                launcher: Address(launcher),
                stack_bottom: Address(stack[0]),
                stack_bytes: stack[1].wrapping_sub(stack[0]).wrapping_add(1),
                stack_mark: sp,
                lowest_sp: sp,
                outcome: None,
            })
        })?;
        (self.application, self.heap) = (Some(application), HeapUse::default());
        self.watch_stack();
        self.restart_phase();
        Ok(())
    }

    fn restart_phase(&mut self) {
        let running = self.application.as_ref().is_some_and(|running| running.outcome.is_none());
        if !running || self.call_stack.needs_steps() {
            return self.handheld.machine.restart_phase();
        }
        let (settings, pc) = (self.settings, self.handheld.pc());
        if let Err(error) = self.uncounted(|handheld| handheld.restart_phase(&settings))
            && let Some(application) = &mut self.application
        {
            application.outcome =
                Some(Err(Fault { pc, kind: FaultKind::Fatal(error.to_string()) }));
        }
    }

    fn resume(&mut self, deadline: Clocks, mut mode: RunMode) -> Result<Event, Fault> {
        self.shows_departure = false;
        match self.application.as_ref().map(|running| &running.outcome) {
            Some(None) => {}
            Some(Some(outcome)) => return outcome.clone().map(Event::Exited),
            None => return Err(Fault { pc: Address(0), kind: FaultKind::NotLaunched }),
        }
        let result = self.run(deadline, &mut mode);
        if let Some(application) = &mut self.application {
            application.outcome = match &result {
                Ok(Event::Exited(d0)) => Some(Ok(*d0)),
                Ok(_) => None,
                Err(fault) => Some(Err(fault.clone())),
            };
        }
        result
    }

    fn now(&self) -> Clocks {
        self.breakdown().total()
    }

    fn breakdown(&self) -> Breakdown {
        self.shown().breakdown
    }

    fn instructions(&self) -> u64 {
        self.shown().instructions
    }

    fn resources(&self) -> Vec<LoadedResource> {
        let entries = self.installed.iter().flat_map(|(database, stored)| {
            database.resources().iter().zip(&stored.handles).map(move |entry| (database, entry))
        });
        let loaded = entries.filter_map(|(database, (resource, handle))| {
            Some(LoadedResource {
                database: database.name.clone(),
                kind: resource.kind,
                id: resource.id,
                address: self.handheld.address_of((*handle)?),
                size: resource.data.len() as u32,
            })
        });
        loaded.collect()
    }

    fn reset_peaks(&mut self) {
        self.heap.reset_peak();
        if let (Some(application), Account::Program) = (&mut self.application, self.account) {
            application.stack_mark = self.handheld.machine.cpu().registers.sp();
            application.lowest_sp = application.stack_mark;
        }
        self.watch_stack();
    }

    fn peaks(&self) -> Peaks {
        let mark = self.application.as_ref().map_or(0, |running| running.stack_mark.0);
        Peaks { stack_bytes: mark.saturating_sub(self.lowest_sp().0), heap_bytes: self.heap.peak() }
    }

    fn estimated_costs(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// Text goes to the screen.
    fn output(&self) -> String {
        String::new()
    }
}
