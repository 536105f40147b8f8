//! A run under the control of GDB, through its remote protocol.

mod arch;
mod control;
mod link;
mod target;

use std::net::TcpStream;

use emu_core::Clocks;
use gdbstub::common::Signal;
use gdbstub::stub::SingleThreadStopReason as Stop;
use palmos_hle::{Event, Fault, System};

use crate::measure::{Mark, Monitor};
use crate::subject::{Ending, Subject};
use crate::symbols::Symbols;
use crate::{Error, Result};
use control::signal_for;
use link::{Link, Reply};
use target::Debuggee;

/// How a run under the debugger has ended.
#[derive(Debug)]
pub(crate) struct Debugged {
    pub(crate) ending: Ending,
    /// Whether GDB wrote to a register or to memory.
    pub(crate) was_changed: bool,
}

/// Runs `subject` until its code is in place, and then as the GDB that `connect` brings tells it.
/// `tell` gets the words for a fault while GDB can still look at it.
pub(crate) fn debug(
    subject: &Subject,
    connect: impl FnOnce(&Symbols) -> Result<TcpStream>,
    tell: impl Fn(&str),
) -> Result<Debugged> {
    let mut debugger = Debugger {
        connect: Some(connect),
        tell,
        // A library is not in its place until the driver has opened it.
        loads_to_come: if matches!(subject, Subject::Benchmark(_)) { 2 } else { 1 },
        session: None,
        was_changed: false,
        error: None,
    };
    let ending = subject.run(&mut debugger);
    if let Some(Session { link, mut debuggee, .. }) = debugger.session {
        link.close(&mut debuggee, Stop::Exited(ending.is_err().into()));
    }
    let ending = debugger.error.map_or(ending, Err)?;
    Ok(Debugged { ending, was_changed: debugger.was_changed })
}

struct Session {
    link: Link,
    debuggee: Debuggee,
    /// Why the guest must stop, once the host has answered the event that came with it.
    stop: Option<Stop<u32>>,
}

struct Debugger<C, T> {
    connect: Option<C>,
    tell: T,
    loads_to_come: u8,
    /// `None` before GDB has come, and after it has left.
    session: Option<Session>,
    was_changed: bool,
    error: Option<Error>,
}

impl<C: FnOnce(&Symbols) -> Result<TcpStream>, T: Fn(&str)> Debugger<C, T> {
    fn attach(&mut self, symbols: &Symbols, system: &System) -> Result<()> {
        if let Some(connect) = self.connect.take() {
            let mut debuggee = Debuggee::new(symbols.clone(), system.clone());
            let link = Link::open(connect(symbols)?, &mut debuggee)?;
            self.session = Some(Session { link, debuggee, stop: None });
        }
        Ok(())
    }

    /// Lets GDB have its say. Afterwards the guest is to run, with or without a session.
    fn converse(&mut self, system: &mut System) -> Result<()> {
        let Some(Session { link, mut debuggee, stop }) = self.session.take() else { return Ok(()) };
        let reply = debuggee.with_system(system, |debuggee| link.converse(debuggee, stop));
        self.was_changed |= debuggee.was_changed;
        match reply? {
            Reply::Run(link) => self.session = Some(Session { link, debuggee, stop: None }),
            Reply::Detach => system.machine_mut().cpu_mut().backplane.log_cycles(false),
            Reply::Kill => return Err(Error::Stopped),
        }
        Ok(())
    }

    fn next_event(
        &mut self,
        system: &mut System,
        deadline: Clocks,
    ) -> Result<Result<Event, Fault>> {
        self.converse(system)?;
        let Some(session) = &mut self.session else { return Ok(system.run(deadline)) };
        let fault = match session.debuggee.control.run(system, deadline) {
            Ok((Event::Deadline, _)) if system.now() >= deadline => {
                session.stop = Some(Stop::Signal(Signal::SIGXCPU));
                return self.converse(system).map(|()| Ok(Event::Deadline));
            }
            Ok((event, stop)) => {
                session.stop = stop;
                return Ok(Ok(event));
            }
            Err(fault) => fault,
        };
        (self.tell)(&format!("stopped by a fault: {fault}"));
        system.machine_mut().cpu_mut().jump(fault.pc);
        session.stop = Some(Stop::Signal(signal_for(&fault)));
        match self.converse(system) {
            Ok(()) | Err(Error::Stopped) => Ok(Err(fault)),
            Err(error) => Err(error),
        }
    }
}

impl<C: FnOnce(&Symbols) -> Result<TcpStream>, T: Fn(&str)> Monitor for Debugger<C, T> {
    fn advance(&mut self, system: &mut System, deadline: Clocks) -> Option<Result<Event, Fault>> {
        if self.error.is_some() {
            return None;
        }
        self.next_event(system, deadline).map_err(|error| self.error = Some(error)).ok()
    }

    fn mark(&mut self, mark: Mark, system: &mut System) {
        match (mark, &mut self.session) {
            (Mark::Loaded(_), _) if self.loads_to_come > 1 => self.loads_to_come -= 1,
            (Mark::Loaded(symbols), _) => self.error = self.attach(symbols, system).err(),
            (Mark::TimerStarted, Some(it)) => it.debuggee.timer = Some((system.now(), None)),
            (Mark::TimerStopped, Some(it)) => {
                it.debuggee.timer = it.debuggee.timer.map(|(start, _)| (start, Some(system.now())));
            }
            _ => {}
        }
    }
}
