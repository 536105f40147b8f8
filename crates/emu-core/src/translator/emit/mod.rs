//! From a region to a function in Cranelift's IR.

mod arithmetic;
mod control;
mod data_movement;
mod flags;
mod memory;
mod operands;
mod registers;
mod shifts;
mod stack;
mod stalls;
mod values;

use std::collections::BTreeMap;
use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, BlockArg, Function, InstBuilder, JumpTableData, Value,
};

use super::frame::{Counter, Frame};
use super::profile::ENTRY;
use super::region::{QUEUE, Region};
use super::timing::{Outcome, fixed_cost, leading_idle_clocks};
use crate::instruction::{Operation, Size};
use crate::interpreter::Core;
use crate::statement::Statement;
use crate::{AluTiming, RamWindow, StallTable};
use flags::LazyFlags;
use memory::{RangeCheck, Store};
use registers::RegisterFile;
use stack::FloorCheck;
use stalls::Stalls;
use values::Values;

/// Offsets into RAM and its marks must fit the host's 32-bit displacements.
const LARGEST_RAM: u32 = 1 << 29;

/// Everything but the guest's code that a translation has built in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Setting {
    pub(super) ram_size: u32,
    pub(super) window: RamWindow,
    pub(super) timing: AluTiming,
    /// The fingerprint of the window's stalls.
    pub(super) stalls: u64,
    /// The address lines that reach RAM.
    pub(super) address_mask: u32,
    /// Whether one tree may run on into the next.
    pub(super) chains: bool,
}

impl Setting {
    #[inline]
    pub(super) fn of(cpu: &Core) -> Self {
        let ram = &cpu.backplane.ram;
        let ram_size = u32::try_from(ram.bytes().len()).unwrap_or(u32::MAX);
        let window = if ram_size <= LARGEST_RAM { ram.shortcut } else { RamWindow::default() };
        let stalls = cpu.backplane.timeline.window_stalls.fingerprint;
        Self { ram_size, window, timing: cpu.timing, stalls, address_mask: u32::MAX, chains: true }
    }

    /// A window that has grown does no harm: accesses to the new part go to the interpreter.
    #[inline]
    pub(super) fn is_valid_under(&self, current: &Self) -> bool {
        let (ours, theirs) = (self.window, current.window);
        ours.readable <= theirs.readable
            && ours.writable <= theirs.writable
            && (ours.wait_states, self.timing) == (theirs.wait_states, current.timing)
            && self.stalls == current.stalls
    }

    /// The leading idle clocks for which the first stall of the tree at `head` is prepaid.
    pub(super) fn prepaid_at(&self, region: &Region, head: u32) -> Option<u8> {
        let statement = self.has_stalls().then(|| &region.nodes[&head].statement)?;
        leading_idle_clocks(statement, self.timing)
    }

    fn has_stalls(&self) -> bool {
        self.stalls != 0
    }

    /// Whether the queue can be filled from `address` inside the window.
    pub(super) fn can_fetch(&self, address: u32) -> bool {
        let last = self.window.readable.checked_sub(QUEUE);
        address & 1 == 0 && last.is_some_and(|last| address & self.address_mask <= last)
    }
}

/// What is known at one point on one path through a tree.
#[derive(Clone)]
struct Path<'a> {
    registers: RegisterFile,
    flags: LazyFlags,
    /// The counter at the head, less the clocks that depended on data.
    counter: Value,
    /// The most that those can be.
    variable_clocks: u32,
    clocks: u32,
    bus_cycles: u32,
    instructions: u32,
    stalls: Option<Stalls<'a>>,
    /// The idle clocks that the current instruction's data add.
    data_clocks: Option<Value>,
    /// The range checks and the stack checks passed on the way here.
    ranges: Vec<usize>,
    floors: Vec<usize>,
    /// Numbers the stretch since the last branch.
    stretch: u32,
}

