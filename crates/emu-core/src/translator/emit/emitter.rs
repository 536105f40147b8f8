//! The state of a translation in progress, and its exits to the interpreter.

use std::collections::BTreeMap;

use cranelift_codegen::ir::{Block, Value};

use super::checks::{BudgetCheck, Checkpoint, FloorCheck, Lap, RangeCheck};
use super::path::{Head, Path};
use super::stalls::StallLookup;
use super::values::Values;
use crate::isa::instruction::Size;
use crate::translator::assumptions::Assumptions;
use crate::translator::region::{Node, Region};
use crate::translator::tallies::Step;

/// A write to RAM that waits for its instruction to commit.
pub(super) struct Store {
    /// The guest's address and value.
    pub(super) address: Value,
    pub(super) value: Value,
    /// The host's address.
    pub(super) base: Value,
    pub(super) offset: i32,
}

pub(super) struct Emitter<'a> {
    pub(super) values: Values<'a>,
    pub(super) region: &'a Region,
    pub(super) assumptions: &'a Assumptions,
    pub(super) stall_table: &'a StallLookup,
    pub(super) frame: Value,
    pub(super) memory: Value,
    pub(super) heads: BTreeMap<u32, Head>,
    /// These take a PC and the counter. One looks for a tree there, and the other returns. The
    /// first also takes `Stalls::CARRIED`, if there are stalls.
    pub(super) lookup: Block,
    pub(super) leave: Block,

    pub(super) budgets: Vec<BudgetCheck>,
    pub(super) ranges: Vec<RangeCheck>,
    pub(super) floors: Vec<FloorCheck>,
    pub(super) stretches: u32,
    /// The most clocks that each lap may need of its check's counter.
    pub(super) laps: BTreeMap<Lap, u32>,
    pub(super) steps: Vec<Step>,

    /// The instruction being emitted has effects only on `path` and `stores` until it commits.
    pub(super) path: Path<'a>,
    pub(super) stores: Vec<Store>,
    /// Its address, the path before it, and its exit once it has one.
    pub(super) start: (u32, Path<'a>),
    pub(super) exit: Option<Block>,
}

impl Emitter<'_> {
    pub(super) fn begin(&mut self, address: u32) {
        (self.start, self.exit) = ((address, self.path.clone()), None);
    }

    /// The instruction being emitted.
    pub(super) fn node(&self) -> &Node {
        &self.region.nodes[&self.start.0]
    }

    /// Leaves the current block open for a test, whose exit undoes the current instruction.
    pub(super) fn checkpoint(&mut self) -> Checkpoint {
        if self.exit.is_none() {
            self.start.1.registers.expose(&mut self.values, &mut self.path.registers);
        }
        self.light_checkpoint()
    }

    /// As [`checkpoint`](Self::checkpoint), with all the storing left to the exit.
    pub(super) fn light_checkpoint(&mut self) -> Checkpoint {
        let test = self.values.current_block();
        let exit = self.exit.unwrap_or_else(|| {
            let (address, before) = &self.start;
            let exit = self.values.new_cold_block();
            let [] = self.values.resume(exit);
            let counter = before.clone().leave(&mut self.values);
            let pc = self.values.long(*address);
            self.values.jump(self.leave, [pc, counter]);
            exit
        });
        self.exit = Some(exit);
        let pass = self.values.new_block(&[]);
        let [] = self.values.resume(pass);
        Checkpoint { test, pass, exit, stretch: self.path.stretch }
    }

    pub(super) fn finish(
        &mut self,
        checkpoint: Checkpoint,
        fails: impl FnOnce(&mut Self) -> Value,
    ) {
        let [] = self.values.resume(checkpoint.test);
        let fails = fails(self);
        self.values.branch(fails, checkpoint.exit, checkpoint.pass);
    }

    /// Leaves the current instruction to the interpreter if `fails` gives 1.
    pub(super) fn exit_if(&mut self, fails: impl FnOnce(&mut Values) -> Value) {
        let checkpoint = self.checkpoint();
        self.finish(checkpoint, |emitter| fails(&mut emitter.values));
        let [] = self.values.resume(checkpoint.pass);
    }

    pub(super) fn register(&mut self, number: u8, size: Size) -> Value {
        self.path.registers.read(&mut self.values, number, size)
    }

    pub(super) fn set_register(&mut self, number: u8, value: Value) {
        self.path.registers.write(&self.values, number, value);
    }
}
