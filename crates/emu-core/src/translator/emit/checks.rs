//! The checks that a tree has collected, whose tests are written when it is done.

use std::ops::Range;

use emu_codegen::{Block, Value};

use crate::Direction;
use crate::bus::ram::CODE_MARK;
use crate::isa::instruction::Size;

/// A place where the code may leave for the interpreter. Its test is written when the tree is
/// done, so that one test can serve later instructions too.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    /// The unfinished block that will end with the test.
    pub(super) test: Block,
    pub(super) pass: Block,
    pub(super) exit: Block,
    pub(super) stretch: u32,
}

/// Checks `lowest`, the least value that A7 takes near one root until the next branch.
pub(super) struct FloorCheck {
    pub(super) checkpoint: Checkpoint,
    pub(super) root: Option<Value>,
    pub(super) lowest: u32,
}

pub(super) struct RangeCheck {
    pub(super) checkpoint: Checkpoint,
    /// The anchor is `root + offset`. It lies inside RAM once the check has passed.
    pub(super) root: Option<Value>,
    pub(super) offset: u32,
    pub(super) anchor: Value,
    pub(super) extent: Extent,
}

/// The bytes that some accesses touch, as distances from an anchor.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Extent {
    pub(super) touched: Range<i32>,
    pub(super) written: Option<Range<i32>>,
    /// The anchor's low bit, if it matters.
    pub(super) parity: Option<i32>,
}

impl Extent {
    pub(super) fn new(distance: i32, length: u32, size: Size, direction: Direction) -> Self {
        let touched = distance..distance + length as i32;
        let written = (direction == Direction::Write).then(|| touched.clone());
        Self { touched, written, parity: (size != Size::Byte).then_some(distance & 1) }
    }

    /// Both together, if one check can serve them. After a branch the later access may never
    /// happen, so it must not make the check fail for a pointer that is merely odd or read-only.
    pub(super) fn join(&self, later: &Self, after_branch: bool) -> Option<Self> {
        let parity = self.parity.or(later.parity);
        let written = match (&self.written, &later.written) {
            (Some(first), Some(second)) => Some(hull(first, second)),
            (first, second) => first.clone().or(second.clone()),
        };
        let stricter = parity != self.parity || written.is_some() != self.written.is_some();
        let fits = later.parity.is_none_or(|wanted| Some(wanted) == parity)
            && written.as_ref().is_none_or(|range| range.len() <= CODE_MARK.into())
            && !(after_branch && stricter);
        fits.then(|| Self { touched: hull(&self.touched, &later.touched), written, parity })
    }
}

pub(super) fn hull(a: &Range<i32>, b: &Range<i32>) -> Range<i32> {
    a.start.min(b.start)..a.end.max(b.end)
}
