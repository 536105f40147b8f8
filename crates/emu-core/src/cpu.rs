//! The CPU's state, on which both engines work.

use crate::registers::SP;
use crate::{Address, AluTiming, Backplane, Bus, Exception, Ram, Registers};

/// How instructions are executed. Every engine gives the same state and the same counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Interprets until translating will pay, and wherever the translator cannot run.
    #[default]
    Auto,
    /// The reference: one bus cycle at a time.
    Interpreter,
    /// The JIT compiler: translates code to the host's as soon as it repeats.
    Translator,
}

/// Why a run returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The deadline came, a device asked for a pause, or the status register was written.
    Paused,
    /// An exception waits for [`Cpu::take`].
    Exception(Exception),
    /// The CPU has executed STOP, and waits for an interrupt.
    Stopped,
    /// A7 went below the limit given to [`Cpu::watch_stack`].
    StackLimit,
}

/// A 68000 on a bus.
///
/// It never polls for interrupts: its owner looks at them whenever a run returns, and a device
/// calls [`Timeline::pause`](crate::Timeline::pause) when a line may have changed.
#[derive(Clone, Debug)]
pub struct Cpu<B: ?Sized> {
    /// The registers.
    pub registers: Registers,
    /// RAM and the clock.
    pub backplane: Backplane,
    pub(crate) instruction_address: u32,
    pub(crate) opcode: u16,
    /// Valid while an interpreter's `Abort` unwinds.
    pub(crate) raised: Exception,
    pub(crate) stopped: bool,
    /// The last instruction was traced, but the run returned for another reason first.
    pub(crate) trace_pending: bool,
    pub(crate) timing: AluTiming,
    pub(crate) lowest_sp: u32,
    pub(crate) stack_limit: u32,
    pub(crate) engine: Engine,
    #[cfg(feature = "translator")]
    pub(crate) translator: translation::Translator,
    /// Everything outside the RAM window.
    pub bus: B,
}

/// The CPU on any bus. Only cycles outside the RAM window pay for the indirection, and the
/// instructions are compiled once.
pub(crate) type Core = Cpu<dyn Bus>;

impl<B: Bus> Cpu<B> {
    /// A CPU with zeroed registers. Start it with [`reset`](Self::reset) or [`jump`](Self::jump).
    pub fn new(bus: B, ram: Ram) -> Self {
        Self {
            registers: Registers::default(),
            backplane: Backplane::new(ram),
            instruction_address: 0,
            opcode: 0,
            raised: Exception::IllegalInstruction,
            stopped: false,
            trace_pending: false,
            timing: AluTiming::default(),
            lowest_sp: 0,
            stack_limit: 0,
            engine: Engine::default(),
            #[cfg(feature = "translator")]
            translator: Default::default(),
            bus,
        }
    }

    /// For tests only: how many instructions have run as translated code.
    #[doc(hidden)]
    #[cfg(feature = "translator")]
    pub fn translated_instructions(&self) -> u64 {
        self.translator.instructions
    }

    /// Whether it waits in a STOP instruction.
    pub fn is_stopped(&self) -> bool {
        self.stopped
    }

    /// The address of the instruction that raised the pending exception, passed the stack limit,
    /// or made the bus cycle in progress.
    pub fn instruction_address(&self) -> Address {
        Address(self.instruction_address)
    }

    /// Chooses the engine.
    pub fn set_engine(&mut self, engine: Engine) {
        #[cfg(feature = "translator")]
        if engine != self.engine {
            self.translator = Default::default();
        }
        self.engine = engine;
    }

    /// Replaces the shifter's or the multiplier's timing.
    pub fn set_timing(&mut self, timing: AluTiming) {
        self.timing = timing;
    }

    /// Restarts [`lowest_sp`](Self::lowest_sp) from A7. A new low below `limit` stops the run,
    /// and so does an A7 that has gone on past address 0, unless `limit` is 0.
    pub fn watch_stack(&mut self, limit: Address) {
        self.lowest_sp = self.registers.general[SP];
        self.stack_limit = limit.0;
    }

    /// The lowest A7 after any instruction since [`watch_stack`](Self::watch_stack).
    pub fn lowest_sp(&self) -> Address {
        Address(self.lowest_sp)
    }
}

#[cfg(feature = "translator")]
pub(crate) mod translation {
    use std::fmt;
    use std::panic::{RefUnwindSafe, UnwindSafe};

    use super::{Core, Stop};
    use crate::{Observer, Tally};

    /// Translated code, as the CPU that owns it sees it. The translator is built on the
    /// interpreter, so the state that they share does not name its types.
    pub(crate) trait CodeCache: Send + Sync + UnwindSafe + RefUnwindSafe {
        /// Runs `cpu` until its deadline, translating what becomes hot. Returns `None` before
        /// that if the interpreter is to run alone for a while.
        fn run(&mut self, cpu: &mut Core, observer: Option<&mut dyn Observer>) -> Option<Stop>;

        fn take_tallies(&mut self) -> Vec<Tally>;
    }

    /// The translated code of one CPU.
    #[derive(Default)]
    pub(crate) struct Translator {
        pub(crate) cache: Option<Box<dyn CodeCache>>,
        /// How many instructions have run as translated code.
        pub(crate) instructions: u64,
        /// The execution time at which the interpreter was last left to itself.
        pub(crate) unwatched_from: u64,
    }

    /// A copy starts without translated code.
    impl Clone for Translator {
        fn clone(&self) -> Self {
            Self::default()
        }
    }

    impl fmt::Debug for Translator {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.debug_struct("Translator").finish_non_exhaustive()
        }
    }
}
