//! A function's trees as one list of steps, and where in it each value is needed.
//!
//! Each subtree is a range of the list, with its likeliest path first. So a value is alive wherever it
//! has a later use in the same range, and its next use there tells how soon it is likely to be needed.

use std::ops::Range;

use crate::Type::{I32, I64};
use crate::{Arithmetic, Block, End, Function, Op, Value};

#[derive(Clone, Copy)]
pub(super) enum Step {
    Op(Value),
    /// With the index of its first entry in [`Schedule::sides`]. A branch's likelier block follows it.
    End(Block, u32),
}

#[derive(Clone, Copy, Default)]
struct Use {
    position: u32,
    /// Whether it is worth a register.
    is_pressing: bool,
}

pub(super) struct Schedule<'f> {
    pub(super) function: &'f Function,
    pub(super) steps: Vec<Step>,
    /// For each step.
    pub(super) is_cold: Vec<bool>,
    /// Where the other blocks of each branch or switch start.
    pub(super) sides: Vec<u32>,
    /// The roots that can be reached.
    pub(super) roots: Vec<Block>,
    /// The steps of each root, by block.
    pub(super) trees: Vec<Option<Range<u32>>>,
    /// By value: the one whose register serves for it too.
    holders: Vec<Value>,
    /// Each holder's uses in order, one holder after another.
    uses: Vec<Use>,
    first_uses: Vec<u32>,
    /// By holder: the parameter, of a root, that it is likely to end as.
    destinies: Vec<Option<(Block, u8)>>,
}

impl<'f> Schedule<'f> {
    pub(super) fn new(function: &'f Function) -> Self {
        let mut schedule = Self {
            function,
            steps: Vec::new(),
            is_cold: Vec::new(),
            sides: Vec::new(),
            roots: vec![Function::ENTRY],
            trees: vec![None; function.blocks.len()],
            holders: holders(function),
            uses: Vec::new(),
            first_uses: Vec::new(),
            destinies: vec![None; function.values().len()],
        };
        let mut done = 0;
        while let Some(&root) = schedule.roots.get(done) {
            schedule.list_tree(root);
            done += 1;
        }
        schedule.drop_and_sink();
        schedule.find_uses();
        schedule
    }

    fn list_tree(&mut self, root: Block) {
        let (function, start) = (self.function, self.steps.len() as u32);
        let mut waiting = vec![(root, false, None)];
        while let Some((block, was_cold, side)) = waiting.pop() {
            if let Some(side) = side {
                self.sides[side as usize] = self.steps.len() as u32;
            }
            let (is_cold, first_side) = (was_cold || function.is_cold(block), self.sides.len());
            self.steps.extend(function.block(block).body.iter().map(|&value| Step::Op(value)));
            let (sides, next) = match function.end(block) {
                End::Jump(next, arguments) if arguments.is_empty() => {
                    self.is_cold.resize(self.steps.len(), is_cold);
                    waiting.push((*next, is_cold, None));
                    continue;
                }
                End::Jump(target, _) => {
                    if self.trees[target.0 as usize].is_none() {
                        self.trees[target.0 as usize] = Some(0..0);
                        self.roots.push(*target);
                    }
                    (&[][..], None)
                }
                End::Branch { then, otherwise, usually_holds, .. } => match usually_holds {
                    true => (std::slice::from_ref(otherwise), Some(*then)),
                    false => (std::slice::from_ref(then), Some(*otherwise)),
                },
                End::Switch(_, cases) => (&cases[..], None),
                End::Return(_) => (&[][..], None),
            };
            self.steps.push(Step::End(block, first_side as u32));
            self.is_cold.resize(self.steps.len(), is_cold);
            self.sides.resize(first_side + sides.len(), 0);
            for (number, &side) in sides.iter().enumerate().rev() {
                waiting.push((side, is_cold, Some((first_side + number) as u32)));
            }
            waiting.extend(next.map(|next| (next, is_cold, None)));
        }
        self.trees[root.0 as usize] = Some(start..self.steps.len() as u32);
    }

