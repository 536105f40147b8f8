//! The order of the code, and the jumps between its parts. Likely paths run straight on, and cold
//! ones come last.

use std::ops::Range;

use super::assembler::{Alu, Condition, Label, Operand, RAX, RDX, RSP, Register, Sse};
use super::operations::{COUNTERS, Operations, PRESERVED};
use super::registers::{Location, Locations, Registers};
use super::schedule::{Schedule, Step};
use crate::Type::{I32, I64};
use crate::{Block, End, Function, Value};

/// The quads of stack for values without a register. It stays within a page, which needs no probe.
const STACK_QUADS: usize = 255;
/// Of the start of a path that is only jumped to.
const ALIGNMENT: usize = 16;

/// A subtree that a jump leads to.
struct Side {
    label: Label,
    steps: Range<u32>,
    locations: Locations,
}

struct Layout<'a> {
    schedule: &'a Schedule<'a>,
    operations: Operations<'a>,
    /// By block.
    root_labels: Vec<Option<Label>>,
    hot: Vec<Side>,
    cold: Vec<Side>,
    /// The present path's latest side, and the count of displacements then.
    last_side: Option<(Block, u32, Label)>,
}

pub(super) fn compile(function: &Function, is_modern: bool) -> Vec<u8> {
    let schedule = Schedule::new(function);
    let registers = Registers::new(&schedule);
    let mut layout = Layout {
        schedule: &schedule,
        operations: Operations { function, registers, is_modern, in_flags: None },
        root_labels: vec![None; function.blocks.len()],
        hot: Vec::new(),
        cold: Vec::new(),
        last_side: None,
    };
    layout.prologue();
    let mut roots = schedule.roots.clone();
    roots.sort_by_key(|&root| function.is_cold(root));
    for root in roots {
        layout.tree(root);
        while let Some(side) = layout.hot.pop() {
            layout.side(side);
        }
    }
    while let Some(side) = layout.cold.pop() {
        layout.side(side);
    }
    assert!(
        layout.operations.registers.deepest <= STACK_QUADS,
        "too many values are alive at once"
    );
    layout.operations.registers.code.finish()
}

