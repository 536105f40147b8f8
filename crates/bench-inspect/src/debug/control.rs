//! Runs the guest until a breakpoint or a watchpoint. Neither touches its memory.

use std::collections::BTreeSet;
use std::ops::Range;

use emu_core::{Address, Clocks, Direction, Exception, LoggedCycle, Width};
use gdbstub::common::Signal;
use gdbstub::stub::SingleThreadStopReason as Stop;
use gdbstub::target::ext::breakpoints::WatchKind;
use palmos_hle::{Event, Fault, FaultKind, System};

use crate::error::Result;

/// How long the guest runs between looks at the connection.
const SLICE: Clocks = Clocks(1 << 20);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Watchpoint {
    pub(super) bytes: Range<u32>,
    pub(super) kind: WatchKind,
}

impl Watchpoint {
    fn is_hit_by(&self, logged: &LoggedCycle) -> bool {
        let first = logged.cycle.address.0;
        let last = first + u32::from(logged.cycle.width == Width::Word && first < u32::MAX);
        let ignored = match logged.direction {
            Direction::Read => WatchKind::Write,
            Direction::Write => WatchKind::Read,
        };
        self.kind != ignored && (self.bytes.contains(&first) || self.bytes.contains(&last))
    }

    /// An emulated OS call makes no bus cycles, so its writes show only in the contents.
    fn contents<'a>(&self, system: &'a System) -> Option<&'a [u8]> {
        let bytes = system.read(Address(self.bytes.start), self.bytes.len());
        bytes.ok().filter(|_| self.kind != WatchKind::Read)
    }
}

#[derive(Debug, Default)]
pub(super) struct Control {
    pub(super) is_stepping: bool,
    pub(super) breakpoints: BTreeSet<u32>,
    /// They differ from the others only in what GDB is told.
    pub(super) hardware_breakpoints: BTreeSet<u32>,
    pub(super) watchpoints: Vec<Watchpoint>,
}

/// An event for the host, and any reason to stop after it.
type Pause = (Event, Option<Stop<u32>>);

impl Control {
    /// Runs for one slice at most.
    pub(super) fn run(&self, system: &mut System, deadline: Clocks) -> Result<Pause, Fault> {
        let end = deadline.min(system.now() + SLICE);
        let has_breakpoints = self.breakpoints.len() + self.hardware_breakpoints.len() > 0;
        if !self.is_stepping && !has_breakpoints && self.watchpoints.is_empty() {
            system.machine_mut().cpu_mut().backplane.log_cycles(false);
            return Ok((system.run(end)?, None));
        }
        loop {
            match self.step(system, end)? {
                (Event::Stepped, None) => {}
                pause => return Ok(pause),
            }
        }
    }

    fn step(&self, system: &mut System, deadline: Clocks) -> Result<Pause, Fault> {
        system.machine_mut().cpu_mut().backplane.log_cycles(!self.watchpoints.is_empty());
        let contents = self
            .watchpoints
            .iter()
            .map(|watchpoint| watchpoint.contents(system).map(<[u8]>::to_vec));
        let before: Vec<_> = contents.collect();
        let event = system.step(deadline)?;

        let log = system.machine().cpu().backplane.logged_cycles();
        let hit = self.watchpoints.iter().zip(&before).find(|(watchpoint, before)| {
            log.iter().any(|cycle| watchpoint.is_hit_by(cycle))
                || watchpoint.contents(system) != before.as_deref()
        });
        let pc = system.registers().pc().0;
        let stop = match (event, hit) {
            (Event::Exited(_), _) => None,
            (_, Some((watchpoint, _))) => {
                Some(Stop::Watch { tid: (), kind: watchpoint.kind, addr: watchpoint.bytes.start })
            }
            (Event::Deadline | Event::ActionEnded { .. }, _) => None,
            _ if self.is_stepping => Some(Stop::DoneStep),
            _ if self.hardware_breakpoints.contains(&pc) => Some(Stop::HwBreak(())),
            _ => self.breakpoints.contains(&pc).then_some(Stop::SwBreak(())),
        };
        Ok((event, stop))
    }
}

/// What a Unix on a 68000 would have sent.
pub(super) fn signal_for(fault: &Fault) -> Signal {
    match &fault.kind {
        FaultKind::Exception(Exception::AddressError(_)) => Signal::SIGBUS,
        FaultKind::Exception(Exception::BusError(_))
        | FaultKind::StorageWrite(_)
        | FaultKind::StackOverflow { .. } => Signal::SIGSEGV,
        FaultKind::Exception(Exception::ZeroDivide | Exception::Chk | Exception::TrapV) => {
            Signal::SIGFPE
        }
        FaultKind::Exception(_) | FaultKind::NewerInstruction { .. } => Signal::SIGILL,
        FaultKind::UnknownTrap(_) | FaultKind::BadCall { .. } => Signal::SIGSYS,
        _ => Signal::SIGABRT,
    }
}
