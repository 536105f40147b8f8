//! The memory in which an ELF program runs.

use bench_guest::image::Image;
use palmos_hle::MemoryUse;

use super::attempt::{Attempt, for_rehearsal};
use super::fit::{self, extended_stack};
use crate::device::Platform;
use crate::error::{Misfit, Result};
use crate::run::monitor::{Monitor, NoMonitor};

/// Calls `run_once` on the real device and, if that is short of memory, in extended memory.
pub(in crate::run) fn run<T>(
    name: &str,
    image: &Image,
    platform: &Platform,
    monitor: &mut dyn Monitor,
    run_once: impl Fn(&Platform, &mut dyn Monitor) -> Result<T>,
) -> Result<(T, Option<Misfit>)> {
    let stated = image.program_stack_bytes();
    let attempt = |mut platform: Platform, stack, monitor: &mut dyn Monitor| {
        platform.settings.program_stack_bytes = stack;
        Attempt::make(monitor, |monitor| run_once(&platform, monitor))
    };
    let is_short = |attempt: &Attempt<T>| {
        attempt.lacked_memory(image) || attempt.overflowed_stack() && stated.is_none()
    };
    let extended = |platform: &Platform, monitor: &mut dyn Monitor| {
        attempt(platform.extended(), Some(extended_stack(stated.unwrap_or(0))), monitor)
    };
    // A program that is refused there too takes whatever there is, and so the real device will do.
    let is_greedy = |real: &Attempt<T>, extended: &Attempt<T>| {
        real.result.is_ok() && extended.usage.refused_chunk.is_some()
    };
    let judge = |usage: &MemoryUse| misfit(image, platform, usage);

    let last = if monitor.allows_restart() {
        let real = attempt(platform.clone(), stated, monitor);
        match is_short(&real).then(|| extended(platform, monitor)) {
            Some(extended) if !is_greedy(&real, &extended) => extended,
            _ => return Ok((real.result?, judge(&real.usage))),
        }
    } else {
        let unseen = for_rehearsal(platform);
        let real = attempt(unseen.clone(), stated, &mut NoMonitor);
        let has_helped = || match extended(&unseen, &mut NoMonitor) {
            // Endless recursion is better watched on a small stack.
            extended if extended.overflowed_stack() => false,
            extended => !is_greedy(&real, &extended),
        };
        if !is_short(&real) || !has_helped() {
            let real = attempt(platform.clone(), stated, monitor);
            return Ok((real.result?, judge(&real.usage)));
        }
        extended(platform, monitor)
    };
    let loaded_bytes = image.segments().iter().map(|segment| u64::from(segment.size)).sum();
    let misfit = judge(&last.usage);
    Ok((last.last_word(name, loaded_bytes, stated.unwrap_or(0))?, misfit))
}

/// On a Palm, what the file holds would be one resource, and the rest one chunk of the dynamic heap.
fn misfit(image: &Image, platform: &Platform, usage: &MemoryUse) -> Option<Misfit> {
    let (mut stored, mut zeroed) = (0u32, 0u32);
    for segment in image.segments() {
        stored = stored.saturating_add(segment.data.len() as u32);
        zeroed = zeroed.saturating_add(segment.size - segment.data.len() as u32);
    }
    let pieces = [("its code with its tables", stored), ("its block of globals", zeroed)];
    fit::misfit(platform.settings.machine.device, usage, &pieces, zeroed)
}
