//! When translating pays. Nothing here can change a result, only how soon it comes.

use crate::Engine;
use crate::cpu::Core;

/// The interpreted instructions that take as long as translating one, with a margin.
const BREAK_EVEN: u64 = 8000;
/// What any compilation costs, as a number of instructions translated.
const OVERHEAD: u64 = 30;
/// Under `Auto`, the clocks that are interpreted without even counting.
const UNWATCHED: u64 = 3_000_000;
/// Under `Auto`, the clocks within which a run may still turn out short.
const PROBATION: u64 = 30_000_000;
const LARGEST_BACKOFF: u32 = 16;

/// How often an instruction runs before it is translated.
pub(super) fn threshold(engine: Engine, backoff: u32) -> u32 {
    (if engine == Engine::Auto { 2048 } else { 16 }) << backoff
}

pub(super) fn unwatched_clocks_left(cpu: &Core) -> u64 {
    match cpu.engine {
        Engine::Auto => UNWATCHED.saturating_sub(cpu.backplane.timeline.execution().0),
        _ => 0,
    }
}

/// Whether to have `translated` instructions in all. A young run spends on compiling only a part
/// of the time that it has already taken.
pub(super) fn can_afford(cpu: &Core, translated: u64) -> bool {
    let timeline = &cpu.backplane.timeline;
    cpu.engine != Engine::Auto
        || timeline.execution().0 >= PROBATION
        || (translated + OVERHEAD) * BREAK_EVEN
            <= timeline.instructions.saturating_sub(cpu.translator.instructions)
}

/// The threshold doubles for each cache in a row that goes before it has paid, so that a guest
/// that keeps rewriting itself is not kept compiling.
pub(super) fn next_backoff(backoff: u32, translated: u64, run: u64) -> u32 {
    if run >= BREAK_EVEN * translated { 0 } else { LARGEST_BACKOFF.min(backoff + 1) }
}
