//! How a guest is run, and what the host sees of the run.

use emu_core::{Address, Clocks};

use crate::Trap;

/// The `TRAP` with which a guest calls the host.
pub(crate) const HOST_TRAP: u8 = 13;

/// Why a run returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The guest executed `TRAP #13`, which costs it nothing. The PC is past it.
    HostCall,
    /// The guest calls `TimGetTicks`, and gets this value. The time is that of its `TRAP`.
    Ticks(u32),
    /// The application or program has returned this in D0.
    Exited(u32),
    /// The deadline came.
    Deadline,
    /// [`System::step`](crate::System::step) has made its step.
    Stepped,
}

/// Watches instructions, and the work that the host does in place of instructions.
pub trait Observer: emu_core::Observer {
    /// The `TRAP` at `caller`, just seen as an instruction that took no time, cost `clocks`.
    /// For a library call that is the way to the function, whose instructions follow.
    fn os_call(&mut self, _caller: Address, _trap: Trap, _clocks: Clocks) {}

    /// Servicing an interrupt took `clocks`.
    fn interrupt(&mut self, _clocks: Clocks) {}
}

/// Which of [`System`](crate::System)'s ways to run is in use.
pub(crate) enum RunMode<'a> {
    Free,
    Observed(&'a mut dyn Observer),
    Step,
}
