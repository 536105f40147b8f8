//! Which value is where, at one step of one path. When registers run out, the value that is needed
//! last leaves its own. Nothing here changes the host's flags.

use std::ops::Range;

use super::assembler::{Assembler, Operand, RDI, RSI, RSP, Register};
use super::schedule::Schedule;
use crate::Type::{self, I32, I64};
use crate::{Block, MOST_PARAMETERS, SLOTS, Value};

pub(super) const FRAME: Register = RDI;
pub(super) const MEMORY: Register = RSI;
/// All the others but the stack pointer.
const USABLE: [u8; MOST_PARAMETERS] = [0, 1, 2, 3, 5, 8, 9, 10, 11, 12, 13, 14, 15];

/// Every value here is a [holder](Schedule::holder), and may be dead.
#[derive(Clone, Default)]
pub(super) struct Locations {
    registers: [Option<Value>; 16],
    slots: [Option<Value>; SLOTS],
    /// For each slot that is lent, the value that it is lent to.
    borrowers: [Option<Value>; SLOTS],
    stack: Vec<Value>,
}

pub(super) enum Location {
    Register(Register),
    /// With the width that may be read there.
    Memory(Operand, Type),
    Constant(u64),
}

pub(super) struct Registers<'a> {
    pub(super) schedule: &'a Schedule<'a>,
    pub(super) code: Assembler,
    pub(super) locations: Locations,
    /// From the present step to the end of its subtree.
    pub(super) steps: Range<u32>,
    /// A bit for each register that the present step has been given.
    taken: u16,
    /// By block: the registers of a root's parameters, once it has been reached.
    conventions: Vec<Option<Vec<Register>>>,
    /// A bit for each register of the present root's parameters. A loop wants those back.
    wanted: u16,
    /// The most quads that the stack has held.
    pub(super) deepest: usize,
    /// Goes up whenever a value may lose a location.
    pub(super) displacements: u32,
}

fn slot_operand(slot: usize) -> Operand {
    Operand::At(FRAME, 4 * slot as i32)
}

impl<'a> Registers<'a> {
    pub(super) fn new(schedule: &'a Schedule<'a>) -> Self {
        Self {
            schedule,
            code: Assembler::default(),
            locations: Locations::default(),
            steps: 0..0,
            taken: 0,
            conventions: vec![None; schedule.function.blocks.len()],
            wanted: 0,
            deepest: 0,
            displacements: 0,
        }
    }

    pub(super) fn go_to(&mut self, steps: Range<u32>) {
        (self.steps, self.taken) = (steps, 0);
    }

    /// The registers of a root's parameters. If it has none yet, each gets the one given, if it can.
    pub(super) fn convention(&mut self, root: Block, given: &[Option<Register>]) -> &[Register] {
        self.conventions[root.0 as usize].get_or_insert_with(|| {
            let mut others =
                USABLE.map(Register).into_iter().filter(|&r| !given.contains(&Some(r)));
            let choose = |number: usize| {
                let own = given.get(number).copied().flatten();
                let own = own.filter(|&own| !given[..number].contains(&Some(own)));
                own.or_else(|| others.next()).expect("there is a register for each parameter")
            };
            (0..self.schedule.function.parameters(root).len()).map(choose).collect()
        })
    }

    pub(super) fn start_tree(&mut self, root: Block) {
        let (mut locations, mut wanted) = (Locations::default(), 0);
        let parameters = self.schedule.function.parameters(root);
        for (register, &parameter) in self.convention(root, &[]).iter().zip(parameters) {
            locations.registers[usize::from(register.0)] = Some(parameter);
            wanted |= 1 << register.0;
        }
        (self.locations, self.wanted) = (locations, wanted);
        self.go_to(self.schedule.trees[root.0 as usize].clone().expect("the root is reached"));
    }

    /// Whether the present step or a later one needs it.
    fn is_alive(&self, holder: Value) -> bool {
        self.schedule.is_used_in(holder, self.steps.clone())
    }

    fn later_steps(&self) -> Range<u32> {
        self.steps.start + 1..self.steps.end
    }

    fn is_needed_later(&self, holder: Value) -> bool {
        self.schedule.is_used_in(holder, self.later_steps())
    }

    fn occupant(&self, register: Register) -> Option<Value> {
        self.locations.registers[usize::from(register.0)]
    }

