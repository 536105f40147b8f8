//! The instructions for each operation.

use super::assembler::{Alu, Condition, Operand, RAX, RCX, RDI, RDX, RSI, RSP, Register, Sse};
use super::registers::{FRAME, Location, MEMORY, Registers};
use crate::Type::{self, I8, I32, I64};
use crate::{Arithmetic, Comparison, Function, Helper, LARGEST_SCALE, Op, Place, Shift, Value};

/// The XMM register that holds the two counters, and one for passing values.
pub(super) const COUNTERS: u8 = 0;
const SPARE: u8 = 1;
/// For `PSHUFD`.
const SWAPPED_QUADS: u8 = 0x4E;
/// The registers that a function must leave as it found them.
pub(super) const PRESERVED: [Register; 6] =
    [Register(3), Register(5), Register(12), Register(13), Register(14), Register(15)];

pub(super) struct Operations<'a> {
    pub(super) function: &'a Function,
    pub(super) registers: Registers<'a>,
    /// Whether the host has BMI2 and MOVBE.
    pub(super) is_modern: bool,
    /// The value whose sign and zero are in the flags while the code ends at this position.
    pub(super) in_flags: Option<(Value, usize)>,
}

extern "sysv64" fn call_helper(first: u32, second: u32, third: u32, helper: &Helper) -> u64 {
    helper.0([first, second, third])
}

