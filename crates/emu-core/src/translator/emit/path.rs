//! One path through a tree: its registers, flags and counts so far.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, Value};

use super::flags::LazyFlags;
use super::registers::RegisterFile;
use super::stalls::Stalls;
use super::values::Values;
use crate::translator::frame::Counter;

/// The way into a tree.
#[derive(Clone, Copy)]
pub(super) struct Head {
    /// It takes the counter and, if there are stalls, [`Stalls::CARRIED`].
    pub(super) block: Block,
    pub(super) prepaid: Option<u8>,
}

/// What is known at one point on one path through a tree.
#[derive(Clone)]
pub(super) struct Path<'a> {
    pub(super) registers: RegisterFile,
    pub(super) flags: LazyFlags,
    /// The counter at the head, less the clocks that depended on data.
    pub(super) counter: Value,
    /// The most that those can be.
    pub(super) variable_clocks: u32,
    pub(super) clocks: u32,
    pub(super) bus_cycles: u32,
    pub(super) instructions: u32,
    pub(super) stalls: Option<Stalls<'a>>,
    /// The idle clocks that the current instruction's data add.
    pub(super) data_clocks: Option<Value>,
    /// The range checks and the stack checks passed on the way here.
    pub(super) ranges: Vec<usize>,
    pub(super) floors: Vec<usize>,
    /// Numbers the stretch since the last branch.
    pub(super) stretch: u32,
}

impl<'a> Path<'a> {
    pub(super) fn new(frame: Value, counter: Value, stalls: Option<Stalls<'a>>) -> Self {
        Self {
            registers: RegisterFile::new(frame),
            flags: LazyFlags::new(frame),
            counter,
            variable_clocks: 0,
            clocks: 0,
            bus_cycles: 0,
            instructions: 0,
            stalls,
            data_clocks: None,
            ranges: Vec::new(),
            floors: Vec::new(),
            stretch: 0,
        }
    }

    /// Brings the registers in the frame up to date, and returns the counter.
    pub(super) fn settle(mut self, values: &mut Values) -> Value {
        self.flags.store_changed(values);
        self.registers.store_changed(values);
        let increment = Counter::increment(self.clocks, self.bus_cycles, self.instructions);
        let increment = values.constant(I64, increment);
        values.add(self.counter, increment)
    }

    /// As [`settle`](Self::settle), with the stalls, for a way out of the tree that is no head.
    pub(super) fn leave(self, values: &mut Values) -> Value {
        if let Some(stalls) = self.stalls {
            stalls.leave(values);
        }
        self.settle(values)
    }

    pub(super) fn enter(self, values: &mut Values, head: Head) {
        let carried = self.stalls.map(|stalls| stalls.enter_head(values, head.prepaid));
        let counter = self.settle(values);
        values.jump(head.block, [counter].into_iter().chain(carried.into_iter().flatten()));
    }
}
