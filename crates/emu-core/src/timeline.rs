//! The CPU's clock, what it was spent on, and the time at which a run must stop.

use crate::Clocks;

/// Counts time as the CPU sees it: `now` is `execution`, `wait_states` and the time skipped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timeline {
    pub(crate) now: u64,
    pub(crate) wait_states: u64,
    pub(crate) instructions: u64,
    pub(crate) deadline: u64,
    skipped: u64,
}

impl Default for Timeline {
    fn default() -> Self {
        Self { now: 0, wait_states: 0, instructions: 0, deadline: u64::MAX, skipped: 0 }
    }
}

impl Timeline {
    /// The current time. Inside a [`Bus`](crate::Bus) call, the start of that bus cycle.
    pub fn now(&self) -> Clocks {
        Clocks(self.now)
    }

    /// The clocks that a 68000 without wait states would have taken.
    pub fn execution(&self) -> Clocks {
        Clocks(self.now - self.wait_states - self.skipped)
    }

    /// The clocks by which memory stretched bus cycles.
    pub fn wait_states(&self) -> Clocks {
        Clocks(self.wait_states)
    }

    /// The instructions begun, including those that ended in an exception.
    pub fn instructions(&self) -> u64 {
        self.instructions
    }

    /// Stretches the current bus cycle.
    pub fn wait(&mut self, clocks: Clocks) {
        self.now += clocks.0;
        self.wait_states += clocks.0;
    }

    /// Lets time pass in which the CPU executes nothing.
    pub fn skip(&mut self, clocks: Clocks) {
        self.now += clocks.0;
        self.skipped += clocks.0;
    }

    /// Makes the current [`Cpu::run`](crate::Cpu::run) return after this instruction. A device
    /// calls it when an access may have moved its next event or changed an interrupt line.
    pub fn pause(&mut self) {
        self.deadline = 0;
    }

    #[inline(always)]
    pub(crate) fn is_running(&self) -> bool {
        self.now < self.deadline
    }
}
