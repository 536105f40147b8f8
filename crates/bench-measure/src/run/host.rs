//! Runs the driver on one job, and answers what it reports.

use std::io::Write;

use bench_oracle::folder::Reply;
use emu_core::{Address, Clocks};
use mc68ez328::WaitStates;
use palmos_hle::{Event, FaultKind, FourCc, System};

use super::conduct::{Inquest, Referee, Snapshot};
use super::exchange::Attendant;
use super::monitor::{Milestone, Monitor};
use super::samples::Counters;
use super::stack::StackUse;
use super::transfer::{Outputs, Transfer};
use crate::driver::{DRIVER_IMAGE, DriverEvent, Installation, Script, driver_failure};
use crate::error::{CallStatus, Crash, CrashCause, Error, GuestFault, Result, RunError};
use crate::guest::{Call, Code, Phase, Section};
use crate::request::{CALL_CYCLES, Job};
use crate::symbols::{Module, Symbols};

const DRIVER: &str = "driver";

/// What one run of the driver showed.
#[derive(Debug)]
pub(super) struct Observations {
    pub(super) samples: Vec<Counters>,
    pub(super) outputs: Outputs,
    /// To each of the job's `folder_calls`.
    pub(super) replies: Vec<Reply>,
    pub(super) stack_bytes: u32,
    /// What the library allocated for itself.
    pub(super) heap_bytes: u32,
    pub(super) wait_states: WaitStates,
    pub(super) estimated_costs: Vec<&'static str>,
    pub(super) printed: String,
}

/// In the memory that the job names. `memory::guest::run` chooses that.
pub(super) fn run_once(
    job: &Job,
    monitor: &mut dyn Monitor,
    sink: Option<&mut dyn Write>,
) -> Result<Observations> {
    let mut attendant = Attendant::new(job, monitor);
    let seen = drive(job, &mut attendant, sink);
    let replies = attendant.into_replies()?;
    Ok(Observations { replies, ..seen? })
}

fn drive(
    job: &Job,
    monitor: &mut dyn Monitor,
    sink: Option<&mut dyn Write>,
) -> Result<Observations> {
    let installation = Installation::new(job)?;
    let Installation { application, libraries, script, .. } = &installation;
    let system = job.platform.launch(application, libraries, Some(&script.bytes))?;
    let mut host = Host {
        job,
        installation: &installation,
        monitor,
        transfer: Transfer::new(job, script, sink),
        launched: system.now(),
        allowance: (system.now(), CALL_CYCLES),
        system,
        reports_left: most_reports(job, script),
        library_globals: None,
        call: None,
        timer_is_due: false,
        timer: None,
        samples: Vec::new(),
        stack: StackUse::default(),
        referee: Referee::default(),
        host_calls: 0,
        entered_at: 0,
        heap_bytes: 0,
        estimated_costs: Vec::new(),
    };
    host.announce_symbols();
    host.run_to_exit()?;
    Ok(Observations {
        samples: host.samples,
        outputs: host.transfer.into_outputs()?,
        replies: Vec::new(),
        stack_bytes: host.stack.timed_bytes(),
        heap_bytes: host.heap_bytes,
        wait_states: host.system.machine().wait_states(),
        estimated_costs: host.estimated_costs,
        printed: host.system.output(),
    })
}

/// More than the driver makes: two for each call, three for each sample, and two to begin with.
fn most_reports(job: &Job, script: &Script) -> u64 {
    let pieces = job.message.length().div_ceil(script.piece_bytes.max(1).into()) + 1;
    let factors =
        [job.samples.into(), job.calls.into(), pieces, 2 * job.binding.calls.len() as u64 + 5];
    factors.into_iter().fold(1, u64::saturating_mul)
}

