//! MOVE and its relatives.

use std::mem::offset_of;

use cranelift_codegen::ir::types::{I8, I16, I32};

use super::Emitter;
use super::stack::SP;
use super::values::type_of;
use crate::instruction::{Operand, Size};
use crate::statement::Statement;
use crate::translator::frame::Frame;

impl Emitter<'_> {
    pub(super) fn move_data(&mut self, it: &Statement) {
        let value = self.read(it.source, it.size);
        self.write(it.destination, it.size, value);
        self.logical(value);
    }

    pub(super) fn move_address(&mut self, it: &Statement) {
        let value = self.read(it.source, it.size);
        let value = self.values.sign_extend(value, I32);
        self.write(it.destination, Size::Long, value);
    }

    pub(super) fn move_multiple(&mut self, it: &Statement) {
        let list: Vec<u8> = (0..16).filter(|n| it.register_list() >> n & 1 != 0).collect();
        let length = list.len() as u32 * it.size.bytes();
        let loading = it.destination.operand == Operand::RegisterList;
        let memory = if loading { it.source } else { it.destination };
        let start = match memory.operand {
            Operand::PostIncrement(n) => self.register(n, Size::Long),
            Operand::PreDecrement(n) => {
                let end = self.register(n, Size::Long);
                self.values.offset(end, length.wrapping_neg())
            }
            _ => self.address_of(memory, it.size),
        };
        let mut address = start;
        for number in list {
            if loading {
                let value = self.load(address, it.size);
                let value = self.values.sign_extend(value, I32);
                self.set_register(number, value);
            } else {
                let value = self.register(number, it.size);
                self.store(address, it.size, value);
            }
            address = self.values.offset(address, it.size.bytes());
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

    pub(super) fn move_peripheral(&mut self, it: &Statement) {
        let storing = !it.source.operand.is_memory();
        let (register, memory) =
            if storing { (it.source, it.destination) } else { (it.destination, it.source) };
        let mut address = self.address_of(memory, it.size);
        let mut value = if storing {
            self.read(register, it.size)
        } else {
            self.values.constant(type_of(it.size), 0)
        };
        for position in (0..it.size.bits()).step_by(8).rev() {
            if storing {
                let shifted = self.values.shift_right_by(value, position);
                let byte = self.values.narrow(shifted, I8);
                self.store(address, Size::Byte, byte);
            } else {
                let byte = self.load(address, Size::Byte);
                let byte = self.values.zero_extend(byte, type_of(it.size));
                let shifted = self.values.shift_left_by(byte, position);
                value = self.values.or(value, shifted);
            }
            address = self.values.offset(address, 2);
        }
        if !storing {
            self.write(register, it.size, value);
        }
    }

    pub(super) fn load_address(&mut self, it: &Statement) {
        let address = self.address_of(it.source, Size::Long);
        self.write(it.destination, Size::Long, address);
    }

    pub(super) fn push_address(&mut self, it: &Statement) {
        let address = self.address_of(it.source, Size::Long);
        self.push(address);
    }

    pub(super) fn exchange(&mut self, it: &Statement) {
        let [first, second] = [it.source, it.destination].map(|it| self.read(it, Size::Long));
        self.write(it.source, Size::Long, second);
        self.write(it.destination, Size::Long, first);
    }

    pub(super) fn swap(&mut self, it: &Statement) {
        self.modify(it.destination, Size::Long, |emitter, value| {
            let swapped = emitter.values.rotate_right_by(value, 16);
            emitter.logical(swapped)
        });
    }

    pub(super) fn extend_sign(&mut self, it: &Statement) {
        let half = if it.size == Size::Long { Size::Word } else { Size::Byte };
        let value = self.read(it.destination, half);
        let value = self.values.sign_extend(value, type_of(it.size));
        self.write(it.destination, it.size, value);
        self.logical(value);
    }

    pub(super) fn link(&mut self, it: &Statement) {
        let saved = self.read(it.source, Size::Long);
        let frame = self.push(saved);
        self.write(it.source, Size::Long, frame);
        let sp = self.values.offset(frame, Size::Word.sign_extend(it.destination.value));
        self.set_register(SP, sp);
    }

    pub(super) fn unlink(&mut self, it: &Statement) {
        self.modify(it.destination, Size::Long, Self::pop_from);
    }

    pub(super) fn move_from_sr(&mut self, it: &Statement) {
        let system_byte = self.values.load(I16, self.frame, offset_of!(Frame, system_byte) as i32);
        let ccr = self.path.flags.ccr(&mut self.values);
        let sr = self.values.or(system_byte, ccr);
        self.write(it.destination, Size::Word, sr);
    }

    pub(super) fn move_to_ccr(&mut self, it: &Statement) {
        let ccr = self.read(it.source, Size::Word);
        self.path.flags.set_ccr(ccr);
    }
}
