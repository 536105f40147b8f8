//! The ways into a tree, and the checks that the budget covers each lap of it.

use std::collections::BTreeSet;
use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::{Block, Value};

use super::checks::{BudgetCheck, Lap};
use super::emitter::Emitter;
use super::path::{Head, Path};
use super::stalls::Stalls;
use crate::translator::frame::Frame;
use crate::translator::passage::Passage;

/// The instructions in a lap, which bounds what is interpreted before a deadline.
const LAP: usize = 16;

impl Emitter<'_> {
    pub(super) fn emit_trees(&mut self) {
        let heads = self.region.heads.iter().copied();
        let long_trees: BTreeSet<_> = heads.filter(|&head| self.emit_tree(head)).collect();
        for BudgetCheck { checkpoint, counter, lap } in std::mem::take(&mut self.budgets) {
            self.finish(checkpoint, |Emitter { values, laps, frame, .. }| {
                let mut needed = values.long(laps[&lap]);
                if matches!(lap, Lap::First(head) if long_trees.contains(&head)) {
                    let margin = values.load(I32, *frame, offset_of!(Frame, margin) as i32);
                    needed = values.add(margin, needed);
                }
                let budget = values.narrow(counter, I32);
                values.compare(IntCC::UnsignedLessThan, budget, needed)
            });
        }
    }

    /// Returns whether it has more than one lap.
    fn emit_tree(&mut self, address: u32) -> bool {
        let Head { block, prepaid, shortcut } = self.heads[&address].clone();
        let mut parameters = self.values.resume_with(block);
        self.path = self.path_from(&mut parameters, prepaid, true);
        self.check_budget(address);
        if let Some((block, passage)) = shortcut {
            let stalls = self.path.stalls.map(|stalls| stalls.as_carried(&mut self.values));
            self.take_shortcut(block, &passage, stalls);
            let mut parameters = self.values.resume_with(block);
            self.path = self.path_from(&mut parameters, prepaid, passage.may_leave_at_once);
            self.path.flags.dead = passage.dead_flags;
            for (&(number, is_changed), value) in passage.carried.iter().zip(parameters) {
                self.path.registers.receive(&mut self.values, number, value, is_changed);
            }
        }
        self.path.lap = Lap::First(address);
        let laps_before = self.laps.len();
        self.emit_path(address);
        std::mem::take(&mut self.ranges).iter().for_each(|check| self.finish_range(check));
        std::mem::take(&mut self.floors).iter().for_each(|check| self.finish_floor(check));
        self.laps.len() > laps_before + 1
    }

    /// Leaves for the instruction at `head` unless the path's counter covers that tree's first lap.
    fn check_budget(&mut self, head: u32) {
        self.begin(head);
        let checkpoint = self.checkpoint();
        self.budgets.push(BudgetCheck {
            checkpoint,
            counter: self.path.counter,
            lap: Lap::First(head),
        });
    }

    /// Comes before each instruction.
    pub(super) fn start_lap_if_due(&mut self) {
        if self.path.lap_length >= LAP {
            let (checkpoint, lap) = (self.light_checkpoint(), Lap::Later(self.budgets.len()));
            self.budgets.push(BudgetCheck { checkpoint, counter: self.path.counter, lap });
            (self.path.lap, self.path.lap_length, self.path.variable_clocks) = (lap, 0, 0);
        }
    }

    /// Ends the path at the head of a tree.
    pub(super) fn enter(&mut self, address: u32) {
        let Head { block, prepaid, shortcut } = self.heads[&address].clone();
        let Some((block, passage)) = shortcut else {
            let stalls = self.path.stalls.map(|own| own.enter_head(&mut self.values, prepaid));
            let counter = self.path.clone().settle(&mut self.values);
            return self
                .values
                .jump(block, [counter].into_iter().chain(stalls.into_iter().flatten()));
        };
        // The check is made here, where the flags that the tree does without are still known.
        let (path, values) = (&mut self.path, &mut self.values);
        path.flags.store_unless(values, passage.dead_flags);
        path.registers.store_unless_carried(values, &passage.carried);
        path.count(values);
        self.check_budget(address);
        let stalls = self.path.stalls.map(|own| own.enter_head(&mut self.values, prepaid));
        self.take_shortcut(block, &passage, stalls);
    }

    fn take_shortcut(&mut self, block: Block, passage: &Passage, stalls: Option<[Value; 2]>) {
        let stalls = stalls.into_iter().flatten().take(1 + usize::from(passage.may_leave_at_once));
        let mut arguments = Vec::from_iter([self.path.counter].into_iter().chain(stalls));
        let registers = passage.carried.iter().map(|&(number, _)| number);
        arguments
            .extend(registers.map(|number| self.path.registers.send(&mut self.values, number)));
        self.values.jump(block, arguments);
    }
}

impl<'a> Emitter<'a> {
    fn path_from(
        &self,
        parameters: &mut impl Iterator<Item = Value>,
        prepaid: Option<u8>,
        has_idle_clocks: bool,
    ) -> Path<'a> {
        let mut next = || parameters.next().expect("the head has this parameter");
        let counter = next();
        let stalls = self.assumptions.has_stalls().then(|| {
            Stalls::new(self.stall_table, self.frame, next(), has_idle_clocks.then(next), prepaid)
        });
        Path::new(self.frame, counter, stalls)
    }
}
