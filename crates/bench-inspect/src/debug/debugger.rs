//! Runs a workload as GDB tells it.

use std::net::TcpStream;

use bench_measure::run::{Milestone, Monitor, RunResult, Workload};
use bench_measure::symbols::Symbols;
use emu_core::Clocks;
use gdbstub::common::Signal;
use gdbstub::stub::SingleThreadStopReason as Stop;
use palmos_hle::{Event, Fault, FaultKind, System};

use super::control::signal_for;
use super::link::{GdbLink, Reply};
use super::target::Debuggee;
use crate::error::{Error, Result};

/// How a run under the debugger has ended.
#[derive(Debug)]
pub struct Debugged {
    pub result: RunResult,
    /// Whether GDB wrote to a register or to memory.
    pub was_changed: bool,
}

/// Waits for GDB, once the code is in place.
pub(crate) type Connect<'a> = Box<dyn FnOnce(&Symbols) -> Result<TcpStream> + 'a>;

/// Runs `workload` until its code is in place, and then as the GDB that `connect` brings tells it.
/// `tell` gets the words for a fault while GDB can still look at it.
pub fn debug(workload: &Workload, connect: Connect, tell: fn(&str)) -> Result<Debugged> {
    let mut debugger = Debugger {
        connect: Some(connect),
        tell,
        // A library is not in its place until the driver has opened it.
        loads_to_come: if matches!(workload, Workload::Benchmark(_)) { 2 } else { 1 },
        session: None,
        was_changed: false,
        error: None,
    };
    let result = workload.run(&mut debugger);
    if let Some(Session { link, mut debuggee, .. }) = debugger.session {
        link.close(&mut debuggee, Stop::Exited(result.is_err().into()));
    }
    let result = debugger.error.map_or(result.map_err(Error::from), Err)?;
    Ok(Debugged { result, was_changed: debugger.was_changed })
}

struct Session {
    link: GdbLink,
    debuggee: Debuggee,
    /// Why the guest must stop, once the host has answered the event that came with it.
    stop: Option<Stop<u32>>,
}

struct Debugger<'a> {
    connect: Option<Connect<'a>>,
    tell: fn(&str),
    loads_to_come: u8,
    /// `None` before GDB has come, and after it has left.
    session: Option<Session>,
    was_changed: bool,
    error: Option<Error>,
}

impl Debugger<'_> {
    fn attach(&mut self, symbols: &Symbols, system: &System) -> Result<()> {
        if let Some(connect) = self.connect.take() {
            let mut debuggee = Debuggee::new(symbols.clone(), system.clone());
            let link = GdbLink::open(connect(symbols)?, &mut debuggee)?;
            self.session = Some(Session { link, debuggee, stop: None });
        }
        Ok(())
    }

    /// Lets GDB have its say. Afterwards the guest is to run, with or without a session.
    fn serve(&mut self, system: &mut System) -> Result<()> {
        let Some(Session { link, mut debuggee, stop }) = self.session.take() else { return Ok(()) };
        let reply = debuggee.with_system(system, |debuggee| link.serve(debuggee, stop));
        self.was_changed |= debuggee.was_changed;
        match reply? {
            Reply::Run(link) => self.session = Some(Session { link: *link, debuggee, stop: None }),
            Reply::Detach => system.machine_mut().cpu_mut().backplane.log_cycles(false),
            Reply::Kill => return Err(Error::STOPPED),
        }
        Ok(())
    }

    fn next_event(
        &mut self,
        system: &mut System,
        deadline: Clocks,
    ) -> Result<Result<Event, Fault>> {
        self.serve(system)?;
        let Some(session) = &mut self.session else { return Ok(run_past_breaks(system, deadline)) };
        let fault = match session.debuggee.control.run(system, deadline) {
            Ok((Event::Deadline, _)) if system.now() >= deadline => {
                session.stop = Some(Stop::Signal(Signal::SIGXCPU));
                return self.serve(system).map(|()| Ok(Event::Deadline));
            }
            Ok((event, stop)) => {
                session.stop = stop;
                return Ok(Ok(event));
            }
            Err(Fault { pc, kind: FaultKind::DebuggerBreak(number), .. }) => {
                (self.tell)(&format!("stopped by a debugger break (TRAP #{number}) at {pc}"));
                system.machine_mut().cpu_mut().jump(pc + 2);
                session.stop = Some(Stop::Signal(Signal::SIGTRAP));
                return Ok(Ok(Event::Stepped));
            }
            Err(fault) => fault,
        };
        (self.tell)(&format!("stopped by a fault: {fault}"));
        system.machine_mut().cpu_mut().jump(fault.pc);
        session.stop = Some(Stop::Signal(signal_for(&fault)));
        match self.serve(system) {
            Err(error) if !error.is_stopped() => Err(error),
            _ => Ok(Err(fault)),
        }
    }
}

/// Once GDB has detached, the run is to finish.
fn run_past_breaks(system: &mut System, deadline: Clocks) -> Result<Event, Fault> {
    match system.run(deadline) {
        Err(Fault { pc, kind: FaultKind::DebuggerBreak(_), .. }) => {
            system.machine_mut().cpu_mut().jump(pc + 2);
            Ok(Event::Stepped)
        }
        outcome => outcome,
    }
}

impl Monitor for Debugger<'_> {
    fn advance(&mut self, system: &mut System, deadline: Clocks) -> Option<Result<Event, Fault>> {
        if self.error.is_some() {
            return None;
        }
        self.next_event(system, deadline).map_err(|error| self.error = Some(error)).ok()
    }

    fn mark(&mut self, mark: Milestone, system: &mut System) {
        match (mark, &mut self.session) {
            (Milestone::Loaded(_), _) if self.loads_to_come > 1 => self.loads_to_come -= 1,
            (Milestone::Loaded(symbols), Some(session)) => {
                session.debuggee.symbols = symbols.clone()
            }
            (Milestone::Loaded(symbols), _) => self.error = self.attach(symbols, system).err(),
            (Milestone::TimerStarted, Some(session)) => {
                session.debuggee.timer = Some((system.now(), None))
            }
            (Milestone::TimerStopped, Some(session)) => {
                session.debuggee.timer =
                    session.debuggee.timer.map(|(start, _)| (start, Some(system.now())));
            }
            _ => {}
        }
    }
}
