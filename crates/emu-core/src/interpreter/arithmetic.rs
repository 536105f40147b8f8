//! Arithmetic, logic, shifts and bit operations (M68000 user's manual, tables 8-4 to 8-8, 8-11).

use super::bus_cycles::Order;
use super::step::Step;
use crate::Exception;
use crate::alu::timing::divide_clocks;
use crate::cpu::Core;
use crate::isa::instruction::{BinaryOp, BitOp, Condition, ExtendedOp, Instruction, Operand};
use crate::isa::instruction::{ShiftOp, Sign, Size, UnaryOp};

/// The ALU is 16 bits wide, so a long takes a second pass. Half of that hides behind a read.
#[inline(always)]
fn second_pass(size: Size, source: Operand) -> u32 {
    match size {
        Size::Long if source.is_memory() => 2,
        Size::Long => 4,
        _ => 0,
    }
}

impl Core {
    #[inline(always)]
    pub(super) fn binary(&mut self, instruction: &Instruction, op: BinaryOp, size: Size) -> Step {
        let right = self.read_operand(instruction.source, size)?;
        if op != BinaryOp::Cmp {
            return self.modify(
                instruction.destination,
                size,
                second_pass(size, instruction.source),
                #[inline(always)]
                |cpu, left| cpu.registers.flags.binary(op, size, left, right),
            );
        }
        let left = self.read_operand(instruction.destination, size)?;
        self.registers.flags.binary(op, size, left, right);
        self.prefetch()?;
        if size == Size::Long && matches!(instruction.destination, Operand::Register(_)) {
            self.idle(2);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn on_address(
        &mut self,
        instruction: &Instruction,
        op: BinaryOp,
        size: Size,
    ) -> Step {
        let right = size.sign_extend(self.read_operand(instruction.source, size)?);
        let register = self.register(instruction.destination.number());
        let left = *register;
        match op {
            BinaryOp::Add => *register = left.wrapping_add(right),
            BinaryOp::Sub => *register = left.wrapping_sub(right),
            _ => _ = self.registers.flags.binary(op, Size::Long, left, right),
        }
        self.prefetch()?;
        let short = op == BinaryOp::Cmp || (size == Size::Long && instruction.source.is_memory());
        self.idle(if short { 2 } else { 4 });
        Ok(())
    }

    pub(super) fn compare_memory(&mut self, instruction: &Instruction) -> Step {
        let (source, destination, size) =
            (instruction.source.number(), instruction.destination.number(), instruction.size);
        let address = *self.register(source);
        // The source register moves a word at a time, ahead of each read.
        *self.register(source) = address.wrapping_add(size.stride(source).min(2));
        let right = self.read(address, size).map_err(|_| self.skew_stacked_pc(2))?;
        *self.register(source) = address.wrapping_add(size.stride(source));
        let address = *self.register(destination);
        let left = self.read(address, size).map_err(|_| self.skew_stacked_pc(2))?;
        *self.register(destination) = address.wrapping_add(size.stride(destination));
        self.registers.flags.binary(BinaryOp::Cmp, size, left, right);
        self.prefetch()
    }

    #[inline(always)]
    pub(super) fn extended(
        &mut self,
        instruction: &Instruction,
        op: ExtendedOp,
        size: Size,
    ) -> Step {
        let Operand::Register(source) = instruction.source else {
            return self.extended_in_memory(instruction, op);
        };
        let right = *self.register(source) & size.mask();
        let decimal = matches!(op, ExtendedOp::Abcd | ExtendedOp::Sbcd);
        let clocks = if decimal { 2 } else { second_pass(size, instruction.source) };
        self.modify(
            Operand::Register(instruction.destination.number()),
            size,
            clocks,
            #[inline(always)]
            |cpu, left| cpu.registers.flags.extended(op, size, left, right),
        )
    }

    #[inline(never)]
    fn extended_in_memory(&mut self, instruction: &Instruction, op: ExtendedOp) -> Step {
        self.idle(2);
        let right = self.read_downward(instruction.source.number(), instruction.size)?;
        let left = self.read_downward(instruction.destination.number(), instruction.size)?;
        let result = self.registers.flags.extended(op, instruction.size, left, right);
        let address = *self.register(instruction.destination.number());
        if instruction.size == Size::Long {
            self.write(address.wrapping_add(2), Size::Word, result)?;
            self.prefetch()?;
            return self.write(address, Size::Word, result >> 16);
        }
        self.prefetch()?;
        self.write(address, instruction.size, result)
    }

    /// `-(An)` with the low word of a long first.
    fn read_downward(&mut self, register: u8, size: Size) -> Step<u32> {
        let address = self.register(register).wrapping_sub(size.stride(register));
        if size != Size::Long {
            *self.register(register) = address;
            return self.read(address, size).map_err(|_| self.skew_stacked_pc(2));
        }
        let low = self.read(address.wrapping_add(2), Size::Word);
        let low = low.map_err(|_| self.skew_stacked_pc(2))?;
        *self.register(register) = address;
        Ok(self.read(address, Size::Word)? << 16 | low)
    }

    #[inline(always)]
    pub(super) fn unary(&mut self, instruction: &Instruction, op: UnaryOp, size: Size) -> Step {
        let clocks = if size == Size::Long || op == UnaryOp::Nbcd { 2 } else { 0 };
        self.modify(
            instruction.destination,
            size,
            clocks,
            #[inline(always)]
            |cpu, value| cpu.registers.flags.unary(op, size, value),
        )
    }

    #[inline(always)]
    pub(super) fn test(&mut self, instruction: &Instruction, size: Size) -> Step {
        let value = self.read_operand(instruction.source, size)?;
        self.registers.flags.logical(size, value);
        self.prefetch()
    }

    pub(super) fn test_and_set(&mut self, instruction: &Instruction) -> Step {
        let set = |cpu: &mut Self, value| cpu.registers.flags.logical(Size::Byte, value) | 0x80;
        if !instruction.destination.is_memory() {
            return self.modify(instruction.destination, Size::Byte, 0, set);
        }
        let (address, value) = self.read_memory(instruction.destination, Size::Byte)?;
        let result = set(self, value);
        self.idle(2);
        self.write_in(Order::LowFirst, address, Size::Byte, result)?;
        self.prefetch()
    }

    #[inline(always)]
    pub(super) fn set_on(&mut self, instruction: &Instruction, condition: Condition) -> Step {
        let holds = u32::from(condition.holds(&self.registers.flags));
        self.modify(instruction.destination, Size::Byte, 2 * holds, |_, _| 0xFF * holds)
    }

    #[inline(always)]
    pub(super) fn shift(&mut self, instruction: &Instruction, op: ShiftOp, size: Size) -> Step {
        let count = match instruction.source {
            Operand::Register(n) => *self.register(n) & 63,
            quick => u32::from(quick.number() & 63),
        };
        // Only words are shifted in memory; saying so keeps the other sizes' code small.
        let register = Operand::Register(instruction.destination.number());
        let operand = if size == Size::Word { instruction.destination } else { register };
        self.modify(
            operand,
            size,
            self.timing.shift_clocks(size, count),
            #[inline(always)]
            |cpu, value| cpu.registers.flags.shift(op, size, value, count),
        )
    }

    #[inline(always)]
    pub(super) fn bit(&mut self, instruction: &Instruction, op: BitOp) -> Step {
        let number =
            self.read_operand(instruction.source, Size::Byte)? & (instruction.size.bits() - 1);
        if op == BitOp::Btst {
            let value = self.read_operand(instruction.destination, instruction.size)?;
            self.registers.flags.bit(op, value, number);
            self.prefetch()?;
            self.idle(if instruction.destination.is_memory() { 0 } else { 2 });
            return Ok(());
        }
        let clocks = if op == BitOp::Bclr { 4 } else { 2 } + if number < 16 { 0 } else { 2 };
        self.modify(
            instruction.destination,
            instruction.size,
            clocks,
            #[inline(always)]
            |cpu, value| cpu.registers.flags.bit(op, value, number),
        )
    }

    #[inline(always)]
    pub(super) fn multiply(&mut self, instruction: &Instruction, sign: Sign) -> Step {
        let right = self.read_operand(instruction.source, Size::Word)? as u16;
        let clocks = self.timing.multiply_clocks(sign, right);
        self.modify(
            Operand::Register(instruction.destination.number()),
            Size::Long,
            clocks,
            #[inline(always)]
            |cpu, left| cpu.registers.flags.multiply(sign, left as u16, right),
        )
    }

    pub(super) fn divide(&mut self, instruction: &Instruction, sign: Sign) -> Step {
        let divisor = self.read_operand(instruction.source, Size::Word)? as u16;
        let dividend = *self.register(instruction.destination.number());
        if divisor == 0 {
            // The flags are those of the microcode's last test before it gives up.
            let tested = if sign == Sign::Unsigned { dividend >> 16 } else { 0 };
            self.registers.flags.logical(Size::Word, tested);
            self.idle(8);
            return self.raise(Exception::ZeroDivide);
        }
        let result = self.registers.flags.divide(sign, dividend, divisor);
        *self.register(instruction.destination.number()) = result;
        self.idle(divide_clocks(sign, dividend, divisor));
        self.prefetch()
    }

    pub(super) fn check_bounds(&mut self, instruction: &Instruction) -> Step {
        let bound = self.read_operand(instruction.source, Size::Word)? as i16;
        let value = *self.register(instruction.destination.number()) as i16;
        self.registers.flags.logical(Size::Word, u32::from(value as u16));
        if (0..=bound).contains(&value) {
            self.idle(6);
            return self.prefetch();
        }
        let found_first = value > bound || bound.wrapping_sub(value) < 0;
        self.idle(if found_first { 8 } else { 10 });
        self.raise(Exception::Chk)
    }
}
