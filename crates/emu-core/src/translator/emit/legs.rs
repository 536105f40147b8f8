//! For a profiler: counts each step of a tree, and logs the end of each leg.

use std::mem::offset_of;

use emu_codegen::Type::{I16, I64};
use emu_codegen::{Op, Place, Value};

use super::emitter::Emitter;
use super::path::PROGRESS;
use super::registers::SP;
use super::values::{Values, in_frame};
use crate::isa::instruction::Size;
use crate::observer::LegEnd;
use crate::translator::tallies::{Step, StepCounts};

/// Adds to one field of the counts of a step that exists.
fn add_to_counts(values: &mut Values, step: usize, field: usize, amount: Value) {
    let counts = values.load(I64, in_frame!(step_counts));
    let place = Place::Host(counts, (step * size_of::<StepCounts>() + field) as i32);
    let before = values.load(I64, place);
    let after = values.add(before, amount);
    values.store(place, after);
}

pub(super) fn count_departure(values: &mut Values, step: usize) {
    let one = values.constant(I64, 1);
    add_to_counts(values, step, offset_of!(StepCounts, departures), one);
}

impl Emitter<'_> {
    pub(super) fn add_step(&mut self, address: u32, mut clocks: u32) {
        let step = self.steps.len();
        match self.path.data_clocks.map(|value| (value, self.values.as_constant(value))) {
            Some((_, Some(known))) => clocks += known as u32,
            Some((unknown, None)) => {
                let amount = self.values.zero_extend(unknown, I64);
                let field = offset_of!(StepCounts, data_clocks);
                add_to_counts(&mut self.values, step, field, amount);
            }
            None => {}
        }
        self.steps.push(Step { address, clocks, parent: self.path.last_step.replace(step) });
    }

    /// The instruction at `last` has been charged, and leads to `next`.
    pub(super) fn end_leg(&mut self, last: u32, next: Value) {
        let sp = self.register(SP, Size::Long);
        let (path, values) = (&mut self.path, &mut self.values);
        let (counted, since) =
            (values.plain(I64, Op::Counted(PROGRESS)), values.constant(I64, path.progress.pack()));
        let mut progress = values.add(counted, since);
        if let Some(clocks) = path.variable_clocks(values) {
            let clocks = values.zero_extend(clocks, I64);
            progress = values.add(progress, clocks);
        }
        // The log has a place for every word.
        let (log, logged) =
            (values.load(I64, in_frame!(leg_log)), values.load(I16, in_frame!(legs_logged)));
        let entry = values.index(log, logged, size_of::<LegEnd>());
        let fields = [
            (offset_of!(LegEnd, progress), progress),
            (offset_of!(LegEnd, last), values.long(last)),
            (offset_of!(LegEnd, next), next),
            (offset_of!(LegEnd, sp), sp),
        ];
        for (field, value) in fields {
            values.store(Place::Host(entry, field as i32), value);
        }
        let one = values.like(logged, 1);
        let logged = values.add(logged, one);
        values.store(in_frame!(legs_logged), logged);
    }
}
