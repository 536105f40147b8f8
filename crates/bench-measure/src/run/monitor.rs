//! The seam for whoever wants to watch a run: a progress bar, a profiler, a debugger.

use bench_batch::ProgressShare;
use emu_core::{Address, Clocks};
use palmos_hle::{Event, Fault, System};

use crate::error::Result;
use crate::guest::{Call, Slot};
use crate::symbols::Symbols;

/// A point in a run. A program has the first three only, around all of its work.
#[derive(Clone, Copy, Debug)]
pub enum Milestone<'a> {
    /// The code is in place. It comes before any instruction, and again once the library is open
    /// or another application has been launched.
    Loaded(&'a Symbols),
    /// Exactly the time from here to the next mark of the timer is a sample's `cycles`.
    TimerStarted,
    TimerStopped,
    /// The host has filled this many bytes of one of the driver's buffers.
    Supplied(Slot, Address, u32),
    /// The driver has pushed this call's arguments.
    Entering(&'a Call),
    Left,
}

/// Watches the measured run, but not the runs on test vectors. It must not change any count.
pub trait Monitor {
    /// Runs the system to its next event, in any way. `None` gives up the run.
    fn advance(&mut self, system: &mut System, deadline: Clocks) -> Option<Result<Event, Fault>> {
        Some(system.run(deadline))
    }

    fn mark(&mut self, _mark: Milestone, _system: &mut System) {}

    /// The share of the work that is done, from 0 to 1.
    fn progress(&mut self, _done: f64) {}

    /// Whether a run that is short of memory may begin again under its eyes. If not, the memory is
    /// chosen beforehand, by a run that it does not see.
    fn allows_restart(&self) -> bool {
        false
    }
}

/// For a run that nobody watches.
#[derive(Debug)]
pub struct NoMonitor;

impl Monitor for NoMonitor {
    fn allows_restart(&self) -> bool {
        true
    }
}

impl Monitor for ProgressShare<'_> {
    fn progress(&mut self, done: f64) {
        self.advance_to(done);
    }

    fn allows_restart(&self) -> bool {
        true
    }
}
