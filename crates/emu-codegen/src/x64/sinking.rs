//! Drops the operations that nothing needs, and moves those that only cold code needs into that code.
//! Mostly they are the flags for an exit.

use super::schedule::{Schedule, Step};
use crate::{Op, Value};

/// Where a value is computed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Dropped,
    /// In each straight stretch of cold code that reads it. This is the number of the latest.
    Sunk(u32),
    Kept,
}

impl Schedule<'_> {
    pub(super) fn drop_and_sink(&mut self) {
        let mut fates = self.fates();
        let (steps, is_cold) = (std::mem::take(&mut self.steps), std::mem::take(&mut self.is_cold));
        let (mut positions, mut stretch) = (Vec::with_capacity(steps.len() + 1), 1);
        for (&step, &is_cold) in steps.iter().zip(&is_cold) {
            positions.push(self.steps.len() as u32);
            if matches!(step, Step::Op(value) if fates[value.index()] != Fate::Kept) {
                continue;
            }
            self.list_sunk_operands(step, &mut fates, stretch);
            stretch += u32::from(matches!(step, Step::End(..)));
            self.steps.push(step);
            self.is_cold.resize(self.steps.len(), is_cold);
        }
        positions.push(self.steps.len() as u32);
        let ends = self.trees.iter_mut().flatten().flat_map(|own| [&mut own.start, &mut own.end]);
        ends.chain(&mut self.sides).for_each(|own| *own = positions[*own as usize]);
    }

    fn list_sunk_operands(&mut self, step: Step, fates: &mut [Fate], stretch: u32) {
        let mut lacking = Vec::new();
        self.for_each_read(step, |value| {
            let holder = self.holder(value);
            if let Fate::Sunk(latest) = &mut fates[holder.index()]
                && std::mem::replace(latest, stretch) != stretch
            {
                lacking.push(holder);
            }
        });
        // Each one's input has a lower number.
        lacking.sort_by_key(|value| value.index());
        for value in lacking {
            self.list_sunk_operands(Step::Op(value), fates, stretch);
            self.steps.push(Step::Op(value));
        }
    }

    /// By value. Going backwards, each one's readers have been seen before it.
    fn fates(&self) -> Vec<Fate> {
        let mut fates = vec![Fate::Dropped; self.function.values().len()];
        for (&step, &is_cold) in self.steps.iter().zip(&self.is_cold).rev() {
            let mut runs_hot = !is_cold;
            if let Step::Op(value) = step {
                let fate = &mut fates[value.index()];
                match fate {
                    _ if self.function.op(value).has_effect() => *fate = Fate::Kept,
                    Fate::Dropped => continue,
                    Fate::Sunk(_) if !is_cold && self.has_one_input(value) => runs_hot = false,
                    _ => *fate = Fate::Kept,
                }
            }
            self.for_each_read(step, |value| match &mut fates[self.holder(value).index()] {
                fate if runs_hot => *fate = Fate::Kept,
                fate @ Fate::Dropped => *fate = Fate::Sunk(0),
                _ => {}
            });
        }
        // These are in no block.
        let is_given =
            |&own: &Value| matches!(self.function.op(own), Op::Parameter | Op::Constant(_));
        self.function.values().filter(is_given).for_each(|own| fates[own.index()] = Fate::Kept);
        fates
    }

    /// Then its input can wait in its place, and no more registers are needed than before.
    fn has_one_input(&self, value: Value) -> bool {
        let is_constant = |own| self.function.as_constant(own).is_some();
        match *self.function.op(value) {
            Op::CountOnes(_) | Op::SwapBytes(_) => true,
            Op::Narrow(_) | Op::ZeroExtend(_) | Op::SignExtend(_) => true,
            Op::Arithmetic(_, a, b) | Op::Shift(_, a, b) | Op::Compare(_, a, b) => {
                is_constant(a) || is_constant(b)
            }
            _ => false,
        }
    }
}
