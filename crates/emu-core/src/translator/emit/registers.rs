//! Guest registers within a tree: loaded when first read, and stored when a path leaves.

use std::mem::offset_of;

use cranelift_codegen::ir::Value;
use cranelift_codegen::ir::types::{I8, I16, I64};

use super::values::{Values, type_of};
use crate::isa::instruction::Size;
use crate::translator::frame::Frame;

pub(super) const SP: u8 = 15;

/// A byte or word write only covers what lies below it. The layers are merged if a wider read comes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Register {
    /// `None` while it is only in the frame.
    long: Option<Value>,
    word: Option<Value>,
    byte: Option<Value>,
    state: State,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Stored,
    Changed,
    /// Changed, and an exit already holds code to store it.
    Exposed,
}

#[derive(Clone)]
pub(super) struct RegisterFile {
    frame: Value,
    registers: [Register; 16],
    initial_sp: Option<Value>,
    /// A bit for each register that goes round a loop, and so is stored only on the way out.
    carried: u16,
}

fn offset(number: u8) -> i32 {
    offset_of!(Frame, general) as i32 + 4 * i32::from(number)
}

impl RegisterFile {
    pub(super) fn new(frame: Value) -> Self {
        Self { frame, registers: Default::default(), initial_sp: None, carried: 0 }
    }

    /// Takes a register from the tree before, which [sent](Self::send) it.
    pub(super) fn receive(
        &mut self,
        values: &mut Values,
        number: u8,
        wide: Value,
        is_changed: bool,
    ) {
        let long = Some(values.as_long(wide));
        let state = if is_changed { State::Changed } else { State::Stored };
        self.registers[usize::from(number)] = Register { long, state, ..Register::default() };
        self.initial_sp = self.initial_sp.or(long.filter(|_| number == SP));
        self.carried |= 1 << number;
    }

    pub(super) fn send(&mut self, values: &mut Values, number: u8) -> Value {
        let long = self.read(values, number, Size::Long);
        let long = values.afresh(long);
        values.zero_extend(long, I64)
    }

    /// Stores all but the registers that the next tree takes as changed.
    pub(super) fn store_unless_carried(&mut self, values: &mut Values, carried: &[(u8, bool)]) {
        for number in 0..16 {
            if carried.contains(&(number, true)) {
                self.carried |= 1 << number;
            } else if self.registers[usize::from(number)].state != State::Stored {
                self.store(values, number);
            }
        }
    }

    pub(super) fn read(&mut self, values: &mut Values, number: u8, size: Size) -> Value {
        let register = &mut self.registers[usize::from(number)];
        match (size, register.word, register.byte) {
            (Size::Byte, _, Some(byte)) => return byte,
            (Size::Byte | Size::Word, Some(word), None) => {
                return values.narrow(word, type_of(size));
            }
            (_, Some(word), Some(byte)) => {
                (register.word, register.byte) = (Some(values.merge(word, byte)), None);
                return self.read(values, number, size);
            }
            _ => {}
        }
        let mut long = register.long.unwrap_or_else(|| {
            let loaded = values.load_long(self.frame, offset(number));
            self.initial_sp = self.initial_sp.or((number == SP).then_some(loaded));
            loaded
        });
        if let Some(low) = register.word.take().or(register.byte.take()) {
            long = values.merge(long, low);
        }
        register.long = Some(long);
        values.narrow(long, type_of(size))
    }

    /// The value's type says how much of the register it replaces.
    pub(super) fn write(&mut self, values: &Values, number: u8, value: Value) {
        let register = &mut self.registers[usize::from(number)];
        match values.ty(value) {
            I8 => register.byte = Some(value),
            I16 => (register.word, register.byte) = (Some(value), None),
            _ => *register = Register { long: Some(value), ..Register::default() },
        }
        register.state = State::Changed;
    }

    /// The whole register, if it is at hand without emitting anything.
    pub(super) fn known(&self, number: u8) -> Option<Value> {
        let register = self.registers[usize::from(number)];
        register.long.filter(|_| register.word.is_none() && register.byte.is_none())
    }

    /// A7 as the tree found it, if it has been read.
    pub(super) fn initial_sp(&self) -> Option<Value> {
        self.initial_sp
    }

    /// Always a whole long: a load that follows a narrower store would stall the host.
    fn store(&mut self, values: &mut Values, number: u8) {
        let long = self.read(values, number, Size::Long);
        values.store(long, self.frame, offset(number));
        self.registers[usize::from(number)].state = State::Stored;
    }

    pub(super) fn store_changed(&mut self, values: &mut Values) {
        for number in 0..16 {
            if self.registers[usize::from(number)].state != State::Stored {
                self.store(values, number);
            }
        }
    }

    /// Prepares for an exit with these registers. Those that an earlier exit stores too are stored
    /// now, which keeps exits short and frees host registers. `later` is the state being built.
    pub(super) fn expose(&mut self, values: &mut Values, later: &mut Self) {
        for number in 0..16 {
            let index = usize::from(number);
            let untouched = later.registers[index] == self.registers[index];
            match self.registers[index].state {
                _ if self.carried >> number & 1 != 0 => continue,
                State::Stored => continue,
                State::Changed => self.registers[index].state = State::Exposed,
                State::Exposed if untouched => self.store(values, number),
                State::Exposed => {}
            }
            if untouched {
                later.registers[index] = self.registers[index];
            }
        }
    }
}
