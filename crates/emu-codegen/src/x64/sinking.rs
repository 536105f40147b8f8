//! Moves an operation that only cold code needs into that code. Mostly it is a flag for an exit.

use super::schedule::{Schedule, Step};
use crate::{Op, Value};

impl Schedule<'_> {
    pub(super) fn sink_into_cold_code(&mut self) {
        let is_sunk = self.find_sinkable();
        let (steps, is_cold) = (std::mem::take(&mut self.steps), std::mem::take(&mut self.is_cold));
        let mut positions = Vec::with_capacity(steps.len() + 1);
        // By value: the latest straight stretch that has computed it.
        let (mut computed_in, mut stretch) = (vec![0; is_sunk.len()], 1);
        for (&step, &is_cold) in steps.iter().zip(&is_cold) {
            positions.push(self.steps.len() as u32);
            if is_cold {
                self.list_sunk_operands(step, &is_sunk, &mut computed_in, stretch);
            }
            match step {
                Step::Op(value) if is_sunk[value.index()] => continue,
                Step::Op(_) => {}
                Step::End(..) => stretch += 1,
            }
            self.steps.push(step);
            self.is_cold.resize(self.steps.len(), is_cold);
        }
        positions.push(self.steps.len() as u32);
        let ends = self.trees.iter_mut().flatten().flat_map(|own| [&mut own.start, &mut own.end]);
        ends.chain(&mut self.sides).for_each(|own| *own = positions[*own as usize]);
    }

    fn list_sunk_operands(
        &mut self,
        step: Step,
        is_sunk: &[bool],
        computed_in: &mut [u32],
        stretch: u32,
    ) {
        let mut wanted = Vec::new();
        self.for_each_read(step, |value| {
            wanted.extend(Some(self.holder(value)).filter(|own| is_sunk[own.index()]))
        });
        for value in wanted {
            if std::mem::replace(&mut computed_in[value.index()], stretch) != stretch {
                self.list_sunk_operands(Step::Op(value), is_sunk, computed_in, stretch);
                self.steps.push(Step::Op(value));
            }
        }
    }

    /// By value. One that nothing needs counts too, if it is of such a kind.
    fn find_sinkable(&self) -> Vec<bool> {
        let count = self.function.values().len();
        let (mut is_sunk, mut is_needed_hot) = (vec![false; count], vec![false; count]);
        let hot_steps = self.steps.iter().zip(&self.is_cold).rev().filter(|own| !own.1);
        for (&step, _) in hot_steps {
            if let Step::Op(value) = step
                && (self.holder(value) != value
                    || !is_needed_hot[value.index()] && self.has_one_input(value))
            {
                is_sunk[value.index()] = true;
                continue;
            }
            self.for_each_read(step, |value| is_needed_hot[self.holder(value).index()] = true);
        }
        is_sunk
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
