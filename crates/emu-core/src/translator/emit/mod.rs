//! From a region to a function in Cranelift's IR.

mod arithmetic;
mod checks;
mod clocks;
mod control;
mod data_movement;
mod emitter;
mod flags;
mod heads;
#[cfg(test)]
mod known_bits_tests;
mod legs;
mod memory;
mod operands;
mod path;
mod registers;
mod rom;
mod shifts;
mod stack;
mod stalls;
mod stored;
mod values;

use std::mem::offset_of;

use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{BlockArg, Function, InstBuilder, JumpTableData};

use super::assumptions::{Assumptions, Memory};
use super::frame::Frame;
use super::region::Region;
use super::tallies::Step;
use emitter::Emitter;
use path::{Head, Path};
pub(super) use stalls::StallLookup;
use stalls::Stalls;
use values::Values;

/// Fills a function that takes the frame, the RAM's base and a counter, and returns the counter.
/// Returns the steps that it counts.
pub(super) fn emit(
    function: &mut Function,
    region: &Region,
    assumptions: &Assumptions,
    stall_table: &StallLookup,
) -> Vec<Step> {
    let mut values = Values::new(function);
    let entry = values.new_block(&[I64; 3]);
    let carried_types: &[_] = if assumptions.has_stalls() { &Stalls::CARRIED } else { &[] };
    let [lookup, leave] = [&[&[I32, I64], carried_types].concat()[..], &[I32, I64]]
        .map(|parameters| values.new_block(parameters));
    let heads = region.heads.iter();
    let heads = heads.map(|&head| (head, Head::new(&mut values, region, head, assumptions)));
    let heads = heads.collect();
    let [frame, memory, counter] = values.resume(entry);
    let pc = values.load(I32, frame, offset_of!(Frame, pc) as i32);
    let carried = assumptions.has_stalls().then(|| Stalls::load(&mut values, frame));
    values.jump(lookup, [pc, counter].into_iter().chain(carried.into_iter().flatten()));

    let path = Path::new(frame, counter, None);
    let mut emitter = Emitter {
        values,
        region,
        assumptions,
        stall_table,
        frame,
        memory,
        heads,
        lookup,
        leave,
        budgets: Vec::new(),
        ranges: Vec::new(),
        floors: Vec::new(),
        stretches: 0,
        laps: Default::default(),
        steps: Vec::new(),
        stores: Vec::new(),
        start: (0, path.clone()),
        exit: None,
        path,
    };
    emitter.emit_lookup();
    emitter.emit_leave();
    emitter.emit_trees();
    emitter.steps
}

impl Emitter<'_> {
    /// The PC is even and inside the region's memory: it is an entry, or has passed `check_target`. It is clamped all
    /// the same, so that the host's safety does not rest on that.
    fn emit_lookup(&mut self) {
        let values = &mut self.values;
        let [pc, counter] = values.resume(self.lookup);
        let Assumptions { ram_size, rom, .. } = *self.assumptions;
        let (to_slots, end) = match self.region.home {
            Memory::Ram => (0, ram_size),
            Memory::Rom => (ram_size.wrapping_sub(rom.base.0), ram_size + rom.length),
        };
        let place = values.offset(pc, to_slots);
        let (word, last) = (values.shift_right_by(place, 1), values.long(end / 2 - 1));
        let word = values.cursor.ins().umin(word, last);
        let word = values.zero_extend(word, I64);
        let offset = values.shift_left_by(word, size_of::<u32>().ilog2());
        let slots = values.load(I64, self.frame, offset_of!(Frame, slots) as i32);
        let slot = values.index(slots, offset);
        let slot = values.load(I32, slot, 0);
        let first = values.load(I32, self.frame, offset_of!(Frame, first_slot) as i32);
        let tree = values.subtract(slot, first);
        let dfg = &mut values.cursor.func.dfg;
        let elsewhere = dfg.block_call(self.leave, &[pc.into(), counter.into()]);
        let after_pc = dfg.block_params(self.lookup)[1..].iter();
        let arguments: Vec<BlockArg> = after_pc.map(|&value| value.into()).collect();
        let trees = self.heads.values().map(|head| dfg.block_call(head.block, &arguments));
        let table = JumpTableData::new(elsewhere, &trees.collect::<Vec<_>>());
        let table = values.cursor.func.create_jump_table(table);
        values.cursor.ins().br_table(tree, table);
    }

    fn emit_leave(&mut self) {
        let [pc, counter] = self.values.resume(self.leave);
        self.values.store(pc, self.frame, offset_of!(Frame, pc) as i32);
        self.values.cursor.ins().return_(&[counter]);
    }
}
