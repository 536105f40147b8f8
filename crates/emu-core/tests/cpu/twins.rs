//! The same machine on both engines, side by side.

use emu_core::{Clocks, Engine, Stop};
use proptest::prelude::*;

use crate::machine::Machine;

/// One machine on each engine.
pub(crate) struct Twins {
    reference: Machine,
    pub(crate) translated: Machine,
    name: String,
}

impl Twins {
    pub(crate) fn new(reference: Machine, name: impl ToString) -> Self {
        let mut translated = reference.clone();
        translated.set_engine(Engine::Translator);
        Self { reference, translated, name: name.to_string() }
    }

    pub(crate) fn both(&mut self, change: impl Fn(&mut Machine)) {
        change(&mut self.reference);
        change(&mut self.translated);
    }

    /// As [`try_run`](Self::try_run), outside a property test.
    pub(crate) fn run(&mut self, clocks: u64) -> Stop {
        self.try_run(clocks).unwrap_or_else(|difference| panic!("{difference}"))
    }

    /// Runs both for `clocks`, and checks everything but memory.
    pub(crate) fn try_run(&mut self, clocks: u64) -> Result<Stop, TestCaseError> {
        let (start, deadline) = (
            self.reference.registers.pc(),
            self.reference.backplane.timeline.elapsed() + Clocks(clocks),
        );
        let [expected, found] = [&mut self.reference, &mut self.translated].map(|cpu| {
            let stop = cpu.run(deadline);
            (
                stop,
                &cpu.registers,
                &cpu.backplane.timeline,
                cpu.lowest_sp(),
                cpu.instruction_address(),
            )
        });
        let name = &self.name;
        prop_assert!(found == expected, "{name} from {start}:\n{found:X?}, not\n{expected:X?}");
        Ok(expected.0)
    }

    pub(crate) fn have_the_same_memory(&self) -> bool {
        self.reference.backplane.ram.bytes() == self.translated.backplane.ram.bytes()
    }

    pub(crate) fn compare_memory(&self) {
        assert!(self.have_the_same_memory(), "{}: memory differs", self.name);
    }
}
