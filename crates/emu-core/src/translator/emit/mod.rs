//! From a region to a function in Cranelift's IR.

mod arithmetic;
mod checks;
mod clocks;
mod control;
mod data_movement;
mod emitter;
mod flags;
mod memory;
mod operands;
mod path;
mod registers;
mod shifts;
mod stack;
mod stalls;
mod values;

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{AbiParam, BlockArg, Function, InstBuilder, JumpTableData};

use super::assumptions::Assumptions;
use super::frame::Frame;
use super::profile::ENTRY;
use super::region::Region;
use crate::StallTable;
use emitter::Emitter;
use path::{Head, Path};
use stalls::Stalls;
use values::Values;

/// Fills an empty function, giving it the signature of [`Code`](super::backend::Code).
pub(super) fn emit(
    function: &mut Function,
    region: &Region,
    assumptions: &Assumptions,
    stall_table: &StallTable,
    slots: *const u32,
    first_entry: usize,
) {
    function.signature.params = vec![AbiParam::new(I64); 3];
    function.signature.returns = vec![AbiParam::new(I64)];
    let mut values = Values::new(function);
    let entry = values.new_block(&[I64; 3]);
    let carried_types: &[_] = if assumptions.has_stalls() { &Stalls::CARRIED } else { &[] };
    let [lookup, leave] = [&[&[I32, I64], carried_types].concat()[..], &[I32, I64]]
        .map(|parameters| values.new_block(parameters));
    let heads = region.heads.iter().map(|&head| {
        let block = values.new_block(&[&[I64], carried_types].concat());
        (head, Head { block, prepaid: region.prepaid_at(head, assumptions) })
    });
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
        ranges: Vec::new(),
        floors: Vec::new(),
        stretches: 0,
        longest_path: 0,
        stores: Vec::new(),
        start: (0, path.clone()),
        exit: None,
        path,
    };
    emitter.emit_lookup(slots, first_entry);
    emitter.emit_leave();
    region.heads.iter().for_each(|&head| emitter.emit_tree(head));
}

impl Emitter<'_> {
    /// The PC is even and inside RAM: it is an entry, or has passed `check_target`.
    fn emit_lookup(&mut self, slots: *const u32, first_entry: usize) {
        let values = &mut self.values;
        let [pc, counter] = values.resume(self.lookup);
        let (slots, offset) = (values.constant(I64, slots as u64), values.shift_left_by(pc, 1));
        let slot = values.index(slots, offset);
        let slot = values.load(I32, slot, 0);
        let tree = values.offset(slot, (ENTRY | first_entry as u32).wrapping_neg());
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

    /// A tree runs only if the budget covers its longest path.
    fn emit_tree(&mut self, head: u32) {
        let Head { block, prepaid } = self.heads[&head];
        let [counter] = self.values.resume(block);
        let stalls = self.assumptions.has_stalls().then(|| {
            let [_, total, idle_clocks] = self.values.resume(block);
            Stalls::new(self.stall_table, self.frame, [total, idle_clocks], prepaid)
        });
        self.path = Path::new(self.frame, counter, stalls);
        self.longest_path = 0;
        self.begin(head);
        let checkpoint = self.checkpoint();
        self.emit_path(head);

        self.finish(checkpoint, |emitter| {
            let budget = emitter.values.narrow(counter, I32);
            emitter.values.compare_to(IntCC::UnsignedLessThan, budget, emitter.longest_path.into())
        });
        std::mem::take(&mut self.ranges).iter().for_each(|check| self.finish_range(check));
        std::mem::take(&mut self.floors).iter().for_each(|check| self.finish_floor(check));
    }
}