/// A place where the code may leave for the interpreter. Its test is written when the tree is
/// done, so that one test can serve later instructions too.
#[derive(Clone, Copy)]
struct Checkpoint {
    /// The unfinished block that will end with the test.
    test: Block,
    pass: Block,
    exit: Block,
    stretch: u32,
}

#[derive(Clone, Copy)]
struct Head {
    /// It takes the counter and, if there are stalls, [`Stalls::CARRIED`].
    block: Block,
    prepaid: Option<u8>,
}

struct Emitter<'a> {
    values: Values<'a>,
    region: &'a Region,
    setting: &'a Setting,
    stall_table: &'a StallTable,
    frame: Value,
    memory: Value,
    heads: BTreeMap<u32, Head>,
    /// These take a PC and the counter. One looks for a tree there, and the other returns. The
    /// first also takes [`Stalls::CARRIED`], if there are stalls.
    lookup: Block,
    leave: Block,

    ranges: Vec<RangeCheck>,
    floors: Vec<FloorCheck>,
    stretches: u32,
    longest_path: u32,

    /// The instruction being emitted has effects only on `path` and `stores` until it commits.
    path: Path<'a>,
    stores: Vec<Store>,
    /// Its address, the path before it, and its exit once it has one.
    start: (u32, Path<'a>),
    exit: Option<Block>,
}

impl<'a> Path<'a> {
    fn new(frame: Value, counter: Value, stalls: Option<Stalls<'a>>) -> Self {
        Self {
            registers: RegisterFile::new(frame),
            flags: LazyFlags::new(frame),
            counter,
            variable_clocks: 0,
            clocks: 0,
            bus_cycles: 0,
            instructions: 0,
            stalls,
            data_clocks: None,
            ranges: Vec::new(),
            floors: Vec::new(),
            stretch: 0,
        }
    }

    /// Brings the registers in the frame up to date, and returns the counter.
    fn settle(mut self, values: &mut Values) -> Value {
        self.flags.store_changed(values);
        self.registers.store_changed(values);
        let increment = Counter::increment(self.clocks, self.bus_cycles, self.instructions);
        let increment = values.constant(I64, increment);
        values.add(self.counter, increment)
    }

    /// As [`settle`](Self::settle), with the stalls, for a way out of the tree that is no head.
    fn leave(self, values: &mut Values) -> Value {
        if let Some(stalls) = self.stalls {
            stalls.leave(values);
        }
        self.settle(values)
    }

    fn enter(self, values: &mut Values, head: Head) {
        let carried = self.stalls.map(|stalls| stalls.enter_head(values, head.prepaid));
        let counter = self.settle(values);
        values.jump(head.block, [counter].into_iter().chain(carried.into_iter().flatten()));
    }
}