impl Operations<'_> {
    pub(super) fn emit(&mut self, value: Value) {
        let (ty, registers) = (self.function.ty(value), &mut self.registers);
        match *self.function.op(value) {
            Op::Parameter | Op::Constant(_) => unreachable!("these are in no block"),
            Op::Arithmetic(operation, left, right) => {
                self.arithmetic(value, operation, left, right)
            }
            Op::AddScaled(base, index, scale) => {
                assert!(scale <= LARGEST_SCALE && ty >= I32);
                let sum = Operand::Indexed(registers.read(base), registers.read(index), scale, 0);
                let to = registers.result(value);
                registers.code.address(ty, to, sum);
            }
            Op::Shift(shift, shifted, count) => self.shift(value, shift, shifted, count),
            Op::CountOnes(source) => {
                let (from, to) = (registers.operand(source, I32), registers.result(value));
                registers.code.count_ones(to, from);
            }
            Op::SwapBytes(source) => {
                let register = registers.result_from(value, source);
                registers.code.swap_bytes(ty, register);
            }
            Op::Narrow(source) | Op::ZeroExtend(source) => {
                self.keep_low(value, source, ty.min(self.function.ty(source)))
            }
            Op::SignExtend(source) => {
                let from_type = self.function.ty(source);
                let (from, to) = (registers.operand(source, from_type), registers.result(value));
                registers.code.sign_extend(ty, from_type, to, from);
            }
            Op::Merge(whole, low) => {
                let low_type = self.function.ty(low);
                let (from, to) =
                    (registers.operand(low, low_type), registers.result_from(value, whole));
                registers.code.copy(low_type, to, from);
            }
            Op::Compare(comparison, left, right) => {
                let condition = self.compare(comparison, left, right);
                let register = self.registers.result(value);
                self.registers.code.set_if(condition, register);
                self.registers.code.zero_extend(I8, register, register.into());
            }
            Op::Select(condition, then, otherwise) => {
                let (holds, ty) = (self.condition(condition), ty.max(I32));
                let from = self.registers.operand(then, ty);
                let to = self.registers.result_from(value, otherwise);
                self.registers.code.copy_if(holds, ty, to, from);
            }
            Op::Load(place) => self.load(value, place),
            Op::Store(place, source) => self.store(place, source),
            Op::Get(slot) => registers.get(slot, value),
            Op::Put(slot, source) => registers.put(slot, source),
            Op::Lend(slot, source) => registers.lend(slot, source),
            Op::Holds(slot, source) => registers.note_held(slot, source),
            Op::Count(quads) => {
                let quads = registers.code.constant(quads);
                registers.code.sse(Sse::ADD_QUADS, COUNTERS, quads);
            }
            Op::CountValue(counter, source) => {
                let from = registers.read(source);
                registers.code.sse(Sse::FROM_QUAD, SPARE, from.into());
                let amount = self.counter_first(counter, SPARE);
                self.registers.code.sse(Sse::ADD_QUADS, COUNTERS, Register(amount).into());
            }
            Op::Counted(counter) => {
                let to = registers.result(value);
                let vector = self.counter_first(counter, COUNTERS);
                self.registers.code.sse(Sse::TO_QUAD, vector, to.into());
            }
            Op::Call(helper, arguments) => self.call(value, helper, arguments),
        }
    }

    /// For the second counter, swaps the vector's quads. Returns where it is then.
    fn counter_first(&mut self, counter: u8, vector: u8) -> u8 {
        if counter == 0 {
            return vector;
        }
        self.registers.code.sse(Sse::SHUFFLE_LONGS, SPARE, Register(vector).into());
        self.registers.code.bytes(&[SWAPPED_QUADS]);
        SPARE
    }

    /// The constant, if an instruction can hold it.
    fn immediate(&self, value: Value) -> Option<i32> {
        self.function.ty(value).signed(self.function.as_constant(value)?).try_into().ok()
    }

    fn keep_low(&mut self, value: Value, source: Value, low: Type) {
        let (from, to) = (self.registers.operand(source, low), self.registers.result(value));
        self.registers.code.zero_extend(low, to, from);
    }

    /// Bytes and words are worked on as longs.
    fn arithmetic(
        &mut self,
        value: Value,
        operation: Arithmetic,
        mut left: Value,
        mut right: Value,
    ) {
        let ty = self.function.ty(value).max(I32);
        let mut immediate = self.immediate(right).filter(|_| operation != Arithmetic::Multiply);
        if let (Arithmetic::And, Some(mask), I32) =
            (operation, self.function.as_constant(right), ty)
        {
            if let Some(low) = [I8, Type::I16].into_iter().find(|low| low.mask() == mask) {
                return self.keep_low(value, left, low.min(self.function.ty(value)));
            }
            // The schedule relies on zeros above the result.
            immediate = Some(mask as i32);
        }
        let registers = &mut self.registers;
        let preferred =
            registers.preference(value).filter(|&own| registers.is_free_for_result(own));
        let merit = |operand| registers.ends_in_register(operand).map(|own| Some(own) == preferred);
        if operation != Arithmetic::Subtract && immediate.is_none() && merit(right) > merit(left) {
            (left, right) = (right, left);
        }
        let stays = merit(left).is_some_and(|is_preferred| is_preferred || preferred.is_none());
        let is_at_hand = |operand| matches!(registers.locate(operand), Location::Register(_));
        let fits_address = is_at_hand(left) && (immediate.is_some() || is_at_hand(right));
        if operation == Arithmetic::Add && !stays && fits_address {
            let sum = match (registers.read(left), immediate) {
                (base, Some(number)) => Operand::At(base, number),
                (base, None) => Operand::Indexed(base, registers.read(right), 0, 0),
            };
            let to = registers.result(value);
            return registers.code.address(ty, to, sum);
        }
        let alu = Alu::of(operation);
        if let Some((alu, number)) = alu.zip(immediate) {
            let to = registers.result_from(value, left);
            registers.code.alu_immediate(alu, ty, to.into(), number);
        } else {
            let (from, to) = (registers.operand(right, ty), registers.result_from(value, left));
            match alu {
                Some(alu) => registers.code.alu(alu, ty, to, from),
                None => return registers.code.multiply(ty, to, from),
            }
        }
        self.in_flags = (ty == self.function.ty(value)).then(|| (value, registers.code.position()));
    }

    fn shift(&mut self, value: Value, shift: Shift, shifted: Value, count: Value) {
        let (own_type, registers) = (self.function.ty(value), &mut self.registers);
        let ty = if shift == Shift::Left { own_type.max(I32) } else { own_type };
        let rotates = matches!(shift, Shift::RotateLeft | Shift::RotateRight);
        let has_third_operand = self.is_modern && ty >= I32;
        match self.function.as_constant(count).map(|count| count as u8 % ty.bits() as u8) {
            Some(steps) if rotates && has_third_operand => {
                let steps = if shift == Shift::RotateLeft { steps.wrapping_neg() } else { steps };
                let (from, to) = (registers.operand(shifted, ty), registers.result(value));
                registers.code.rotate_right_into(ty, to, from, steps % ty.bits() as u8);
            }
            Some(1) if shift == Shift::Left => {
                let (from, to) = (registers.read(shifted), registers.result(value));
                registers.code.address(ty, to, Operand::Indexed(from, from, 0, 0));
            }
            Some(steps) => {
                let register = registers.result_from(value, shifted);
                registers.code.shift(shift, ty, register, Some(steps));
            }
            None if !rotates && has_third_operand => {
                let (count, from) = (registers.read(count), registers.operand(shifted, ty));
                let to = registers.result(value);
                registers.code.shift_into(shift, ty, to, from, count);
            }
            None => {
                let (count, register) =
                    (registers.read(count), registers.result_from(value, shifted));
                // The count must be in CL, so its register and RCX change places for a moment.
                let moved = [(count, RCX), (RCX, count)].into_iter().find(|own| own.0 == register);
                registers.code.exchange(RCX, count);
                registers.code.shift(shift, ty, moved.map_or(register, |own| own.1), None);
                registers.code.exchange(RCX, count);
            }
        }
    }

    /// Sets the flags, and returns what holds of them if the value is not 0.
    pub(super) fn condition(&mut self, value: Value) -> Condition {
        if let Op::Compare(comparison, left, right) = *self.function.op(value) {
            return self.compare(comparison, left, right);
        }
        self.compare_to(value, 0);
        Condition::EQUAL.opposite()
    }

    fn compare_to(&mut self, left: Value, number: i32) {
        let ty = self.function.ty(left);
        match self.registers.operand(left, ty) {
            Operand::Register(register) if number == 0 => self.registers.code.test(ty, register),
            operand => self.registers.code.alu_immediate(Alu::CMP, ty, operand, number),
        }
    }

    fn compare(&mut self, comparison: Comparison, left: Value, right: Value) -> Condition {
        let mut condition = match comparison {
            Comparison::Equal => Condition::EQUAL,
            Comparison::Below => Condition::BELOW,
            Comparison::Above => Condition::ABOVE,
            Comparison::Less => Condition::LESS,
            Comparison::Greater => Condition::GREATER,
            _ => return self.compare(comparison.opposite(), left, right).opposite(),
        };
        let is_in_flags = self.in_flags == Some((left, self.registers.code.position()));
        match (self.immediate(right), comparison) {
            (Some(0), Comparison::Equal) if is_in_flags => {}
            (Some(0), Comparison::Less) if is_in_flags => condition = Condition::SIGN,
            (Some(number), _) => self.compare_to(left, number),
            (None, _) => {
                let ty = self.function.ty(left);
                let (left, right) = (self.registers.read(left), self.registers.operand(right, ty));
                self.registers.code.alu(Alu::CMP, ty, left, right);
            }
        }
        condition
    }

    fn place(&mut self, place: Place) -> Operand {
        match place {
            Place::Frame(by) => Operand::At(FRAME, by),
            Place::Host(pointer, by) => Operand::At(self.registers.read(pointer), by),
            Place::Memory(index, by) => {
                let fixed = self.immediate(index).filter(|&index| index >= 0);
                match fixed.and_then(|index| index.checked_add(by)) {
                    Some(by) => Operand::At(MEMORY, by),
                    None => Operand::Indexed(MEMORY, self.registers.read(index), 0, by),
                }
            }
        }
    }

    fn load(&mut self, value: Value, place: Place) {
        let (ty, is_swapped) = (self.function.ty(value), matches!(place, Place::Memory(..)));
        let (from, to) = (self.place(place), self.registers.result(value));
        let code = &mut self.registers.code;
        if is_swapped && ty == I32 && self.is_modern {
            return code.load_swapped(ty, to, from);
        }
        code.zero_extend(ty, to, from);
        if is_swapped {
            code.swap_bytes(ty, to);
        }
    }

    fn store(&mut self, place: Place, source: Value) {
        let ty = self.function.ty(source);
        let is_swapped = matches!(place, Place::Memory(..)) && ty != I8;
        let (to, immediate) = (self.place(place), self.immediate(source));
        let registers = &mut self.registers;
        if let Some(number) = immediate {
            let number = if is_swapped { ty.swap_bytes(number as u64) as i32 } else { number };
            return registers.code.store_immediate(ty, to, number);
        }
        let from = registers.read(source);
        if !is_swapped {
            registers.code.store(ty, to, from);
        } else if self.is_modern {
            registers.code.store_swapped(ty, to, from);
        } else {
            let swapped = registers.scratch();
            registers.code.copy(I32, swapped, from.into());
            registers.code.swap_bytes(ty, swapped);
            registers.code.store(ty, to, swapped);
        }
    }

    /// Calls are rare, so all that the callee may change is simply saved around it.
    fn call(&mut self, value: Value, helper: &'static Helper, arguments: [Value; 3]) {
        let arguments = arguments.map(|argument| self.registers.read(argument));
        let result = self.registers.result(value);
        let at_risk = self.registers.in_use().filter(|own| !PRESERVED.contains(own));
        let saved = Vec::from_iter(at_risk.filter(|&own| own != result).chain([FRAME, MEMORY]));
        let code = &mut self.registers.code;
        saved.iter().chain(&arguments).for_each(|&register| code.push(register));
        [RDX, RSI, RDI].into_iter().for_each(|register| code.pop(register));
        // For the counters, and to keep the stack aligned to 16 bytes.
        let room = 16 + 8 * (saved.len() % 2) as i32;
        code.alu_immediate(Alu::SUB, I64, RSP.into(), room);
        code.sse(Sse::STORE, COUNTERS, Operand::At(RSP, 0));
        code.set(RCX, std::ptr::from_ref(helper).expose_provenance() as u64);
        code.set(RAX, (call_helper as *const ()).expose_provenance() as u64);
        code.call(RAX);
        code.sse(Sse::LOAD, COUNTERS, Operand::At(RSP, 0));
        code.alu_immediate(Alu::ADD, I64, RSP.into(), room);
        code.copy(I64, result, RAX.into());
        saved.iter().rev().for_each(|&register| code.pop(register));
    }
}
