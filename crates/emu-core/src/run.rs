//! The ways to run a CPU, and the choice between the two engines.

use crate::cpu::Core;
use crate::{Address, Bus, Clocks, Cpu, DoubleFault, Engine, Exception, Observer, Stop, Tally};

impl Engine {
    /// Whether this build, on this host, has the engine. If not, the interpreter takes its place.
    pub fn is_available(self) -> bool {
        #[cfg(feature = "translator")]
        return self != Self::Translator || crate::translator::is_available();
        #[cfg(not(feature = "translator"))]
        return self != Self::Translator;
    }
}

impl<B: Bus> Cpu<B> {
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

    /// Executes whole instructions until the [elapsed](crate::Timeline::elapsed) time is
    /// `deadline` or later.
    pub fn run(&mut self, deadline: Clocks) -> Stop {
        self.backplane.timeline.set_deadline(deadline);
        #[cfg(feature = "translator")]
        return Core::translate(self, None);
        #[cfg(not(feature = "translator"))]
        return Core::interpret(self);
    }

    /// As [`run`](Self::run), reporting each instruction.
    pub fn run_observed(&mut self, deadline: Clocks, observer: &mut dyn Observer) -> Stop {
        self.backplane.timeline.set_deadline(deadline);
        #[cfg(feature = "translator")]
        if observer.takes_legs() {
            return Core::translate(self, Some(observer));
        }
        Core::interpret_observed(self, observer)
    }

    /// What the instructions that were shown only in legs have taken, since the last call.
    /// One instruction may have several tallies.
    #[doc(hidden)]
    pub fn take_tallies(&mut self) -> Vec<Tally> {
        #[cfg(feature = "translator")]
        if let Some(cache) = &mut self.translator.cache {
            return cache.take_tallies();
        }
        Vec::new()
    }

    /// Executes one instruction.
    pub fn step(&mut self) -> Stop {
        Core::interpret_one(self)
    }

    /// For this crate's tests only: executes one instruction as translated code, with only the
    /// address lines in `address_mask`. Returns false, having done nothing, if it would fall back.
    #[doc(hidden)]
    #[cfg(feature = "translator")]
    pub fn step_translated(&mut self, address_mask: u32) -> bool {
        Core::translate_one(self, address_mask)
    }

    /// Processes an exception: stacks its frame and enters its handler, bus cycle by bus cycle.
    pub fn take(&mut self, exception: Exception) -> Result<(), DoubleFault> {
        self.backplane.timeline.carry_stalls();
        Core::process_exception(self, exception)
    }

    /// Ends a STOP without an interrupt, for a caller that emulates the handler (HLE).
    pub fn wake(&mut self) {
        if self.stopped {
            self.jump(self.registers.pc());
        }
    }
}