/// Fills an empty function, giving it the signature of [`Code`](super::backend::Code).
pub(super) fn emit(
    function: &mut Function,
    region: &Region,
    setting: &Setting,
    stall_table: &StallTable,
    slots: *const u32,
    first_entry: usize,
) {
    function.signature.params = vec![AbiParam::new(I64); 3];
    function.signature.returns = vec![AbiParam::new(I64)];
    let mut values = Values::new(function);
    let entry = values.new_block(&[I64; 3]);
    let carried_types: &[_] = if setting.has_stalls() { &Stalls::CARRIED } else { &[] };
    let [lookup, leave] = [&[&[I32, I64], carried_types].concat()[..], &[I32, I64]]
        .map(|parameters| values.new_block(parameters));
    let heads = region.heads.iter().map(|&head| {
        let block = values.new_block(&[&[I64], carried_types].concat());
        (head, Head { block, prepaid: setting.prepaid_at(region, head) })
    });
    let heads = heads.collect();
    let [frame, memory, counter] = values.resume(entry);
    let pc = values.load(I32, frame, offset_of!(Frame, pc) as i32);
    let carried = setting.has_stalls().then(|| Stalls::load(&mut values, frame));
    values.jump(lookup, [pc, counter].into_iter().chain(carried.into_iter().flatten()));

    let path = Path::new(frame, counter, None);
    let mut emitter = Emitter {
        values,
        region,
        setting,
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
        let stalls = self.setting.has_stalls().then(|| {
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

    fn begin(&mut self, address: u32) {
        (self.start, self.exit) = ((address, self.path.clone()), None);
    }

    /// Emits the instruction at `address` and all that follows it in its tree.
    fn emit_path(&mut self, address: u32) {
        let node = &self.region.nodes[&address];
        self.begin(address);
        self.emit_instruction(&node.statement, &node.successors);
    }

    /// Ends the instruction's checks, and lets it take effect.
    fn commit(&mut self) {
        self.check_stack();
        for Store { value, base, offset } in std::mem::take(&mut self.stores) {
            self.values.store(value, base, offset);
        }
    }

    fn charge(&mut self, statement: &Statement, outcome: Outcome) {
        let cost = fixed_cost(statement, outcome, self.setting.timing);
        let (path, bus_cycles) = (&mut self.path, cost.idle_before_cycles.len() as u32);
        path.clocks += cost.clocks + bus_cycles * u32::from(self.setting.window.wait_states);
        path.bus_cycles += bus_cycles;
        path.instructions += 1;
        self.longest_path = self.longest_path.max(path.clocks + path.variable_clocks);

        let mut data_clocks = path.data_clocks.take();
        let Some(stalls) = &mut path.stalls else { return };
        // Only a division spends its data's clocks before its last bus cycle.
        let divides = matches!(statement.operation, Operation::Divide(_));
        for (cycle, &idle) in (1..).zip(&cost.idle_before_cycles) {
            let data_clocks = data_clocks.take_if(|_| divides && cycle == bus_cycles);
            stalls.pass_idle(&mut self.values, idle, data_clocks);
            stalls.bus_cycle(&mut self.values);
        }
        stalls.pass_idle(&mut self.values, cost.idle_at_end, data_clocks);
    }

    /// Adds `steps` idle periods of `clocks` each, a power of two. There are at most `most`.
    fn charge_steps(&mut self, steps: Value, clocks: u32, most: u32) {
        if let Some(steps) = self.values.as_constant(steps) {
            self.path.clocks += steps as u32 * clocks;
            self.path.data_clocks = Some(self.values.long(steps as u32 * clocks));
            return;
        }
        let steps = self.values.zero_extend(steps, I32);
        let total = self.values.shift_left_by(steps, clocks.ilog2());
        self.path.data_clocks = Some(total);
        let total = self.values.zero_extend(total, I64);
        self.path.counter = self.values.subtract(self.path.counter, total);
        self.path.variable_clocks += most * clocks;
    }

    /// Leaves the current block open for a test, whose exit undoes the current instruction.
    fn checkpoint(&mut self) -> Checkpoint {
        let test = self.values.current_block();
        let exit = self.exit.unwrap_or_else(|| {
            let (address, before) = &mut self.start;
            before.registers.expose(&mut self.values, &mut self.path.registers);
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

    fn finish(&mut self, checkpoint: Checkpoint, fails: impl FnOnce(&mut Self) -> Value) {
        let [] = self.values.resume(checkpoint.test);
        let fails = fails(self);
        self.values.branch(fails, checkpoint.exit, checkpoint.pass);
    }

    /// Leaves the current instruction to the interpreter if `fails` gives 1.
    fn exit_if(&mut self, fails: impl FnOnce(&mut Values) -> Value) {
        let checkpoint = self.checkpoint();
        self.finish(checkpoint, |emitter| fails(&mut emitter.values));
        let [] = self.values.resume(checkpoint.pass);
    }

    fn register(&mut self, number: u8, size: Size) -> Value {
        self.path.registers.read(&mut self.values, number, size)
    }

    fn set_register(&mut self, number: u8, value: Value) {
        self.path.registers.write(&self.values, number, value);
    }
}