struct Host<'a, 'w> {
    job: &'a Job,
    installation: &'a Installation,
    monitor: &'a mut dyn Monitor,
    transfer: Transfer<'a, 'w>,
    system: System,
    launched: Clocks,
    /// When the driver last reported, and how long it may now stay silent.
    allowance: (Clocks, u64),
    /// Each report renews the allowance, so a guest that has damaged the script could go on for ever.
    reports_left: u64,
    /// For a relocated library, where its copy starts.
    library_globals: Option<Address>,
    /// The call in progress, and when it began.
    call: Option<(&'a Call, Clocks)>,
    timer_is_due: bool,
    /// The counters when the timer was started.
    timer: Option<Counters>,
    samples: Vec<Counters>,
    stack: StackUse,
    referee: Referee<'a>,
    /// How many have been served, now and when the latest call was entered.
    host_calls: u64,
    entered_at: u64,
    heap_bytes: u32,
    estimated_costs: Vec<&'static str>,
}

impl<'a> Host<'a, '_> {
    fn run_to_exit(&mut self) -> Result<()> {
        loop {
            let total = self.job.platform.max_cycles.map(|limit| (self.launched, limit));
            let (since, limit) = total.unwrap_or(self.allowance);
            let deadline = since + Clocks(limit);
            match self.monitor.advance(&mut self.system, deadline).ok_or(Error::Stopped)? {
                Ok(Event::HostCall) => {
                    self.serve_host_call()?;
                    self.host_calls += 1;
                }
                Ok(Event::Ticks(ticks)) if self.timer_is_due => self.read_timer(ticks),
                Ok(Event::Exited(0)) if self.samples.len() == self.job.samples as usize => {
                    return Ok(());
                }
                Ok(Event::Exited(result)) => return Err(driver_failure(result, self.job).into()),
                Ok(Event::Deadline) if self.system.now() >= deadline => {
                    return Err(
                        self.crash(self.system.registers().pc(), CrashCause::CycleLimit(limit))
                    );
                }
                Ok(_) => {}
                Err(fault) => return Err(self.crash(fault.pc, CrashCause::Fault(fault))),
            }
        }
    }

    fn serve_host_call(&mut self) -> Result<()> {
        self.reports_left =
            self.reports_left.checked_sub(1).ok_or_else(|| self.transfer.driver_corrupted())?;
        let registers = self.system.registers();
        let (value, report) = (registers.d(0), DriverEvent::decode(registers.d(1)));
        let cycles = match (report, self.call) {
            (Some(DriverEvent::Leave), Some((call, since))) => {
                self.leave(call, since, value as u16)?
            }
            (Some(DriverEvent::Enter), None) => self.enter(Address(value))?,
            (Some(report), None) if report != DriverEvent::Leave => self.on_event(report, value)?,
            _ => {
                let pc = registers.pc() - 2;
                return Err(self.crash(pc, CrashCause::ReservedTrap));
            }
        };
        self.allowance = (self.system.now(), cycles);
        Ok(())
    }

    /// These three return the cycles that may pass before the next report.
    fn on_event(&mut self, report: DriverEvent, value: u32) -> Result<u64> {
        match report {
            DriverEvent::Ready => {
                self.transfer.base = Address(value);
                self.system.reset_peaks();
                self.stack = StackUse::new(&self.system);
                let script = &self.installation.script;
                self.referee = Referee::new(self.job, script, Address(value), &mut self.system);
                self.announce_symbols();
            }
            DriverEvent::Sample if self.samples.len() < self.job.samples as usize => {
                if self.samples.is_empty() {
                    self.system.restart_phase();
                }
                self.transfer.start_sample(self.samples.len(), &mut self.system)?;
            }
            DriverEvent::Sample => return Err(self.transfer.driver_corrupted()),
            DriverEvent::Loaded => self.library_globals = Some(Address(value)),
            DriverEvent::Timer => self.timer_is_due = true,
            _ => {}
        }
        Ok(CALL_CYCLES)
    }

    fn enter(&mut self, step: Address) -> Result<u64> {
        let call = self.installation.script.call_at(step.0.wrapping_sub(self.transfer.base.0));
        let call = call.ok_or_else(|| self.transfer.driver_corrupted())?;
        let length = self.transfer.before(call, &mut self.system)?;
        self.entered_at = self.host_calls + 1;
        let alone = self.referee.prepare(self.job, &mut self.system);
        self.stack.enter(call, alone, &mut self.system);
        self.call = Some((call, self.system.now()));
        self.transfer.announce(self.monitor, &mut self.system);
        self.monitor.mark(Milestone::Entering(call), &mut self.system);
        self.referee.enter(call, length, &self.system);
        Ok(self.job.cycle_limit(length))
    }

    fn leave(&mut self, call: &Call, since: Clocks, status: u16) -> Result<u64> {
        self.call = None;
        self.monitor.mark(Milestone::Left, &mut self.system);
        if let Some(timer) = self.timer.as_mut().filter(|_| call.section == Section::Timed) {
            let phase = if call.phase == Phase::Setup { &mut timer.setup } else { &mut timer.bulk };
            *phase += (self.system.now() - since).0;
        }
        self.check_memory(call)?;
        self.check_conduct(call)?;
        self.referee.leave(&mut self.system);
        if status & call.status_mask != 0 {
            return Err(self.call_failed(call, status & call.status_mask));
        }
        self.transfer.after(call, &mut self.system)?;
        self.monitor.progress(self.transfer.progress());
        Ok(CALL_CYCLES)
    }

