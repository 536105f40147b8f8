//! Effective addresses.

use emu_codegen::Type::I32;
use emu_codegen::Value;

use super::emitter::Emitter;
use super::values::type_of;
use crate::isa::instruction::{Operand, Size};
use crate::isa::statement::Argument;

impl Emitter<'_> {
    /// The address of a memory operand, with `(An)+` and `-(An)` applied.
    pub(super) fn address_of(&mut self, argument: Argument, size: Size) -> Value {
        use Operand::*;
        let mut base = match argument.operand {
            AbsoluteShort | AbsoluteLong | PcDisplacement | PcIndexed => self.values.long(0),
            operand => self.register(operand.number(), Size::Long),
        };
        match argument.operand {
            PostIncrement(n) => {
                let after = self.values.offset(base, size.stride(n));
                self.set_register(n, after);
            }
            PreDecrement(n) => {
                base = self.values.offset(base, size.stride(n).wrapping_neg());
                self.set_register(n, base);
            }
            Indexed(_) | PcIndexed => {
                let index = self.register(argument.index.register(), argument.index.size());
                let index = self.values.sign_extend(index, I32);
                base = self.values.add(base, index);
            }
            _ => {}
        }
        self.values.offset(base, argument.value)
    }

    pub(super) fn read(&mut self, argument: Argument, size: Size) -> Value {
        match argument.operand {
            Operand::Register(n) => self.register(n, size),
            Operand::Immediate(_) | Operand::Quick(_) => {
                self.values.constant(type_of(size), argument.value.into())
            }
            _ => {
                let address = self.address_of(argument, size);
                self.load(address, size)
            }
        }
    }

    pub(super) fn write(&mut self, argument: Argument, size: Size, value: Value) {
        if let Operand::Register(n) = argument.operand {
            return self.set_register(n, value);
        }
        let address = self.address_of(argument, size);
        self.store(address, size, value);
    }

    /// Replaces an operand with what `change` makes of it.
    pub(super) fn modify(
        &mut self,
        argument: Argument,
        size: Size,
        change: impl FnOnce(&mut Self, Value) -> Value,
    ) {
        if let Operand::Register(n) = argument.operand {
            let value = self.register(n, size);
            let result = change(self, value);
            return self.set_register(n, result);
        }
        let address = self.address_of(argument, size);
        let value = self.load(address, size);
        let result = change(self, value);
        self.store(address, size, result);
    }
}