    fn find_uses(&mut self) {
        let function = self.function;
        let mut counts = vec![0u32; self.holders.len() + 1];
        let mut found = Vec::with_capacity(2 * self.steps.len());
        for (position, &step) in self.steps.iter().enumerate().rev() {
            let mut is_pressing = !self.is_cold[position];
            match step {
                Step::Op(value) => {
                    let op = function.op(value);
                    is_pressing &= !matches!(op, Op::Put(..));
                    if let Op::Arithmetic(_, left, _) | Op::Shift(_, left, _) | Op::Merge(left, _) =
                        *op
                    {
                        let (own, left) = (self.destinies[value.index()], self.holder(left));
                        self.destinies[left.index()] = self.destinies[left.index()].or(own);
                    }
                }
                Step::End(block, _) => {
                    if let (End::Jump(target, arguments), true) = (function.end(block), is_pressing)
                    {
                        for (number, &argument) in (0..).zip(arguments) {
                            let holder = self.holder(argument);
                            self.destinies[holder.index()] = Some((*target, number));
                        }
                    }
                }
            }
            self.for_each_read(step, |value| {
                let holder = self.holder(value).index();
                counts[holder] += 1;
                found.push((holder as u32, Use { position: position as u32, is_pressing }));
            });
        }
        let mut total = 0;
        for count in &mut counts {
            total += *count;
            *count = total;
        }
        self.uses = vec![Use::default(); found.len()];
        for (holder, own) in found {
            counts[holder as usize] -= 1;
            self.uses[counts[holder as usize] as usize] = own;
        }
        self.first_uses = counts;
    }

    /// A comparison is made where it decides, so that its result can stay in the host's flags.
    #[inline]
    pub(super) fn for_each_read(&self, step: Step, mut visit: impl FnMut(Value)) {
        let condition = match step {
            Step::Op(value) => match *self.function.op(value) {
                Op::Select(condition, then, otherwise) => {
                    [then, otherwise].into_iter().for_each(&mut visit);
                    condition
                }
                ref op => return op.for_each_operand(visit),
            },
            Step::End(block, _) => match self.function.end(block) {
                End::Jump(_, arguments) => return arguments.iter().copied().for_each(visit),
                End::Switch(only, _) | End::Return(only) => return visit(*only),
                End::Branch { condition, .. } => *condition,
            },
        };
        match *self.function.op(condition) {
            Op::Compare(_, left, right) => [left, right].into_iter().for_each(visit),
            _ => visit(condition),
        }
    }

    #[inline]
    pub(super) fn holder(&self, value: Value) -> Value {
        self.holders[value.index()]
    }

    #[inline]
    fn uses(&self, holder: Value) -> &[Use] {
        let index = holder.index();
        &self.uses[self.first_uses[index] as usize..self.first_uses[index + 1] as usize]
    }

    #[inline]
    fn uses_in(&self, holder: Value, steps: Range<u32>) -> impl Iterator<Item = &Use> {
        let uses = self.uses(holder);
        let later = &uses[uses.partition_point(|own| own.position < steps.start)..];
        later.iter().take_while(move |own| own.position < steps.end)
    }

    #[inline]
    pub(super) fn is_used_in(&self, holder: Value, steps: Range<u32>) -> bool {
        self.uses_in(holder, steps).next().is_some()
    }

    /// The first of these steps that would be slower without the value in a register.
    pub(super) fn next_pressing_use(&self, holder: Value, steps: Range<u32>) -> Option<u32> {
        self.uses_in(holder, steps).find(|own| own.is_pressing).map(|own| own.position)
    }

    pub(super) fn destiny(&self, holder: Value) -> Option<(Block, u8)> {
        self.destinies[holder.index()]
    }
}

/// A byte or a word may have anything above it in its register, so most changes of width take no code.
fn holders(function: &Function) -> Vec<Value> {
    let mut holders = Vec::<Value>::with_capacity(function.values().len());
    let has_zeros_above = |value| match *function.op(value) {
        Op::Load(_) | Op::Compare(..) | Op::ZeroExtend(_) => true,
        Op::Arithmetic(Arithmetic::And, _, mask) if function.as_constant(mask).is_some() => true,
        _ => function.ty(value) == I32,
    };
    for value in function.values() {
        let source = match *function.op(value) {
            Op::Narrow(wide) if (function.ty(wide), function.ty(value)) != (I64, I32) => Some(wide),
            Op::ZeroExtend(narrow) if has_zeros_above(narrow) => Some(narrow),
            _ => None,
        };
        holders.push(source.map_or(value, |source| holders[source.index()]));
    }
    holders
}
