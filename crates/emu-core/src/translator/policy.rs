//! When translating pays. Nothing here can change a result, only how soon it comes.
//!
//! Costs count in the time of one interpreted instruction. Under `Auto`, the JIT may spend what it
//! has saved and a small part of the interpreter's time, so it is never much slower on any code.

use super::library;
use super::region::Region;
use crate::Engine;
use crate::cpu::Core;

/// Of compiling one instruction.
const COMPILING: u64 = if emu_codegen::IS_QUICK { 600 } else { 8000 };
/// How often an instruction runs before it is compiled.
const THRESHOLD: u32 = if emu_codegen::IS_QUICK { 256 } else { 512 };
/// What any compilation costs, as a number of instructions compiled.
const OVERHEAD: u64 = 30;
/// So many instructions that are counted as they are interpreted cost one more.
const WATCHING: u64 = 2;
/// Of keeping where one computed jump went.
const NOTING: u64 = 8;
/// Of one call of translated code, with its state taken out and put back.
const ENTERING: u64 = 6;
/// Of looking through the library, and of taking one instruction from it.
const SEARCHING: u64 = 1000;
const ADOPTING: u64 = 4;
/// Of a new cache, and of dropping it.
const CACHING: u64 = 10_000;

/// The JIT may spend one part in so many of the interpreter's time on compiling, and as much on the rest.
const SHARE: u64 = 20;
/// What it may spend on the rest before it has earned anything.
const ALLOWANCE: u64 = 200_000;
/// The instructions that another thread may compile before that, as they hold nothing up.
const FREE_INSTRUCTIONS: u64 = if emu_codegen::IS_QUICK { 600 } else { 3000 };
/// A region that had to be smaller would cut loops apart.
const SMALLEST_LIMIT: u64 = 200;

/// The pauses in a region that repay fine code for one of its instructions.
const PAUSES_PER_INSTRUCTION: u64 = COMPILING / 75;
/// Where cost is no concern.
const FEWEST_PAUSES: u64 = 12;

/// The clocks that are interpreted without even counting: at first, and after overspending.
pub(super) const UNWATCHED: u64 = 2_000_000;
const LAST_CLOCKS: u64 = 200;
const LARGEST_BACKOFF: u32 = 16;

pub(super) struct Policy {
    is_thrifty: bool,
    pub(super) has_threads: bool,
    backoff: u32,
    spent_compiling: u64,
    spent_otherwise: u64,
    /// The instructions that were counted as they were interpreted.
    pub(super) watched: u64,
    /// `spent_compiling`, and the instructions run as translated code, when code was last lost.
    at_last_loss: (u64, u64),
    /// The count of instructions before which a hot one is only left to cool.
    next_search: u64,
    /// How many crossings between translations are worth compiling them again as one.
    merge_after: u64,
}

impl Policy {
    pub(super) fn new(cpu: &Core) -> Self {
        Self {
            is_thrifty: cpu.engine == Engine::Auto,
            has_threads: library::has_spare_core(),
            backoff: 0,
            spent_compiling: 0,
            spent_otherwise: 0,
            watched: 0,
            at_last_loss: (0, cpu.translator.instructions),
            next_search: 0,
            merge_after: if cpu.engine == Engine::Auto { 20_000 } else { 200 },
        }
    }

    /// How often an instruction runs before it is translated.
    pub(super) fn threshold(&self) -> u32 {
        (if self.is_thrifty { THRESHOLD } else { 16 }) << self.backoff
    }

    pub(super) fn compiles_aside(&self) -> bool {
        self.is_thrifty && self.has_threads
    }

    /// What each of the two kinds of spending has earned.
    #[inline]
    fn earned(cpu: &Core) -> u64 {
        let translated = cpu.translator.instructions;
        let interpreted = cpu.backplane.timeline.instructions.saturating_sub(translated);
        interpreted / SHARE + translated / 2
    }

