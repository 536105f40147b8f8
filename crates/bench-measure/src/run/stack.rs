//! How much stack a library uses.

use palmos_hle::System;

use crate::guest::{Call, Section};

#[derive(Default)]
pub(super) struct StackUse {
    /// The stack pointer when the system's peak was last reset.
    mark: u32,
    /// Its lowest value on entering the library.
    at_entry: u32,
    /// Whether the calls since that reset are timed ones.
    is_timed: bool,
    /// The lowest stack pointer of any timed call.
    timed_lowest: Option<u32>,
}

impl StackUse {
    /// For a system whose peaks have just been reset.
    pub(super) fn new(system: &System) -> Self {
        let mark = system.registers().sp().0;
        Self { mark, at_entry: mark, is_timed: false, timed_lowest: None }
    }

    /// `alone` makes the call a stretch of its own.
    pub(super) fn enter(&mut self, call: &Call, alone: bool, system: &mut System) {
        let (sp, is_timed) = (system.registers().sp().0, call.section == Section::Timed);
        self.at_entry = self.at_entry.min(sp);
        // Not for every call, since the JIT leaves each new low to the interpreter.
        if alone || is_timed != self.is_timed {
            system.reset_stack_peak();
            (self.mark, self.is_timed) = (sp, is_timed);
        }
    }

    /// Returns the most that this call has used, or one before it in the same stretch.
    pub(super) fn leave(&mut self, system: &System) -> u32 {
        let lowest = self.lowest(system);
        if self.is_timed {
            self.timed_lowest = Some(self.timed_lowest.map_or(lowest, |other| other.min(lowest)));
        }
        self.at_entry.saturating_sub(lowest)
    }

    /// The most that the timed calls have used.
    pub(super) fn timed_bytes(&self) -> u32 {
        self.timed_lowest.map_or(0, |lowest| self.at_entry.saturating_sub(lowest))
    }

    /// The lowest stack pointer of this stretch of timed or untimed calls.
    pub(super) fn lowest(&self, system: &System) -> u32 {
        self.mark.saturating_sub(system.peaks().stack_bytes)
    }
}
