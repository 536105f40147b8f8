//! The CPU as its users see it: state, and ways to run.

use crate::interpreter::Core;
use crate::registers::SP;
use crate::{Address, AluTiming, Backplane, Bus, Clocks, DoubleFault, Exception};
use crate::{Ram, Registers, Timeline};

/// How instructions are executed. Every engine gives the same state and the same counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Interprets until translating will pay, and wherever the translator cannot run.
    #[default]
    Auto,
    /// The reference: one bus cycle at a time.
    Interpreter,
    /// Translates code as soon as it repeats.
    Translator,
}

impl Engine {
    /// Whether this build, on this host, has the engine. A missing one is replaced by the interpreter.
    pub fn is_available(self) -> bool {
        #[cfg(feature = "translator")]
        return self != Self::Translator || crate::translator::is_available();
        #[cfg(not(feature = "translator"))]
        return self != Self::Translator;
    }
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

/// Watches execution without disturbing it.
pub trait Observer {
    /// The instruction at `address` has ended, or has raised an exception.
    fn instruction(&mut self, address: Address, registers: &Registers, backplane: &Backplane);
}

/// A 68000 on a bus.
///
/// It never polls for interrupts: its owner looks at them whenever a run returns, and a device
/// calls [`Timeline::pause`] when a line may have changed.
#[derive(Clone, Debug)]
pub struct Cpu<B: ?Sized> {
    /// The registers.
    pub registers: Registers,
    /// RAM and the clock.
    pub backplane: Backplane,
    pub(crate) instruction_address: u32,
    pub(crate) opcode: u16,
    /// Valid while an [`Abort`](crate::interpreter::Abort) unwinds.
    pub(crate) raised: Exception,
    pub(crate) stopped: bool,
    /// The last instruction was traced, but the run returned for another reason first.
    pub(crate) trace_pending: bool,
    pub(crate) timing: AluTiming,
    pub(crate) lowest_sp: u32,
    pub(crate) stack_limit: u32,
    pub(crate) engine: Engine,
    #[cfg(feature = "translator")]
    pub(crate) translator: crate::translator::Translator,
    /// Everything outside the RAM window.
    pub bus: B,
}

impl<B: Bus> Cpu<B> {
    /// A CPU with zeroed registers. Start it with [`reset`](Self::reset) or [`jump`](Self::jump).
    pub fn new(bus: B, ram: Ram) -> Self {
        Self {
            registers: Registers::default(),
            backplane: Backplane { ram, timeline: Timeline::default(), log: None },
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

    /// Processes the reset exception: the stack pointer and PC come from addresses 0 and 4.
    pub fn reset(&mut self) -> Result<(), DoubleFault> {
        self.backplane.timeline.carry_stalls();
        Core::process_reset(self)
    }

    /// Continues at `pc` at no cost, as if the queue had been filled from there. Ends a STOP.
    pub fn jump(&mut self, pc: Address) {
        Core::refill_for_free(self, pc.0);
    }

    /// The word at an even address, with no effect on any device or count; `None` if unmapped.
    pub fn peek(&self, address: Address) -> Option<u16> {
        Core::peek_word(self, address.0)
    }

    /// Executes whole instructions until the [elapsed](Timeline::elapsed) time is `deadline` or later.
    pub fn run(&mut self, deadline: Clocks) -> Stop {
        self.backplane.timeline.set_deadline(deadline);
        #[cfg(feature = "translator")]
        return Core::translate(self);
        #[cfg(not(feature = "translator"))]
        return Core::interpret(self);
    }

    /// As [`run`](Self::run), always interpreting, and reporting each instruction.
    pub fn run_observed(&mut self, deadline: Clocks, observer: &mut dyn Observer) -> Stop {
        self.backplane.timeline.set_deadline(deadline);
        Core::interpret_observed(self, observer)
    }

    /// Executes one instruction.
    pub fn step(&mut self) -> Stop {
        let timeline = &mut self.backplane.timeline;
        timeline.set_deadline(timeline.elapsed() + Clocks(1));
        Core::interpret(self)
    }

    /// For this crate's tests only: executes one instruction as translated code, with only the
    /// address lines in `address_mask`. Returns false, having done nothing, if it would fall back.
    #[doc(hidden)]
    #[cfg(feature = "translator")]
    pub fn step_translated(&mut self, address_mask: u32) -> bool {
        Core::translate_one(self, address_mask)
    }

    /// For tests only: how many instructions have run as translated code.
    #[doc(hidden)]
    #[cfg(feature = "translator")]
    pub fn translated_instructions(&self) -> u64 {
        self.translator.instructions
    }

    /// Processes an exception: stacks its frame and enters its handler, bus cycle by bus cycle.
    pub fn take(&mut self, exception: Exception) -> Result<(), DoubleFault> {
        self.backplane.timeline.carry_stalls();
        Core::process_exception(self, exception)
    }

    /// Whether it waits in a STOP instruction.
    pub fn is_stopped(&self) -> bool {
        self.stopped
    }

    /// Ends a STOP without an interrupt, for a caller that stands in for the handler.
    pub fn wake(&mut self) {
        if self.stopped {
            self.jump(self.registers.pc());
        }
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

    /// Restarts [`lowest_sp`](Self::lowest_sp) from A7, and stops runs when a new low is below `limit`.
    pub fn watch_stack(&mut self, limit: Address) {
        self.lowest_sp = self.registers.general[SP];
        self.stack_limit = limit.0;
    }

    /// The lowest A7 after any instruction since [`watch_stack`](Self::watch_stack).
    pub fn lowest_sp(&self) -> Address {
        Address(self.lowest_sp)
    }
}