    /// The most instructions that may be compiled now.
    pub(super) fn affordable(&self, cpu: &Core) -> Option<usize> {
        if !self.is_thrifty {
            return Some(usize::MAX);
        } else if self.compiles_aside() && library::is_busy() {
            return None;
        }
        let free = if self.compiles_aside() { FREE_INSTRUCTIONS } else { SMALLEST_LIMIT };
        let left = (Self::earned(cpu) + free * COMPILING).saturating_sub(self.spent_compiling);
        Some((left / COMPILING) as usize).filter(|&size| size as u64 >= SMALLEST_LIMIT)
    }

    /// Wide code becomes hot all at once, and need not be looked for at each instruction.
    pub(super) fn may_search(&mut self, cpu: &Core) -> bool {
        let now = cpu.backplane.timeline.instructions;
        let may = !self.is_thrifty || now >= self.next_search;
        if may {
            self.next_search = now + SEARCHING * SHARE * 2;
            self.spent_otherwise += SEARCHING;
        }
        may
    }

    #[inline]
    pub(super) fn merging_pays(&self, crossings: u64) -> bool {
        crossings >= self.merge_after
    }

    /// Fine code saves the interpreter a few dozen instructions at each pause.
    #[inline]
    pub(super) fn refining_pays(&self, pauses: u64, region: &Region) -> bool {
        let size = region.nodes.len() as u64 + OVERHEAD;
        pauses >= if self.is_thrifty { PAUSES_PER_INSTRUCTION * size } else { FEWEST_PAUSES }
    }

    /// Code that is too wide for one region goes on crossing, and is merged ever more rarely.
    pub(super) fn note_merge(&mut self) {
        self.merge_after = self.merge_after.saturating_mul(4);
    }

    pub(super) fn note_compilation(&mut self, instructions: usize) {
        self.spent_compiling += (instructions as u64 + OVERHEAD) * COMPILING;
    }

    pub(super) fn note_adoption(&mut self, instructions: usize) {
        self.spent_otherwise += instructions as u64 * ADOPTING;
    }

    #[inline]
    pub(super) fn note_entries(&mut self, entries: u64) {
        self.spent_otherwise += entries * ENTERING;
    }

    #[inline]
    pub(super) fn note_outcomes(&mut self, outcomes: u64) {
        self.spent_otherwise += outcomes * NOTING;
    }

    pub(super) fn note_new_cache(&mut self) {
        self.spent_otherwise += CACHING;
    }

    /// The threshold doubles each time in a row that code is lost before it has paid, so that a guest
    /// that keeps rewriting itself is not kept compiling.
    pub(super) fn note_loss(&mut self, cpu: &Core) {
        let now = (self.spent_compiling, cpu.translator.instructions);
        let (spent, saved) = (now.0 - self.at_last_loss.0, now.1 - self.at_last_loss.1);
        let has_paid = saved >= spent + CACHING;
        self.backoff = if has_paid { 0 } else { LARGEST_BACKOFF.min(self.backoff + 1) };
        self.at_last_loss = now;
        self.note_new_cache();
    }

    /// Entering translated code once more would then cost more than it could save.
    #[inline]
    pub(super) fn is_near_deadline(&self, cpu: &Core) -> bool {
        let timeline = &cpu.backplane.timeline;
        let least = if self.is_thrifty { LAST_CLOCKS } else { 1 };
        timeline.deadline.saturating_sub(timeline.elapsed().0) < least
    }

    /// If not, the CPU has been told for how long to interpret alone.
    #[inline]
    pub(super) fn keeps_watching(&self, cpu: &mut Core) -> bool {
        let spent = self.spent_otherwise + self.watched / WATCHING;
        let pays = !self.is_thrifty || spent <= Self::earned(cpu) + ALLOWANCE;
        if !pays {
            cpu.translator.unwatched_from = cpu.backplane.timeline.execution().0;
        }
        pays
    }
}

pub(super) fn unwatched_clocks_left(cpu: &Core) -> u64 {
    let end = cpu.translator.unwatched_from + UNWATCHED;
    match cpu.engine {
        Engine::Auto => end.saturating_sub(cpu.backplane.timeline.execution().0),
        _ => 0,
    }
}
