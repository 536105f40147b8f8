//! Registers, memory and flags as an instruction reads and writes them.

use emu_core::Registers;
use emu_core::isa::instruction::{Operand, Size};
use emu_core::isa::statement::Argument;
use mc68ez328::FLASH_BASE;

use crate::flags::{C, N, V, X, Z};
use crate::memory::number_at;
use crate::report::{Cause, Operands};
use crate::shadow::{Marks, SP, Shadow, general};
use crate::value::{Outcome, Value};

/// A store whose secret address has a wider reach than this could be anywhere.
const WIDEST_TABLE: u64 = 1 << 17;

/// The machine just before an instruction, and the shadow that is brought to just after it.
pub(crate) struct Step<'a> {
    pub(super) shadow: &'a mut Shadow,
    pub(super) cpu: &'a Registers,
    ram: &'a [u8],
    flash: &'a [u8],
    /// The register that `(An)+` or `-(An)` has moved, and its value since.
    moved: (usize, u32),
    /// Whether it has read something whose value only a device knows.
    pub(super) has_read_device: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    Register(usize),
    Memory(Value),
    Constant(u32),
}

impl<'a> Step<'a> {
    #[inline(always)]
    pub(crate) fn new(
        shadow: &'a mut Shadow,
        cpu: &'a Registers,
        ram: &'a [u8],
        flash: &'a [u8],
    ) -> Self {
        Self { shadow, cpu, ram, flash, moved: (usize::MAX, 0), has_read_device: false }
    }

    #[inline(always)]
    pub(super) fn register(&self, number: usize) -> Value {
        let bits = if number == self.moved.0 { self.moved.1 } else { general(self.cpu, number) };
        self.shadow.registers[number].on(bits)
    }

    #[inline(always)]
    pub(super) fn set_register(&mut self, number: usize, value: Value) {
        self.shadow.registers[number] = Marks::of(value);
    }

    #[inline(always)]
    pub(super) fn move_pointer(&mut self, number: usize, to: Value) {
        self.set_register(number, to);
        self.moved = (number, to.bits);
    }

    /// The address of a memory operand, with `(An)+` and `-(An)` applied.
    #[inline]
    pub(super) fn address(&mut self, argument: &Argument, size: Size) -> Value {
        match argument.operand {
            Operand::Indirect(n) => self.register(n as usize),
            Operand::PostIncrement(n) => {
                let address = self.register(n as usize);
                self.move_pointer(n as usize, address.offset(size.stride(n)));
                address
            }
            Operand::PreDecrement(n) => {
                let address = self.register(n as usize).offset(size.stride(n).wrapping_neg());
                self.move_pointer(n as usize, address);
                address
            }
            Operand::Displacement(n) => self.register(n as usize).offset(argument.value),
            Operand::Indexed(n) => {
                self.register(n as usize).offset(argument.value).plus(self.index(argument))
            }
            Operand::PcIndexed => self.index(argument).offset(argument.value),
            _ => Value::public(argument.value),
        }
    }

    #[inline]
    fn index(&self, argument: &Argument) -> Value {
        let size = argument.index.size();
        self.register(argument.index.register() as usize).cut(size).sign_extended(size)
    }

    #[inline(always)]
    pub(super) fn locate(&mut self, argument: &Argument, size: Size) -> Place {
        match argument.operand {
            Operand::Register(n) => Place::Register(n as usize),
            Operand::Immediate(_) | Operand::Quick(_) => Place::Constant(argument.value),
            _ => Place::Memory(self.address(argument, size)),
        }
    }

    #[inline(always)]
    pub(super) fn read(&mut self, place: Place, size: Size) -> Value {
        match place {
            Place::Register(number) => self.register(number).cut(size),
            Place::Memory(address) => self.load(address, size),
            Place::Constant(bits) => Value::public(bits & size.mask()),
        }
    }

    #[inline]
    pub(super) fn fetch(&mut self, argument: &Argument, size: Size) -> Value {
        let place = self.locate(argument, size);
        self.read(place, size)
    }

    #[inline]
    pub(super) fn write(&mut self, place: Place, size: Size, value: Value) {
        match (place, size) {
            (Place::Register(number), Size::Long) => self.set_register(number, value),
            (Place::Register(number), _) => {
                self.set_register(number, value.merged_into(self.register(number), size));
            }
            (Place::Memory(address), _) => self.store(address, size, value),
            (Place::Constant(_), _) => {}
        }
    }

