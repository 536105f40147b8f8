//! The ways into a tree, and the checks that the budget covers each lap of it.

use emu_codegen::Type::{I8, I32};
use emu_codegen::{Block, Value};

use super::budget::{Budget, Lap};
use super::emitter::Emitter;
use super::flags::lazy;
use super::path::Path;
use super::stalls::Stalls;
use super::values::Values;
use crate::translator::assumptions::Assumptions;
use crate::translator::effects::DeadFlags;
use crate::translator::frame::OUT_OF_BUDGET;
use crate::translator::passage::Passage;
use crate::translator::region::Region;

/// The instructions in a lap, which bounds what is interpreted before a deadline.
const LAP: usize = 16;
/// Fine code is quick enough to finish a longer one.
const LAP_WITH_FINE_CODE: usize = 48;

/// The way into a tree. The budget is checked before it, where the flags that the tree does without
/// are still known.
#[derive(Clone)]
pub(super) struct Head {
    /// It takes the budget, perhaps the idle clocks, and what the passage carries.
    block: Block,
    passage: Passage,
    takes_idle_clocks: bool,
    /// The leading idle clocks for which its first stall is prepaid.
    prepaid: Option<u8>,
    first_lap: Option<Lap>,
}

impl Head {
    pub(super) fn new(
        values: &mut Values,
        region: &Region,
        address: u32,
        assumptions: &Assumptions,
    ) -> Self {
        let (passage, prepaid) =
            (region.passage_to(address), region.prepaid_at(address, assumptions));
        // A stall that is not prepaid is looked up by the idle clocks.
        let takes_idle_clocks =
            assumptions.has_stalls() && (passage.may_leave_at_once || prepaid.is_none());
        let mut parameters = vec![I32; 1 + usize::from(takes_idle_clocks) + passage.carried.len()];
        parameters.extend(passage.carries_extend.then_some(I8));
        Self {
            block: values.new_block(&parameters),
            passage,
            takes_idle_clocks,
            prepaid,
            first_lap: None,
        }
    }
}

impl<'a> Emitter<'a> {
    fn head(&mut self, address: u32) -> Head {
        let head = self.heads.get_mut(&address).expect("it is a head");
        head.first_lap.get_or_insert_with(|| self.laps.add());
        head.clone()
    }