    #[inline]
    fn register_of(&self, holder: Value) -> Option<Register> {
        let found = self.locations.registers.iter().position(|&own| own == Some(holder));
        found.map(|number| Register(number as u8))
    }

    /// Where it is other than in a register.
    fn home(&self, holder: Value) -> Option<Location> {
        let Locations { slots, stack, .. } = &self.locations;
        if let Some(number) = self.schedule.function.as_constant(holder) {
            Some(Location::Constant(number))
        } else if let Some(slot) = slots.iter().position(|&own| own == Some(holder)) {
            Some(Location::Memory(slot_operand(slot), I32))
        } else {
            let depth = stack.iter().position(|&own| own == holder)?;
            Some(Location::Memory(Operand::At(RSP, 8 * depth as i32), I64))
        }
    }

    #[inline]
    pub(super) fn locate(&self, value: Value) -> Location {
        let holder = self.schedule.holder(value);
        let in_register = self.register_of(holder).map(Location::Register);
        in_register.or_else(|| self.home(holder)).expect("a value is defined before it is used")
    }

    pub(super) fn fetch(&mut self, to: Register, from: Location) {
        match from {
            Location::Register(from) if from == to => {}
            Location::Register(from) => self.code.copy(I64, to, from.into()),
            Location::Memory(from, ty) => self.code.copy(ty, to, from),
            Location::Constant(number) => self.code.set(to, number),
        }
    }

    /// The register in which the value would need no move at its tree's end.
    pub(super) fn preference(&self, holder: Value) -> Option<Register> {
        let (root, number) = self.schedule.destiny(holder)?;
        Some(self.conventions[root.0 as usize].as_ref()?[usize::from(number)])
    }

    /// Whether the present step may overwrite the register once it has read its operands.
    pub(super) fn is_free_for_result(&self, register: Register) -> bool {
        self.occupant(register).is_none_or(|own| !self.is_needed_later(own))
    }

    /// Takes a register for `value`. With `is_result`, it may be one that the step reads for the last time.
    fn take(&mut self, value: Option<Value>, is_result: bool) -> Register {
        let is_free = |&register: &Register| match is_result {
            true => self.is_free_for_result(register),
            false => {
                self.taken >> register.0 & 1 == 0
                    && self.occupant(register).is_none_or(|own| !self.is_alive(own))
            }
        };
        let among = |mask: u16| USABLE.into_iter().filter(move |own| mask >> own & 1 != 0);
        let others = among(!self.wanted).chain(among(self.wanted)).map(Register);
        let preferred = value.and_then(|value| self.preference(value));
        let free = preferred.into_iter().chain(others).find(is_free);
        let register = free.unwrap_or_else(|| self.evict());
        self.assign(register, value)
    }

    fn assign(&mut self, register: Register, value: Option<Value>) -> Register {
        self.locations.registers[usize::from(register.0)] = value;
        self.taken |= 1 << register.0;
        register
    }

    fn evict(&mut self) -> Register {
        let candidates = USABLE.into_iter().filter(|own| self.taken >> own & 1 == 0).map(Register);
        let occupied = candidates.filter_map(|own| Some((own, self.occupant(own)?)));
        let ease = |&(_, value): &(Register, Value)| {
            // A store is saved, or is one that would have to be made anyway.
            let is_lent = self.locations.borrowers.contains(&Some(value));
            let weight = if self.home(value).is_some() { 4 } else { 2 + u64::from(is_lent) };
            let next = self.schedule.next_pressing_use(value, self.steps.clone());
            u64::from(next.unwrap_or(u32::MAX) - self.steps.start) * weight
        };
        let (register, value) = occupied.max_by_key(ease).expect("no step takes every register");
        self.displacements += 1;
        if self.home(value).is_none() {
            self.spill(register, value);
        }
        register
    }

    fn spill(&mut self, register: Register, value: Value) {
        let Locations { slots, borrowers, stack, .. } = &self.locations;
        let is_ours =
            |&slot: &usize| borrowers[slot] == Some(value) && !self.depends_on(slots[slot]);
        if let Some(slot) = (0..SLOTS).find(is_ours) {
            self.code.store(I32, slot_operand(slot), register);
            self.locations.slots[slot] = Some(value);
            return;
        }
        let depth = stack.iter().position(|&own| !self.is_alive(own)).unwrap_or(stack.len());
        match self.locations.stack.get_mut(depth) {
            Some(place) => *place = value,
            None => self.locations.stack.push(value),
        }
        self.deepest = self.deepest.max(depth + 1);
        self.code.store(I64, Operand::At(RSP, 8 * depth as i32), register);
    }