    /// What comes through a secret address is wholly secret.
    #[inline]
    pub(super) fn load(&mut self, address: Value, size: Size) -> Value {
        let bits = match number_at(self.ram, address.bits, size) {
            Some(bits) => bits,
            None => self.load_outside_ram(address.bits, size),
        };
        if address.secret == 0 {
            return self.shadow.memory.load(address.bits, size, bits);
        }
        self.note_address(address);
        Value::new(bits, size.mask())
    }

    fn load_outside_ram(&mut self, address: u32, size: Size) -> u32 {
        let bits = number_at(self.flash, address.wrapping_sub(FLASH_BASE.0), size);
        self.has_read_device |= bits.is_none();
        bits.unwrap_or(0)
    }

    #[inline]
    pub(super) fn store(&mut self, address: Value, size: Size, value: Value) {
        if address.secret != 0 {
            self.store_somewhere(address, size.bytes());
        } else if !self.shadow.memory.store(address.bits, size, value) && value.secret != 0 {
            self.depends(Cause::Device, value, size);
        }
    }

    pub(super) fn store_somewhere(&mut self, address: Value, length: u32) {
        self.note_address(address);
        if address.reach.width() <= WIDEST_TABLE {
            return self.shadow.memory.smear(address, length);
        }
        self.shadow.memory.fill(address.bits, length, u8::MAX);
        self.depends(Cause::WildStore, address, Size::Long);
    }

    /// Flash and devices have other wait states than RAM.
    #[inline]
    pub(super) fn note_address(&mut self, address: Value) {
        self.shadow.address = Some(address);
        if address.reach.width() > WIDEST_TABLE {
            self.shadow.report.has_wide_address = true;
            if address.bits as usize >= self.ram.len() {
                self.depends(Cause::Device, address, Size::Long);
            }
        }
    }

    pub(super) fn push(&mut self, value: Value) {
        let sp = self.register(SP).offset(4u32.wrapping_neg());
        self.move_pointer(SP, sp);
        self.store(sp, Size::Long, value);
    }

    pub(super) fn pop(&mut self, size: Size) -> Value {
        let sp = self.register(SP);
        self.move_pointer(SP, sp.offset(size.bytes()));
        self.load(sp, size)
    }

    /// Notes a use of `value`, which other secret bits would change.
    pub(crate) fn depends(&mut self, cause: Cause, value: Value, size: Size) {
        self.note(cause, operands(value, value.bits ^ value.secret, size));
    }

    /// Notes a use of the flags.
    pub(super) fn depends_on_flags(&mut self, cause: Cause) {
        self.note(cause, self.shadow.tested);
    }

    /// Of two causes in one instruction, one that steers must not be lost.
    pub(super) fn note(&mut self, cause: Cause, operands: Operands) {
        if !self.shadow.cause.is_some_and(|(earlier, _)| earlier.steers()) {
            self.shadow.cause = Some((cause, operands));
        }
    }

    #[inline(always)]
    pub(super) fn ccr(&self) -> Value {
        Value::new(self.cpu.sr() as u32 & 0xFF, self.shadow.flags)
    }

    /// The flags of a move or a logical operation.
    #[inline(always)]
    pub(super) fn set_logical_flags(&mut self, result: Value, size: Size) {
        self.shadow.flags &= X;
        if result.secret != 0 {
            let negative = if size.is_negative(result.secret) { N } else { 0 };
            self.shadow.flags |= negative | if result.is_zero_secret() { Z } else { 0 };
            self.shadow.tested = operands(result, 0, size);
        }
    }

    /// All flags but X.
    #[inline(always)]
    pub(super) fn set_flags(&mut self, outcome: Outcome, size: Size) {
        self.set_logical_flags(outcome.value, size);
        self.shadow.flags |=
            if outcome.carry { C } else { 0 } | if outcome.overflow { V } else { 0 };
    }

    #[inline(always)]
    pub(super) fn copy_carry_to_extend(&mut self) {
        self.shadow.flags = self.shadow.flags & !X | if self.shadow.flags & C != 0 { X } else { 0 };
    }
}

#[inline(always)]
pub(super) fn operands(secret: Value, other: u32, size: Size) -> Operands {
    Operands { secret: secret.bits, other, bytes: size as u8 }
}