    fn check_memory(&mut self, call: &Call) -> Result<()> {
        self.heap_bytes = self.system.peaks().heap_bytes;
        let (used, stated) = (self.stack.leave(&self.system), self.job.binding.stack_bytes);
        if used > stated {
            let (guest, call) = (self.job.guest.name().to_owned(), call.name.clone());
            return Err(GuestFault::StackOverflow { guest, call, used, stated }.into());
        }
        Ok(())
    }

    fn check_conduct(&mut self, call: &Call) -> Result<()> {
        if !self.referee.suspects(self.stack.lowest(&self.system), &self.system) {
            return Ok(());
        }
        let crash = self.investigate(call, None).or_else(|| {
            let cause = self.referee.breach(&self.system, &call.name)?;
            let (pc, symbols) = (self.system.registers().pc(), self.symbols());
            let has_returned = symbols.module_at(pc)?.name == DRIVER;
            has_returned.then(|| symbols.crash(&self.system, self.job.guest.name(), pc, cause))
        });
        crash.map_or(Ok(()), |crash| Err(crash.into()))
    }

    /// Runs the job again as far as this call, to find the instruction that broke a rule.
    fn investigate(&mut self, call: &Call, fault: Option<&FaultKind>) -> Option<Crash> {
        let mut snapshot = Snapshot::new(&self.referee, self.entered_at..=self.host_calls);
        run_once(self.job, &mut snapshot, None).err()?;
        let symbols = self.symbols();
        let inquest = Inquest {
            guest: self.job.guest.name(),
            call: &call.name,
            start: snapshot.system?,
            end: self.system.now(),
            driver: symbols.modules.iter().rfind(|module| module.name == DRIVER)?.clone(),
            symbols,
        };
        self.referee.rule(&inquest, &self.system, fault)
    }

    fn read_timer(&mut self, ticks: u32) {
        self.timer_is_due = false;
        let now = Counters::of(&self.system, ticks);
        let mark = match self.timer.take() {
            Some(start) => {
                self.samples.push(now.since(&start));
                self.estimated_costs = self.system.estimated_costs();
                Milestone::TimerStopped
            }
            None => {
                self.timer = Some(now);
                Milestone::TimerStarted
            }
        };
        self.monitor.mark(mark, &mut self.system);
    }

    fn announce_symbols(&mut self) {
        let symbols = self.symbols();
        self.monitor.mark(Milestone::Loaded(&symbols), &mut self.system);
    }

    fn symbols(&self) -> Symbols {
        let resources = self.system.resources();
        let find = |database: &str, kind, id| {
            let mut all = resources.iter();
            let found = all.find(|resource| {
                (&*resource.database, resource.kind, resource.id) == (database, kind, id)
            });
            found.map(|resource| resource.address)
        };
        let Code { database, image, .. } = &self.job.binding.code;
        let driver = find(&self.installation.application.name, FourCc::CODE, 1);
        let library = match self.installation.bundle_offset {
            Some(offset) => driver.map(|start| start + offset),
            None => find(&database.name, FourCc::LIBRARY, 0),
        };
        let library = image.as_ref().and_then(|image| match image.copy_bytes() {
            Some(size) => {
                let copy = Module::of_code(&database.name, self.library_globals?, image);
                Some(Module { size, ..copy })
            }
            None => Some(Module::of_code(&database.name, library?, image)),
        });
        let modules = [library, driver.map(|start| Module::of_code(DRIVER, start, &DRIVER_IMAGE))];
        Symbols::new(&self.system, modules.into_iter().flatten().collect())
    }

    /// A crash may only be the late result of a broken rule, which is then reported instead.
    fn crash(&mut self, pc: Address, cause: CrashCause) -> Error {
        let symbols = self.symbols();
        let is_in_guest = symbols.module_at(pc).is_some_and(|module| module.name != DRIVER);
        let (is_plain, fault) = match &cause {
            CrashCause::Fault(fault) => {
                (matches!(fault.kind, FaultKind::StackOverflow { .. }), Some(&fault.kind))
            }
            _ => (is_in_guest, None),
        };
        let call = self.call.filter(|_| !is_plain);
        let earlier = call.and_then(|(call, _)| self.investigate(call, fault));
        earlier
            .unwrap_or_else(|| symbols.crash(&self.system, self.job.guest.name(), pc, cause))
            .into()
    }

    fn call_failed(&self, call: &Call, status: u16) -> Error {
        // Only a guest that was built with the SDK uses its codes.
        let status = match (&self.job.binding.code.image, status) {
            (Some(_), 1) => CallStatus::BadParameter,
            (Some(_), 2) => CallStatus::OutOfMemory,
            (Some(_), 3) => CallStatus::Failed,
            _ => CallStatus::Other(status),
        };
        let (guest, call) = (self.job.guest.name().to_owned(), call.name.clone());
        RunError::CallFailed { guest, call, status }.into()
    }
}
