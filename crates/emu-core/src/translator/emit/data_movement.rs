//! MOVE and its relatives.

use emu_codegen::Type::{I8, I16, I32};

use super::emitter::Emitter;
use super::registers::SP;
use super::values::{in_frame, type_of};
use crate::isa::instruction::{Operand, Size};
use crate::isa::statement::Statement;

impl Emitter<'_> {
    pub(super) fn move_data(&mut self, statement: &Statement) {
        let value = self.read(statement.source, statement.size);
        self.write(statement.destination, statement.size, value);
        self.logical(value);
    }

    pub(super) fn move_address(&mut self, statement: &Statement) {
        let value = self.read(statement.source, statement.size);
        let value = self.values.sign_extend(value, I32);
        self.write(statement.destination, Size::Long, value);
    }

    pub(super) fn move_multiple(&mut self, statement: &Statement) {
        let list: Vec<u8> = (0..16).filter(|n| statement.register_list() >> n & 1 != 0).collect();
        let length = list.len() as u32 * statement.size.bytes();
        let loading = statement.destination.operand == Operand::RegisterList;
        let memory = if loading { statement.source } else { statement.destination };
        let start = match memory.operand {
            Operand::PostIncrement(n) => self.register(n, Size::Long),
            Operand::PreDecrement(n) => {
                let end = self.register(n, Size::Long);
                self.values.offset(end, length.wrapping_neg())
            }
            _ => self.address_of(memory, statement.size),
        };
        let mut address = start;
        for number in list {
            if loading {
                let value = self.load(address, statement.size);
                let value = self.values.sign_extend(value, I32);
                self.set_register(number, value);
            } else {
                let value = self.register(number, statement.size);
                self.store(address, statement.size, value);
            }
            address = self.values.offset(address, statement.size.bytes());
        }
        if loading {
            // The chip reads one word too many.
            self.load(address, Size::Word);
        }
        match memory.operand {
            Operand::PostIncrement(n) => self.set_register(n, address),
            Operand::PreDecrement(n) => self.set_register(n, start),
            _ => {}
        }
    }

    pub(super) fn move_peripheral(&mut self, statement: &Statement) {
        let storing = !statement.source.operand.is_memory();
        let (register, memory) = if storing {
            (statement.source, statement.destination)
        } else {
            (statement.destination, statement.source)
        };
        let mut address = self.address_of(memory, statement.size);
        let mut value = if storing {
            self.read(register, statement.size)
        } else {
            self.values.constant(type_of(statement.size), 0)
        };
        for position in (0..statement.size.bits()).step_by(8).rev() {
            if storing {
                let shifted = self.values.shift_right_by(value, position);
                let byte = self.values.narrow(shifted, I8);
                self.store(address, Size::Byte, byte);
            } else {
                let byte = self.load(address, Size::Byte);
                let byte = self.values.zero_extend(byte, type_of(statement.size));
                let shifted = self.values.shift_left_by(byte, position);
                value = self.values.or(value, shifted);
            }
            address = self.values.offset(address, 2);
        }
        if !storing {
            self.write(register, statement.size, value);
        }
    }

    pub(super) fn load_address(&mut self, statement: &Statement) {
        let address = self.address_of(statement.source, Size::Long);
        self.write(statement.destination, Size::Long, address);
    }

    pub(super) fn push_address(&mut self, statement: &Statement) {
        let address = self.address_of(statement.source, Size::Long);
        self.push(address);
    }

    pub(super) fn exchange(&mut self, statement: &Statement) {
        let [first, second] = [statement.source, statement.destination]
            .map(|argument| self.read(argument, Size::Long));
        self.write(statement.source, Size::Long, second);
        self.write(statement.destination, Size::Long, first);
    }

    pub(super) fn swap(&mut self, statement: &Statement) {
        self.modify(statement.destination, Size::Long, |emitter, value| {
            let swapped = emitter.values.rotate_right_by(value, 16);
            emitter.logical(swapped)
        });
    }

    pub(super) fn extend_sign(&mut self, statement: &Statement) {
        let half = if statement.size == Size::Long { Size::Word } else { Size::Byte };
        let value = self.read(statement.destination, half);
        let value = self.values.sign_extend(value, type_of(statement.size));
        self.write(statement.destination, statement.size, value);
        self.logical(value);
    }

    pub(super) fn link(&mut self, statement: &Statement) {
        let saved = self.read(statement.source, Size::Long);
        let frame = self.push(saved);
        self.write(statement.source, Size::Long, frame);
        let sp = self.values.offset(frame, Size::Word.sign_extend(statement.destination.value));
        self.set_register(SP, sp);
    }

    pub(super) fn unlink(&mut self, statement: &Statement) {
        self.modify(statement.destination, Size::Long, Self::pop_from);
    }

    pub(super) fn move_from_sr(&mut self, statement: &Statement) {
        let system_byte = self.values.load(I16, in_frame!(system_byte));
        let ccr = self.path.flags.ccr(&mut self.values);
        let sr = self.values.or(system_byte, ccr);
        self.write(statement.destination, Size::Word, sr);
    }

    pub(super) fn move_to_ccr(&mut self, statement: &Statement) {
        let ccr = self.read(statement.source, Size::Word);
        self.path.flags.set_ccr(ccr);
    }
}
