//! For a profiler: counts each step of a tree, and logs the end of each leg.

use std::mem::offset_of;

use cranelift_codegen::ir::types::{I16, I64};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::emitter::Emitter;
use super::registers::SP;
use super::values::Values;
use crate::isa::instruction::Size;
use crate::observer::LegEnd;
use crate::translator::frame::{Counter, Frame};
use crate::translator::tallies::{Step, StepCounts};

/// Adds to one field of the counts of a step that exists.
fn add_to_counts(values: &mut Values, frame: Value, step: usize, field: usize, amount: Value) {
    let counts = values.load(I64, frame, offset_of!(Frame, step_counts) as i32);
    let place = (step * size_of::<StepCounts>() + field) as i32;
    let before = values.load(I64, counts, place);
    let after = values.add(before, amount);
    values.store(after, counts, place);
}

pub(super) fn count_departure(values: &mut Values, frame: Value, step: usize) {
    let one = values.constant(I64, 1);
    add_to_counts(values, frame, step, offset_of!(StepCounts, departures), one);
}

impl Emitter<'_> {
    pub(super) fn add_step(&mut self, address: u32, mut clocks: u32) {
        let step = self.steps.len();
        match self.path.data_clocks.map(|value| (value, self.values.as_constant(value))) {
            Some((_, Some(known))) => clocks += known as u32,
            Some((unknown, None)) => {
                let amount = self.values.zero_extend(unknown, I64);
                let field = offset_of!(StepCounts, data_clocks);
                add_to_counts(&mut self.values, self.frame, step, field, amount);
            }
            None => {}
        }
        self.steps.push(Step { address, clocks, parent: self.path.last_step.replace(step) });
    }

    /// The instruction at `last` has been charged, and leads to `next`.
    pub(super) fn end_leg(&mut self, last: u32, next: Value) {
        const LOGGED: i32 = offset_of!(Frame, legs_logged) as i32;
        let sp = self.register(SP, Size::Long);
        let values = &mut self.values;
        let path = &self.path;
        let increment = Counter::increment(path.clocks, path.ram_cycles, path.instructions);
        let increment = values.constant(I64, increment);
        let progress = values.add(path.counter, increment);
        // The log has a place for every word.
        let logged = values.load(I16, self.frame, LOGGED);
        let index = values.cursor.ins().uextend(I64, logged);
        let offset = values.cursor.ins().imul_imm(index, size_of::<LegEnd>() as i64);
        let log = values.load(I64, self.frame, offset_of!(Frame, leg_log) as i32);
        let place = values.index(log, offset);
        let last = values.long(last);
        values.store(progress, place, offset_of!(LegEnd, progress) as i32);
        values.store(last, place, offset_of!(LegEnd, last) as i32);
        values.store(next, place, offset_of!(LegEnd, next) as i32);
        values.store(sp, place, offset_of!(LegEnd, sp) as i32);
        let logged = values.cursor.ins().iadd_imm(logged, 1);
        values.store(logged, self.frame, LOGGED);
    }
}
