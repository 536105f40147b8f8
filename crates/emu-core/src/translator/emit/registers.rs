//! Guest registers within a tree: loaded when first read, and stored when a path leaves.

use emu_codegen::Type::{I8, I16, I32};
use emu_codegen::{Op, Value};

use super::values::{Values, type_of};
use crate::isa::instruction::Size;

pub(super) const SP: u8 = 15;

/// A byte or word write only covers what lies below it. The layers are merged if a wider read comes.
#[derive(Clone, Copy, Default)]
struct Register {
    /// `None` while it is only in the frame.
    long: Option<Value>,
    word: Option<Value>,
    byte: Option<Value>,
    /// Whether the frame may lack its value.
    is_changed: bool,
}

/// Each register has the slot of its own number.
#[derive(Clone, Default)]
pub(super) struct RegisterFile {
    registers: [Register; 16],
    initial_sp: Option<Value>,
    /// A bit for each changed register whose slot has yet to be lent to its latest long.
    unlent: u16,
}

impl RegisterFile {
    /// Takes a register from the tree before, which [sent](Self::send) it.
    pub(super) fn receive(
        &mut self,
        values: &mut Values,
        number: u8,
        long: Value,
        is_changed: bool,
    ) {
        values.effect(if is_changed { Op::Lend(number, long) } else { Op::Holds(number, long) });
        let long = Some(long);
        self.registers[usize::from(number)] = Register { long, is_changed, ..Register::default() };
        self.initial_sp = self.initial_sp.or(long.filter(|_| number == SP));
    }

    pub(super) fn send(&mut self, values: &mut Values, number: u8) -> Value {
        let long = self.read(values, number, Size::Long);
        let long = values.afresh(long);
        values.note_read(long);
        *self.registers[usize::from(number)].long.insert(long)
    }

    /// Stores all but the registers that the next tree takes as changed.
    pub(super) fn store_unless_carried(&mut self, values: &mut Values, carried: &[(u8, bool)]) {
        for number in (0..16).filter(|&number| !carried.contains(&(number, true))) {
            // Always a whole long: a load that follows a narrower store would stall the host.
            if std::mem::take(&mut self.registers[usize::from(number)].is_changed) {
                let long = self.send(values, number);
                values.effect(Op::Put(number, long));
            }
        }
    }

    pub(super) fn store_changed(&mut self, values: &mut Values) {
        self.store_unless_carried(values, &[]);
    }

    /// Follows each instruction, whose exits still needed the slots as they were.
    pub(super) fn lend_slots(&mut self, values: &mut Values) {
        while self.unlent != 0 {
            let number = self.unlent.trailing_zeros() as u8;
            self.unlent &= self.unlent - 1;
            if let Register { long: Some(long), is_changed: true, .. } =
                self.registers[usize::from(number)]
            {
                values.effect(Op::Lend(number, long));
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
            let loaded = values.plain(I32, Op::Get(number));
            self.initial_sp = self.initial_sp.or((number == SP).then_some(loaded));
            loaded
        });
        if let Some(low) = register.word.take().or(register.byte.take()) {
            long = values.merge(long, low);
            self.unlent |= 1 << number;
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
            _ => {
                *register = Register { long: Some(value), ..Register::default() };
                self.unlent |= 1 << number;
            }
        }
        register.is_changed = true;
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
}
