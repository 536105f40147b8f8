//! The free addresses of one heap.

use std::collections::BTreeMap;
use std::ops::Range;

/// From which end of a heap to take. Palm OS keeps fixed chunks away from movable ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Low,
    High,
}

#[derive(Clone, Debug)]
pub(crate) struct Arena {
    pub(crate) bounds: Range<u32>,
    /// The end of each gap by its start. No two gaps touch.
    gaps: BTreeMap<u32, u32>,
    free_bytes: u32,
    /// Between what has ever been taken from the low end and what from the high end.
    untouched: Range<u32>,
}

impl Arena {
    pub(crate) fn new(bounds: Range<u32>) -> Self {
        let (gaps, untouched) = (BTreeMap::new(), bounds.clone());
        let mut arena = Self { bounds: bounds.clone(), gaps, free_bytes: 0, untouched };
        arena.release(bounds);
        arena
    }

    pub(crate) fn free_bytes(&self) -> u32 {
        self.free_bytes
    }

    /// The size of the smallest heap in which everything so far would have had the same place.
    pub(crate) fn peak_bytes(&self) -> u32 {
        (self.bounds.len() - self.untouched.len()) as u32
    }

    /// Counts `range` toward the peak.
    pub(crate) fn touch(&mut self, range: Range<u32>, from: End) {
        match from {
            End::Low => self.untouched.start = self.untouched.start.max(range.end),
            End::High => self.untouched.end = self.untouched.end.min(range.start),
        }
    }

    pub(crate) fn largest_gap(&self) -> u32 {
        self.gaps.iter().map(|(start, end)| end - start).max().unwrap_or(0)
    }

    /// Takes `size` bytes from the first gap that has them, and returns their start.
    pub(crate) fn take(&mut self, size: u32, from: End) -> Option<u32> {
        let mut fitting = self.gaps.iter().filter(|&(start, end)| end - start >= size);
        let start = match from {
            End::Low => *fitting.next()?.0,
            End::High => fitting.next_back()?.1 - size,
        };
        self.reserve(start..start + size);
        self.touch(start..start + size, from);
        Some(start)
    }

    pub(crate) fn is_free(&self, range: Range<u32>) -> bool {
        self.gaps.range(..=range.start).next_back().is_some_and(|(_, &end)| end >= range.end)
    }

    /// Takes whatever is free of `range`.
    pub(crate) fn reserve(&mut self, range: Range<u32>) {
        while let Some((&start, &end)) = self.gaps.range(..range.end).next_back()
            && end > range.start
            && !range.is_empty()
        {
            self.gaps.remove(&start);
            self.free_bytes -= end.min(range.end) - start.max(range.start);
            let remains = [(start, range.start), (range.end, end)];
            self.gaps.extend(remains.into_iter().filter(|(start, end)| start < end));
        }
    }

    /// Gives back bytes that were taken.
    pub(crate) fn release(&mut self, range: Range<u32>) {
        self.free_bytes += range.end - range.start;
        let end = self.gaps.remove(&range.end).unwrap_or(range.end);
        let before = self.gaps.range(..range.start).next_back();
        let joined = before.filter(|&(_, &end)| end == range.start);
        self.gaps.insert(joined.map_or(range.start, |(&start, _)| start), end);
    }
}
