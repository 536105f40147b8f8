//! The time for which other bus masters hold the CPU up. The board says how much; the CPU adds it up.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

/// A mean delay, by its cause, in units of 1 / [`CLOCK`](Self::CLOCK) clocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stall {
    /// Behind memory refresh.
    pub refresh: u32,
    /// Behind direct memory access.
    pub dma: u32,
}

impl Stall {
    /// One clock.
    pub const CLOCK: u32 = 1 << 14;

    /// Both causes in one word, so that one addition keeps them.
    #[inline(always)]
    pub(crate) fn pack(self) -> u64 {
        u64::from(self.dma) << 32 | u64::from(self.refresh)
    }

    #[inline(always)]
    pub(crate) fn unpack(packed: u64) -> Self {
        Self { refresh: packed as u32, dma: (packed >> 32) as u32 }
    }

    #[inline(always)]
    pub(crate) fn total(self) -> u64 {
        u64::from(self.refresh) + u64::from(self.dma)
    }
}

/// A packed sum has room for this much, and as much again for the instruction that passes it.
const LARGEST_SUM: u64 = 1 << 31;
/// No instruction has 64 bus cycles.
const LARGEST_STALL: u32 = (LARGEST_SUM / 64) as u32;
const PACE_BITS: u32 = 16;

/// The stall of one bus cycle, by the idle clocks before it. The default has none.
#[derive(Clone, PartialEq, Eq)]
pub struct StallTable {
    pub(crate) packed: [u64; 256],
    /// Equal for equal tables, and 0 for one without stalls.
    pub(crate) fingerprint: u64,
    pub(crate) pace: Pace,
}

/// How slowly the CPU's own time can pass, at worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pace {
    /// The least share of the elapsed time that is the CPU's own, in [`PACE_BITS`].
    share: u64,
    /// The whole clocks that rounding, and idle clocks already past, may add to any span.
    slack: u64,
    /// The most own clocks whose stalls fit [`LARGEST_SUM`].
    pub(crate) longest_span: u64,
}

impl Pace {
    pub(crate) const FULL: Self =
        Self { share: 1 << PACE_BITS, slack: 0, longest_span: u64::MAX >> PACE_BITS };

    /// For any mix of the cycles of both.
    pub(crate) fn mixed_with(self, other: Self) -> Self {
        Self {
            share: self.share.min(other.share),
            slack: self.slack.max(other.slack),
            longest_span: self.longest_span.min(other.longest_span),
        }
    }

    /// Fewer of the CPU's own clocks than this take less than `elapsed`, whatever the code.
    #[inline]
    pub(crate) fn safe_span(self, elapsed: u64) -> u64 {
        let span = elapsed.saturating_sub(self.slack).min(self.longest_span);
        ((span * self.share) >> PACE_BITS).max(1)
    }
}

impl StallTable {
    /// For bus cycles of `cycle_clocks`, with their wait states. Idle clocks beyond 255 count as
    /// 255, and no stall exceeds 2,048 clocks.
    pub fn new(cycle_clocks: u32, stall_after: impl Fn(u8) -> Stall) -> Self {
        let stalls: [Stall; 256] = std::array::from_fn(|idle| {
            let Stall { refresh, dma } = stall_after(idle as u8);
            Stall { refresh: refresh.min(LARGEST_STALL), dma: dma.min(LARGEST_STALL) }
        });
        let largest = stalls.iter().map(|stall| stall.total()).fold(0, u64::max);
        if largest == 0 {
            return Self::default();
        }
        let spans = u64::from(cycle_clocks.max(1))..;
        let per_clock = stalls.iter().zip(spans).map(|(stall, span)| stall.total().div_ceil(span));
        let (steepest, clock) = (per_clock.fold(0, u64::max), u64::from(Stall::CLOCK));
        let (packed, mut hasher) = (stalls.map(Stall::pack), DefaultHasher::new());
        packed.hash(&mut hasher);
        let pace = Pace {
            share: (clock << PACE_BITS) / (clock + steepest),
            slack: largest.div_ceil(clock) + 2,
            longest_span: (LARGEST_SUM - 2 * u64::from(LARGEST_STALL)) / steepest,
        };
        Self { packed, fingerprint: hasher.finish() | 1, pace }
    }

    /// The stall of a bus cycle that follows so many idle clocks.
    #[inline]
    pub fn after(&self, idle_clocks: u8) -> Stall {
        Stall::unpack(self.packed[usize::from(idle_clocks)])
    }

    /// The packed stalls of so many cycles in a row.
    #[inline(always)]
    pub(crate) fn of_cycles(&self, cycles: u64, idle_clocks: u8) -> u64 {
        self.packed[usize::from(idle_clocks)] + (cycles - 1) * self.packed[0]
    }
}

impl Default for StallTable {
    fn default() -> Self {
        Self { packed: [0; 256], fingerprint: 0, pace: Pace::FULL }
    }
}

impl fmt::Debug for StallTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StallTable").field("first", &self.after(0)).finish_non_exhaustive()
    }
}
