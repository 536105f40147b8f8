//! The rules of `MOVE` and its relatives.

use emu_core::isa::instruction::{Operand, Operation, Size};
use emu_core::isa::statement::Statement;

use super::operands::{Place, Step};
use crate::shadow::SP;
use crate::value::Value;

impl Step<'_> {
    #[inline]
    pub(super) fn move_data(&mut self, statement: &Statement) {
        let value = self.fetch(&statement.source, statement.size);
        let place = self.locate(&statement.destination, statement.size);
        self.write(place, statement.size, value);
        self.set_logical_flags(value, statement.size);
    }

    pub(super) fn move_address(&mut self, statement: &Statement) {
        let value = self.fetch(&statement.source, statement.size).sign_extended(statement.size);
        self.set_register(statement.destination.operand.number() as usize, value);
    }

    pub(super) fn move_multiple(&mut self, statement: &Statement) {
        let (list, size) = (statement.register_list(), statement.size);
        let is_storing = statement.source.operand == Operand::RegisterList;
        let memory = if is_storing { &statement.destination } else { &statement.source };
        let (base, length) = (memory.operand.number() as usize, list.count_ones() * size.bytes());
        let start = match memory.operand {
            Operand::PreDecrement(_) => self.register(base).offset(length.wrapping_neg()),
            Operand::PostIncrement(_) => self.register(base),
            _ => self.address(memory, size),
        };
        let (mut left, mut offset) = (list, 0);
        while left != 0 {
            let (number, address) = (left.trailing_zeros() as usize, start.offset(offset));
            if is_storing {
                self.store(address, size, self.register(number).cut(size));
            } else {
                let value = self.load(address, size).sign_extended(size);
                self.set_register(number, value);
            }
            (left, offset) = (left & (left - 1), offset + size.bytes());
        }
        match memory.operand {
            Operand::PreDecrement(_) => self.set_register(base, start),
            Operand::PostIncrement(_) => self.set_register(base, start.offset(length)),
            _ => {}
        }
    }

    pub(super) fn move_peripheral(&mut self, statement: &Statement) {
        let Statement { source, destination, size, .. } = statement;
        let is_storing = destination.operand.is_memory();
        let (memory, register) =
            if is_storing { (destination, source) } else { (source, destination) };
        let (start, register) = (self.address(memory, *size), register.operand.number() as usize);
        let (stored, mut loaded) = (self.register(register), Value::ZERO);
        for byte in 0..size.bytes() {
            let (address, shift) = (start.offset(2 * byte), size.bits() - 8 - 8 * byte);
            if is_storing {
                let value = Value::new(stored.bits >> shift & 0xFF, stored.secret >> shift & 0xFF);
                self.store(address, Size::Byte, value);
            } else {
                let value = self.load(address, Size::Byte);
                loaded = loaded.xor(Value::new(value.bits << shift, value.secret << shift));
            }
        }
        if !is_storing {
            self.write(Place::Register(register), *size, loaded);
        }
    }

    /// `SWAP` and `EXT`.
    pub(super) fn rearrange(&mut self, statement: &Statement) {
        let (number, size) = (statement.destination.operand.number() as usize, statement.size);
        let value = self.register(number);
        let half = if size == Size::Long { Size::Word } else { Size::Byte };
        let result = match statement.operation {
            Operation::Swap => Value::new(value.bits.rotate_left(16), value.secret.rotate_left(16)),
            _ => value.cut(half).sign_extended(half).cut(size),
        };
        self.write(Place::Register(number), size, result);
        self.set_logical_flags(result, size);
    }

    pub(super) fn link(&mut self, statement: &Statement) {
        let number = statement.source.operand.number() as usize;
        self.push(self.register(number));
        let frame = self.register(SP);
        self.set_register(number, frame);
        self.set_register(SP, frame.offset(Size::Word.sign_extend(statement.destination.value)));
    }

    pub(super) fn unlink(&mut self, number: usize) {
        self.move_pointer(SP, self.register(number));
        let saved = self.pop(Size::Long);
        self.set_register(number, saved);
    }

    pub(super) fn move_usp(&mut self, statement: &Statement) {
        let shadow = &mut *self.shadow;
        match statement.source.operand {
            Operand::Register(n) => shadow.inactive_sp = shadow.registers[n as usize],
            _ => {
                shadow.registers[statement.destination.operand.number() as usize] =
                    shadow.inactive_sp
            }
        }
    }
}
