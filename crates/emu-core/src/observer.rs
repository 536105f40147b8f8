//! Watching a run: instruction by instruction or, at the JIT's speed, in legs.

use crate::{Address, Backplane, Registers};

/// Watches execution without disturbing it.
pub trait Observer {
    /// The instruction at the PC is about to be executed.
    fn starting(&mut self, _registers: &Registers, _backplane: &Backplane) {}

    /// The instruction at `address` has ended, or has raised an exception.
    fn instruction(&mut self, address: Address, registers: &Registers, backplane: &Backplane);

    /// Whether hot code may run translated, and be shown only as [`legs`](Self::legs) and in
    /// [`Cpu::take_tallies`](crate::Cpu::take_tallies). A run's first and last instructions never are.
    #[doc(hidden)]
    fn takes_legs(&self) -> bool {
        false
    }

    /// Whether a leg must end between two instructions. The answer is kept with the CPU's translations.
    #[doc(hidden)]
    fn ends_leg(&mut self, _last: Address, _next: Address) -> bool {
        true
    }

    /// Translated code has run.
    #[doc(hidden)]
    fn legs(&mut self, _legs: Legs, _backplane: &Backplane) {}
}

/// Instructions that ran one after another. Only the last may be a computed jump.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leg {
    pub first: Address,
    /// With wait states.
    pub clocks: u64,
    pub instructions: u64,
    /// The last instruction, and A7 after it. `None` if the leg was only cut short.
    pub end: Option<(Address, Address)>,
}

/// How often an instruction ran as translated code, and its clocks with wait states.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    pub address: Address,
    pub executions: u64,
    pub clocks: u64,
}

/// What translated code has done in one stay, as it lies in memory.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Progress {
    /// With wait states.
    pub(crate) clocks: u32,
    pub(crate) ram_cycles: u16,
    pub(crate) instructions: u16,
}

#[cfg(feature = "translator")]
impl Progress {
    /// One addition then keeps all three counts.
    pub(crate) fn pack(self) -> u64 {
        u64::from(self.instructions) << 48
            | u64::from(self.ram_cycles) << 32
            | u64::from(self.clocks)
    }
}

/// What translated code writes at the end of a leg. Its size is a power of two.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(crate) struct LegEnd {
    pub(crate) progress: Progress,
    pub(crate) last: u32,
    pub(crate) next: u32,
    pub(crate) sp: u32,
}

/// The legs of one stay in translated code.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Legs<'a> {
    pub(crate) ends: &'a [LegEnd],
    pub(crate) first: u32,
    /// Before the first leg, and after the last.
    pub(crate) start: Progress,
    pub(crate) finish: Progress,
}

impl Legs<'_> {
    /// Of them all.
    pub fn clocks(&self) -> u64 {
        (self.finish.clocks - self.start.clocks).into()
    }
}

impl Iterator for Legs<'_> {
    type Item = Leg;

    #[inline(always)]
    fn next(&mut self) -> Option<Leg> {
        let first = Address(self.first);
        let (after, end) = match self.ends.split_off_first() {
            Some(&LegEnd { progress, last, next, sp }) => {
                self.first = next;
                (progress, Some((Address(last), Address(sp))))
            }
            None => (self.finish, None),
        };
        let before = std::mem::replace(&mut self.start, after);
        let clocks = (after.clocks - before.clocks).into();
        let instructions = (after.instructions - before.instructions).into();
        (instructions > 0).then_some(Leg { first, clocks, instructions, end })
    }
}
