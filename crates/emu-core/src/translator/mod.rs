//! The translator, a just-in-time (JIT) compiler: hot code becomes host code that gives the
//! interpreter's state and counts.
//!
//! Translated code handles only the ordinary case of each instruction: aligned accesses inside the
//! windows, no exception, no write to translated code, and time left before the deadline. It finds out
//! before the instruction has any effect, and otherwise leaves that instruction to the interpreter.

mod assumptions;
mod cache;
mod effects;
mod emit;
mod frame;
mod jit;
mod library;
mod passage;
mod policy;
mod profile;
mod region;
mod tallies;
mod timing;
mod translation;
mod trees;

use std::sync::{Mutex, PoisonError};

use crate::cpu::Core;
use crate::cpu::translation::CodeCache;
use crate::{Clocks, Engine, Observer, Stop, Tally};
pub(crate) use emu_codegen::is_available;
use jit::Jit;

impl Core {
    pub(crate) fn translate(&mut self, mut observer: Option<&mut dyn Observer>) -> Stop {
        if self.engine == Engine::Interpreter || self.registers.trace || self.trace_pending {
            return self.interpret_for(observer);
        }
        loop {
            if let Some(stop) = self.run_unwatched(reborrow(&mut observer)) {
                return stop;
            }
            let mut cache = match self.translator.cache.take() {
                Some(cache) => cache,
                None if is_available() => Box::new(Mutex::new(Jit::new(self))),
                None => return self.interpret_for(observer),
            };
            let stop = cache.run(self, reborrow(&mut observer));
            self.translator.cache = Some(cache);
            if let Some(stop) = stop {
                return stop;
            }
        }
    }

    fn interpret_for(&mut self, observer: Option<&mut dyn Observer>) -> Stop {
        match observer {
            Some(observer) => self.interpret_observed(observer),
            None => self.interpret(),
        }
    }

    /// Interprets without counting for as long as the policy says; `None` if the run goes on.
    fn run_unwatched(&mut self, observer: Option<&mut dyn Observer>) -> Option<Stop> {
        let left = policy::unwatched_clocks_left(self);
        if left == 0 {
            return None;
        }
        let timeline = &mut self.backplane.timeline;
        let deadline = timeline.deadline;
        timeline.set_deadline(Clocks(deadline).min(timeline.elapsed() + Clocks(left)));
        let stop = self.interpret_for(observer);
        let timeline = &mut self.backplane.timeline;
        if stop != Stop::Paused || timeline.deadline == 0 {
            return Some(stop);
        }
        timeline.set_deadline(Clocks(deadline));
        None
    }

    pub(crate) fn translate_one(&mut self, address_mask: u32) -> bool {
        jit::run_one_instruction(self, address_mask)
    }
}

fn reborrow<'a>(observer: &'a mut Option<&mut dyn Observer>) -> Option<&'a mut dyn Observer> {
    observer.as_mut().map(|observer| &mut **observer as _)
}

/// The mutex is never locked: it only makes the CPU `Sync`.
impl CodeCache for Mutex<Jit> {
    fn run(&mut self, cpu: &mut Core, observer: Option<&mut dyn Observer>) -> Option<Stop> {
        let jit = self.get_mut().unwrap_or_else(PoisonError::into_inner);
        // Each kind of run gets a loop of its own.
        match observer {
            Some(observer) => jit.run(cpu, Some(observer)),
            None => jit.run(cpu, None),
        }
    }

    fn take_tallies(&mut self) -> Vec<Tally> {
        self.get_mut().unwrap_or_else(PoisonError::into_inner).take_tallies()
    }
}
