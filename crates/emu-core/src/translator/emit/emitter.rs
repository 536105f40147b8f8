//! The state of a translation in progress, and its exits to the interpreter.

use emu_codegen::{Block, Place, Value};
use rustc_hash::FxHashMap;

use super::budget::Laps;
use super::checks::{Checkpoint, FloorCheck, RangeCheck};
use super::heads::Head;
use super::path::Path;
use super::stalls::StallLookup;
use super::values::Values;
use crate::isa::instruction::Size;
use crate::translator::assumptions::Assumptions;
use crate::translator::region::{Node, Region};
use crate::translator::tallies::Step;
use crate::translator::timing::Costs;

/// A write to RAM that waits for its instruction to commit.
pub(super) struct Store {
    /// The guest's address and value.
    pub(super) address: Value,
    pub(super) value: Value,
    pub(super) place: Place,
}

pub(super) struct Emitter<'a> {
    pub(super) values: Values,
    pub(super) region: &'a Region,
    pub(super) assumptions: &'a Assumptions,
    pub(super) stall_table: &'a StallLookup,
    pub(super) heads: FxHashMap<u32, Head>,
    /// Each instruction's fine code, if the translation has any.
    pub(super) fine: FxHashMap<u32, Block>,
    /// It takes a PC, the budget and, if there are stalls, the idle clocks; and looks for an entry there.
    pub(super) lookup: Block,
    /// It takes a PC, and returns.
    pub(super) leave: Block,

    pub(super) costs: Costs,
    pub(super) laps: Laps,
    pub(super) ranges: Vec<RangeCheck>,
    pub(super) floors: Vec<FloorCheck>,
    pub(super) stretches: u32,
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

    /// A block that undoes the current instruction, and returns its address with these bits set.
    pub(super) fn new_exit(&mut self, bits: u32) -> Block {
        let (current, exit) = (self.values.current_block(), self.values.new_cold_block());
        let [] = self.values.resume(exit);
        self.start.1.clone().leave(&mut self.values);
        let pc = self.values.long(self.start.0 | bits);
        self.values.jump(self.leave, [pc]);
        let [] = self.values.resume(current);
        exit
    }

    /// Leaves the current block open for a test, whose exit undoes the current instruction.
    pub(super) fn checkpoint(&mut self) -> Checkpoint {
        let (test, exit) =
            (self.values.current_block(), self.exit.unwrap_or_else(|| self.new_exit(0)));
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
        self.values.branch(fails, [checkpoint.exit, checkpoint.pass], false);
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