    pub(super) fn stalls_from(
        &self,
        idle_clocks: Option<Value>,
        prepaid: Option<u8>,
    ) -> Option<Stalls<'a>> {
        self.assumptions.has_stalls().then(|| Stalls::new(self.stall_table, idle_clocks, prepaid))
    }

    /// The way in from the frame.
    pub(super) fn emit_entry(&mut self, address: u32, budget: Value, idle_clocks: Option<Value>) {
        self.path = Path::new(budget, self.stalls_from(idle_clocks, None));
        if self.heads.contains_key(&address) {
            return self.enter(address);
        } else if self.fine.contains_key(&address) {
            return self.go_to_fine(self.path.clone(), address);
        }
        self.path.lap_length = LAP;
        self.emit_paths_from(address);
    }

    pub(super) fn emit_tree(&mut self, address: u32) {
        let Head { block, passage, takes_idle_clocks, prepaid, first_lap } = self.head(address);
        let mut parameters = self.values.resume_with(block);
        let mut next = || parameters.next().expect("the head has this parameter");
        let (budget, idle_clocks) = (next(), takes_idle_clocks.then(&mut next));
        self.path = Path::new(budget, self.stalls_from(idle_clocks, prepaid));
        self.path.budget = Budget::new(budget, first_lap);
        self.path.flags.dead = passage.dead_flags;
        self.path.unrolling = Some((address, self.region.repeats(address)));
        for &(number, is_changed) in &passage.carried {
            self.path.registers.receive(&mut self.values, number, next(), is_changed);
        }
        self.path.flags.extend = passage.carries_extend.then(next).map(|own| lazy(move |_| own));
        self.emit_paths_from(address);
    }

    pub(super) fn emit_paths_from(&mut self, address: u32) {
        self.emit_path(address);
        std::mem::take(&mut self.ranges).iter().for_each(|check| self.finish_range(check));
        std::mem::take(&mut self.floors).iter().for_each(|check| self.finish_floor(check));
    }

    /// Goes to the block that `instead` gives, unless the budget covers the lap.
    pub(super) fn begin_lap(&mut self, lap: Option<Lap>, instead: impl FnOnce(&mut Self) -> Block) {
        self.path.budget.turn(&mut self.values, &mut self.laps, lap);
        let is_short = self.values.is_negative(self.path.budget.left);
        let (instead, pass) = (instead(self), self.values.new_block(&[]));
        self.values.branch(is_short, [instead, pass], false);
        let [] = self.values.resume(pass);
        self.path.lap_length = 0;
    }

    /// A block that leaves the current instruction to fine code if there is any, and otherwise to the
    /// interpreter. The budget has been charged `prepaid` for it.
    fn way_around_lap(&mut self, prepaid: i64) -> Block {
        if self.fine.is_empty() {
            return self.new_exit(OUT_OF_BUDGET);
        }
        let (current, block) = (self.values.current_block(), self.values.new_cold_block());
        let [] = self.values.resume(block);
        let mut path = Path { budget: self.path.budget, ..self.start.1.clone() };
        path.budget.spend(-prepaid);
        self.go_to_fine(path, self.start.0);
        let [] = self.values.resume(current);
        block
    }

    /// Comes before each instruction.
    pub(super) fn start_lap_if_due(&mut self) {
        if self.path.lap_length >= if self.fine.is_empty() { LAP } else { LAP_WITH_FINE_CODE } {
            let lap = self.laps.add();
            self.begin_lap(Some(lap), |emitter| emitter.way_around_lap(0));
        }
    }

    /// Ends the path at the head of a tree.
    pub(super) fn enter(&mut self, address: u32) {
        let Head { block, passage, takes_idle_clocks, prepaid, first_lap } = self.head(address);
        let (path, values) = (&mut self.path, &mut self.values);
        let extend = passage.carries_extend.then(|| path.flags.settle_extend(values));
        let Passage { dead_flags: dead, carries_extend, .. } = passage;
        path.flags
            .store_unless(values, DeadFlags { extend: dead.extend || carries_extend, ..dead });
        path.registers.store_unless_carried(values, &passage.carried);
        let registers =
            passage.carried.iter().map(|&(number, _)| path.registers.send(values, number));
        let registers = Vec::from_iter(registers);
        self.begin(address);
        let (path, values) = (&mut self.path, &mut self.values);
        let prepayment = path.stalls.as_mut().map_or(0, |stalls| stalls.prepay(values, prepaid));
        let idle_clocks = path.stalls.map(|stalls| stalls.idle_clocks(values));
        path.budget.spend(prepayment);
        path.correct_budget(values);
        self.begin_lap(first_lap, |emitter| emitter.way_around_lap(prepayment));
        self.path.count(&mut self.values);
        let others =
            idle_clocks.filter(|_| takes_idle_clocks).into_iter().chain(registers).chain(extend);
        self.values.jump(block, [self.path.budget.left].into_iter().chain(others));
    }

    /// Ends the path with a jump that is looked up. It has ended with a bus cycle, so no clocks are idle.
    pub(super) fn look_up(&mut self, target: Value) {
        self.path.correct_budget(&mut self.values);
        self.path.budget.turn(&mut self.values, &mut self.laps, None);
        self.path.clone().leave(&mut self.values);
        let idle_clocks = self.assumptions.has_stalls().then(|| self.values.long(0));
        self.values
            .jump(self.lookup, [target, self.path.budget.left].into_iter().chain(idle_clocks));
    }
}