impl<'a> Layout<'a> {
    fn registers(&mut self) -> &mut Registers<'a> {
        &mut self.operations.registers
    }

    /// With the return address and the six registers, an odd number of quads aligns the stack.
    fn prologue(&mut self) {
        self.registers().convention(Function::ENTRY, &[Some(RDX)]);
        let code = &mut self.registers().code;
        PRESERVED.into_iter().for_each(|register| code.push(register));
        code.alu_immediate(Alu::SUB, I64, RSP.into(), 8 * STACK_QUADS as i32);
        code.sse(Sse::XOR, COUNTERS, Register(COUNTERS).into());
        code.copy(I32, RDX, RDX.into());
    }

    fn epilogue(&mut self, result: Value) {
        let registers = self.registers();
        registers.fetch(RAX, registers.locate(result));
        registers.code.alu_immediate(Alu::ADD, I64, RSP.into(), 8 * STACK_QUADS as i32);
        PRESERVED.into_iter().rev().for_each(|register| registers.code.pop(register));
        registers.code.return_();
    }

    fn root_label(&mut self, root: Block) -> Label {
        let code = &mut self.operations.registers.code;
        *self.root_labels[root.0 as usize].get_or_insert_with(|| code.new_label())
    }

    /// Goes on with the tree at `root`, unless it has been written. Returns whether it does.
    fn begin_tree(&mut self, root: Block) -> bool {
        let label = self.root_label(root);
        let is_new = !self.registers().code.is_bound(label);
        if is_new {
            self.registers().code.bind(label);
            self.registers().start_tree(root);
            (self.last_side, self.operations.in_flags) = (None, None);
        }
        is_new
    }

    fn tree(&mut self, root: Block) {
        if root != Function::ENTRY {
            self.registers().code.align(ALIGNMENT);
        }
        if self.begin_tree(root) {
            self.path();
        }
    }

    fn side(&mut self, Side { label, steps, locations }: Side) {
        let registers = self.registers();
        registers.code.bind(label);
        registers.locations = locations;
        registers.go_to(steps);
        self.last_side = None;
        self.path();
    }

    /// Writes from the present step until control cannot run on.
    fn path(&mut self) {
        loop {
            let Range { start, end } = self.registers().steps.clone();
            match self.schedule.steps[start as usize] {
                Step::Op(value) => {
                    self.operations.emit(value);
                    self.registers().go_to(start + 1..end);
                }
                Step::End(block, first_side) if self.end(block, first_side as usize) => {}
                Step::End(..) => return,
            }
        }
    }

    /// Returns whether the path goes on.
    fn end(&mut self, block: Block, first_side: usize) -> bool {
        let Range { start, end } = self.registers().steps.clone();
        let (schedule, sides) = (self.schedule, &self.schedule.sides[first_side..]);
        match *schedule.function.end(block) {
            End::Branch { condition, then, otherwise, usually_holds } => {
                let holds = self.operations.condition(condition);
                let (leaves, side) =
                    if usually_holds { (holds.opposite(), otherwise) } else { (holds, then) };
                let label = self.put_off(side, sides[0]..end);
                self.registers().code.jump_if(leaves, label);
                self.registers().go_to(start + 1..sides[0]);
                return true;
            }
            End::Jump(root, ref arguments) => {
                self.pass(root, arguments);
                let is_alike = schedule.is_cold[start as usize] == schedule.function.is_cold(root);
                if is_alike && self.begin_tree(root) {
                    return true;
                }
                let label = self.root_label(root);
                self.registers().code.jump(label);
            }
            End::Switch(index, ref cases) => self.switch(index, cases, &sides[..cases.len()]),
            End::Return(result) => self.epilogue(result),
        }
        false
    }

    /// Checks in a row often have the same exit, which is written once if it would be the same code.
    fn put_off(&mut self, block: Block, steps: Range<u32>) -> Label {
        let registers = &mut self.operations.registers;
        if let Some((last, displacements, label)) = self.last_side
            && (last, displacements) == (block, registers.displacements)
        {
            return label;
        }
        let (label, locations) = (registers.code.new_label(), registers.locations.clone());
        self.last_side = Some((block, registers.displacements, label));
        let is_cold = self.schedule.is_cold[steps.start as usize];
        if is_cold { &mut self.cold } else { &mut self.hot }.push(Side { label, steps, locations });
        label
    }

    fn switch(&mut self, index: Value, cases: &[Block], starts: &[u32]) {
        let registers = self.registers();
        let (index, place, distance) =
            (registers.read(index), registers.scratch(), registers.scratch());
        let ends = starts[1..].iter().copied().chain([registers.steps.end]);
        let sides = cases.iter().zip(starts).zip(ends);
        let labels =
            Vec::from_iter(sides.map(|((&case, &start), end)| self.put_off(case, start..end)));
        let (&last, others) = labels.split_last().expect("a switch has a case");
        let code = &mut self.registers().code;
        let table = code.new_label();
        code.alu_immediate(Alu::CMP, I32, index.into(), others.len() as i32);
        code.jump_if(Condition::BELOW.opposite(), last);
        code.address(I64, place, Operand::Label(table));
        code.address(I64, place, Operand::Indexed(place, index, 2, 4));
        code.sign_extend(I64, I32, distance, Operand::At(place, -4));
        code.alu(Alu::ADD, I64, place, distance.into());
        code.jump_to(place);
        code.align(4);
        code.bind(table);
        others.iter().for_each(|&label| code.distance_to(label));
    }

    /// Brings the arguments to the registers of a root's parameters, all at once.
    fn pass(&mut self, root: Block, arguments: &[Value]) {
        let registers = self.registers();
        let sources = Vec::from_iter(arguments.iter().map(|&argument| registers.locate(argument)));
        let given = Vec::from_iter(sources.iter().map(|source| match *source {
            Location::Register(register) => Some(register),
            _ => None,
        }));
        let targets = registers.convention(root, &given).to_vec();
        let mut moves = Vec::from_iter(
            targets
                .iter()
                .zip(given)
                .filter_map(|(&to, from)| from.filter(|&from| from != to).map(|from| (to, from))),
        );
        while !moves.is_empty() {
            let is_unread = |&(to, _): &(Register, Register)| moves.iter().all(|own| own.1 != to);
            if let Some(ready) = moves.iter().position(is_unread) {
                let (to, from) = moves.swap_remove(ready);
                registers.fetch(to, Location::Register(from));
                continue;
            }
            // Only rings are left, in which each register is read once.
            let (to, from) = moves.swap_remove(0);
            registers.code.exchange(to, from);
            moves.iter_mut().filter(|own| own.1 == to).for_each(|own| own.1 = from);
            moves.retain(|own| own.0 != own.1);
        }
        for (to, source) in targets.into_iter().zip(sources) {
            if !matches!(source, Location::Register(_)) {
                registers.fetch(to, source);
            }
        }
    }
}