    /// Whether a slot's content is still needed from there.
    fn depends_on(&self, content: Option<Value>) -> bool {
        content.is_some_and(|own| self.is_alive(own) && self.register_of(own).is_none())
    }

    /// The value in a register, which the step must not change.
    pub(super) fn read(&mut self, value: Value) -> Register {
        let holder = self.schedule.holder(value);
        let location = self.locate(holder);
        if let Location::Register(register) = location {
            return self.assign(register, Some(holder));
        }
        let register = self.take_apart(holder);
        self.fetch(register, location);
        register
    }

    /// As [`read`](Self::read), but straight from memory if a register would be of no further use.
    pub(super) fn operand(&mut self, value: Value, ty: Type) -> Operand {
        let holder = self.schedule.holder(value);
        match self.locate(holder) {
            Location::Memory(operand, width)
                if ty <= width
                    && self.schedule.next_pressing_use(holder, self.later_steps()).is_none() =>
            {
                operand
            }
            _ => self.read(holder).into(),
        }
    }

    /// Whether it is in a register that is free after this step.
    pub(super) fn ends_in_register(&self, value: Value) -> Option<Register> {
        let holder = self.schedule.holder(value);
        self.register_of(holder).filter(|_| !self.is_needed_later(holder))
    }

    /// A register for a result, which may be an operand's. All operands must have been read.
    pub(super) fn result(&mut self, value: Value) -> Register {
        self.take(Some(value), true)
    }

    /// A register for a value, other than any operand's.
    pub(super) fn take_apart(&mut self, value: Value) -> Register {
        self.take(Some(value), false)
    }

    /// A register for this step alone.
    pub(super) fn scratch(&mut self) -> Register {
        self.take(None, false)
    }

    /// A register for a result, which holds `start` for now. All other operands must have been read.
    pub(super) fn result_from(&mut self, value: Value, start: Value) -> Register {
        if let Some(register) = self.ends_in_register(start) {
            return self.assign(register, Some(value));
        }
        let location = self.locate(start);
        if let Location::Register(register) = location {
            self.taken |= 1 << register.0;
        }
        let register = self.take_apart(value);
        self.fetch(register, location);
        register
    }

    /// The load is put off until the value is read.
    pub(super) fn get(&mut self, slot: u8, value: Value) {
        let slot = usize::from(slot);
        if self.locations.slots[slot].is_some_and(|own| self.is_alive(own)) {
            let register = self.result(value);
            self.code.copy(I32, register, slot_operand(slot));
        } else {
            self.locations.slots[slot] = Some(value);
        }
    }

    pub(super) fn put(&mut self, slot: u8, value: Value) {
        let (slot, holder) = (usize::from(slot), self.schedule.holder(value));
        self.locations.borrowers[slot] = None;
        self.displacements += 1;
        let content = self.locations.slots[slot];
        if content == Some(holder) {
            return;
        }
        if let Some(content) = content.filter(|&own| self.is_alive(own))
            && self.schedule.function.as_constant(content).is_none()
        {
            self.read(content);
        }
        if let Some(number) = self.schedule.function.as_constant(value) {
            self.code.store_immediate(I32, slot_operand(slot), number as i32);
        } else {
            let register = self.read(holder);
            self.code.store(I32, slot_operand(slot), register);
        }
        self.locations.slots[slot] = Some(holder);
    }

    pub(super) fn lend(&mut self, slot: u8, value: Value) {
        self.locations.borrowers[usize::from(slot)] = Some(self.schedule.holder(value));
    }

    pub(super) fn note_held(&mut self, slot: u8, value: Value) {
        self.locations.slots[usize::from(slot)] = Some(value);
    }

    /// Those that a later step needs.
    pub(super) fn in_use(&self) -> impl Iterator<Item = Register> {
        USABLE.into_iter().map(Register).filter(|&own| !self.is_free_for_result(own))
    }
}
