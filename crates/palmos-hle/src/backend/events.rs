//! How a guest is run, and what the host sees of the run.

use emu_core::{Address, Clocks};
use mc68ez328::Machine;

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

    /// For the taint tracker: whether to show it a ROM's own instructions, and to call
    /// [`os_accessed`](Self::os_accessed).
    #[doc(hidden)]
    fn follows_data(&self) -> bool {
        false
    }

    /// The HLE has performed a call, which cost `clocks`, and has left `machine` so.
    #[doc(hidden)]
    fn os_accessed(&mut self, _: Trap, _clocks: Clocks, _: &[Access], _machine: &Machine) {}
}

/// What a call of the HLE did with guest memory. Its arguments are among the reads.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read {
        address: Address,
        length: u32,
    },
    Write {
        address: Address,
        length: u32,
    },
    /// The memory manager has moved a chunk.
    Move {
        from: Address,
        to: Address,
        length: u32,
    },
}

/// Which of [`System`](crate::System)'s ways to run is in use.
pub(crate) enum RunMode<'a> {
    Free,
    Observed(&'a mut dyn Observer),
    Step,
}
