//! One path through a tree: its registers, flags and counts so far.

use std::mem::offset_of;

use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, Value};

use super::checks::Lap;
use super::flags::LazyFlags;
use super::legs::count_departure;
use super::registers::RegisterFile;
use super::stalls::Stalls;
use super::stored::Stored;
use super::values::Values;
use crate::translator::assumptions::Assumptions;
use crate::translator::frame::{Counter, Frame};
use crate::translator::passage::Passage;
use crate::translator::region::Region;

/// The ways into a tree.
#[derive(Clone)]
pub(super) struct Head {
    /// It takes the counter and, if there are stalls, [`Stalls::CARRIED`]. All else is in the frame.
    pub(super) block: Block,
    pub(super) prepaid: Option<u8>,
    /// A block past the check of the budget. It also takes the registers of the passage.
    pub(super) shortcut: Option<(Block, Passage)>,
}

impl Head {
    pub(super) fn new(
        values: &mut Values,
        region: &Region,
        address: u32,
        assumptions: &Assumptions,
    ) -> Self {
        let stalls: &[_] = if assumptions.has_stalls() { &Stalls::CARRIED } else { &[] };
        let block = values.new_block(&[&[I64], stalls].concat());
        let prepaid = region.prepaid_at(address, assumptions);
        let shortcut =
            region.passage_to(address).filter(|_| assumptions.chains).map(|mut passage| {
                // A stall that is not prepaid is looked up by the idle clocks.
                passage.may_leave_at_once |= prepaid.is_none();
                let stalls = stalls.iter().take(1 + usize::from(passage.may_leave_at_once));
                let registers = passage.carried.iter().map(|_| &I64);
                let types: Vec<_> =
                    [&I64].into_iter().chain(stalls).chain(registers).copied().collect();
                (values.new_block(&types), passage)
            });
        Self { block, prepaid, shortcut }
    }
}

/// What is known at one point on one path through a tree.
#[derive(Clone)]
pub(super) struct Path<'a> {
    frame: Value,
    pub(super) registers: RegisterFile,
    pub(super) flags: LazyFlags,
    pub(super) stored: Stored,
    /// The counter at the head, less the clocks that depended on data.
    pub(super) counter: Value,
    /// The most that those can be, in this lap.
    pub(super) variable_clocks: u32,
    pub(super) lap: Lap,
    /// In instructions.
    pub(super) lap_length: usize,
    pub(super) clocks: u32,
    pub(super) ram_cycles: u32,
    pub(super) rom_cycles: u32,
    pub(super) instructions: u32,
    /// In profiled code, until it has been counted.
    pub(super) last_step: Option<usize>,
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
            frame,
            registers: RegisterFile::new(frame),
            flags: LazyFlags::new(frame),
            stored: Stored::default(),
            counter,
            variable_clocks: 0,
            lap: Lap::First(0),
            lap_length: 0,
            clocks: 0,
            ram_cycles: 0,
            rom_cycles: 0,
            instructions: 0,
            last_step: None,
            stalls,
            data_clocks: None,
            ranges: Vec::new(),
            floors: Vec::new(),
            stretch: 0,
        }
    }

    /// Adds the path's counts so far to its counter.
    pub(super) fn count(&mut self, values: &mut Values) {
        let counts = [&mut self.clocks, &mut self.ram_cycles, &mut self.instructions];
        let [clocks, bus_cycles, instructions] = counts.map(std::mem::take);
        if instructions > 0 {
            let increment = Counter::increment(clocks, bus_cycles, instructions);
            let increment = values.constant(I64, increment);
            self.counter = values.add(self.counter, increment);
        }
        if self.rom_cycles > 0 {
            let place = offset_of!(Frame, rom_cycles) as i32;
            let before = values.load(I32, self.frame, place);
            let after = values.offset(before, std::mem::take(&mut self.rom_cycles));
            values.store(after, self.frame, place);
        }
        if let Some(step) = self.last_step.take() {
            count_departure(values, self.frame, step);
        }
    }

    /// Brings the registers in the frame up to date, and returns the counter.
    pub(super) fn settle(mut self, values: &mut Values) -> Value {
        self.flags.store_changed(values);
        self.registers.store_changed(values);
        self.count(values);
        self.counter
    }

    /// As [`settle`](Self::settle), with the stalls, for a way out of the tree that is no head.
    pub(super) fn leave(self, values: &mut Values) -> Value {
        if let Some(stalls) = self.stalls {
            stalls.leave(values);
        }
        self.settle(values)
    }
}
