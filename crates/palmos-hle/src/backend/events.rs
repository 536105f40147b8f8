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
    /// The guest executed `TRAP #13`, which costs it nothing. The PC is past it. Also, an
    /// application has returned to make way for an [`Action::Launch`](crate::Action).
    HostCall,
    /// The guest calls `TimGetTicks`, and gets this value. The time is that of its `TRAP`.
    Ticks(u32),
    /// The application or program has returned this in D0.
    Exited(u32),
    /// The deadline came.
    Deadline,
    /// [`System::step`](crate::System::step) has made its step.
    Stepped,
    /// The action that was [started](crate::System::start) is done, or its time is up.
    ActionEnded {
        /// Whether it is done.
        is_done: bool,
    },
}

/// A stretch of a real ROM's work, between two instructions that an [`Observer`] is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OsWork {
    /// The address of the call's `TRAP`.
    pub caller: Address,
    /// The call.
    pub trap: Trap,
    /// The time, without interrupts.
    pub clocks: Clocks,
    /// How the stretch ends.
    pub kind: OsWorkKind,
    /// Whether an earlier stretch belonged to the same call.
    pub is_resumed: bool,
    /// Where the call's return address lies.
    pub level: Address,
    /// The stack pointer at the end of the stretch.
    pub sp: Address,
}

/// How an [`OsWork`] ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OsWorkKind {
    /// The call has returned, or has entered a library's function.
    Returned,
    /// The call has called guest code, such as a form's event handler.
    CalledBack,
    /// The call goes on: see [`System::show_unfinished`](crate::System::show_unfinished).
    Unfinished,
    /// The dispatcher has entered a routine whose instructions are shown.
    Dispatched,
    /// The kernel or another task has run, within a call whose instructions are shown.
    Kernel,
}

/// Watches instructions, and the work that the host does in place of instructions.
pub trait Observer: emu_core::Observer {
    /// The `TRAP` at `caller`, just seen as an instruction that took no time, cost `clocks`.
    /// For a library call that is the way to the function, whose instructions follow.
    fn os_call(&mut self, _caller: Address, _trap: Trap, _clocks: Clocks) {}

    /// A real ROM reports its calls here, since one may come in several stretches.
    fn os_work(&mut self, work: OsWork) {
        self.os_call(work.caller, work.trap, work.clocks);
    }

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
