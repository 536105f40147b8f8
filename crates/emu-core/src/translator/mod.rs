//! The translator, a just-in-time (JIT) compiler: hot code becomes host code that gives the
//! interpreter's state and counts.
//!
//! Translated code handles only the ordinary case of each instruction: aligned accesses inside the
//! RAM window, no exception, no write to translated code, and no deadline in reach. It finds out
//! before the instruction has any effect, and otherwise leaves that instruction to the interpreter.

mod assumptions;
mod backend;
mod cache;
mod emit;
mod frame;
mod policy;
mod profile;
mod region;
mod timing;

use std::sync::{Mutex, PoisonError};

use crate::cpu::Core;
use crate::cpu::translation::CodeCache;
use crate::interpreter::Table;
use crate::{Clocks, Engine, Stop};
pub(crate) use backend::is_available;
use cache::Cache;

impl Core {
    pub(crate) fn translate(&mut self) -> Stop {
        if self.engine == Engine::Interpreter || self.registers.trace || self.trace_pending {
            return self.interpret();
        }
        if let Some(stop) = self.warm_up() {
            return stop;
        }
        let mut cache = match self.translator.cache.take() {
            Some(cache) => cache,
            None if is_available() => Box::new(Mutex::new(Cache::new(self, 0))),
            None => return self.interpret(),
        };
        let stop = cache.run(self);
        self.translator.cache = Some(cache);
        stop
    }

    /// Interprets the start of a run without counting; `None` if the run goes on beyond that.
    fn warm_up(&mut self) -> Option<Stop> {
        let left = policy::unwatched_clocks_left(self);
        if left == 0 {
            return None;
        }
        let timeline = &mut self.backplane.timeline;
        let deadline = timeline.deadline;
        timeline.set_deadline(Clocks(deadline).min(timeline.elapsed() + Clocks(left)));
        let stop = self.interpret();
        let timeline = &mut self.backplane.timeline;
        if stop != Stop::Paused || timeline.deadline == 0 {
            return Some(stop);
        }
        timeline.set_deadline(Clocks(deadline));
        None
    }

    pub(crate) fn translate_one(&mut self, address_mask: u32) -> bool {
        Cache::new(self, 0).run_one_instruction(self, address_mask)
    }
}

/// The mutex is never locked: it only makes the CPU `Sync`.
impl CodeCache for Mutex<Cache> {
    fn run(&mut self, cpu: &mut Core) -> Stop {
        let cache = self.get_mut().unwrap_or_else(PoisonError::into_inner);
        let table = Table::get();
        while !cpu.stopped && cpu.backplane.timeline.is_running() {
            if cache.profile.visit(cpu.registers.pc) {
                cache.enter(cpu);
            }
            if let Some(stop) = cpu.execute(table) {
                return stop;
            }
            cache.profile.note_outcome(cpu.opcode, cpu.instruction_address, cpu.registers.pc);
        }
        cpu.pause_reason()
    }
}
