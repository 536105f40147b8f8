//! The rules of arithmetic, logic, shifts and bit operations.

use emu_core::isa::instruction::{
    BinaryOp, BitOp, ExtendedOp, Operand, ShiftOp, Sign, Size, UnaryOp,
};
use emu_core::isa::statement::Statement;

use super::operands::{Place, Step, operands};
use crate::flags::{ALL, C, N, V, X, Z, flag};
use crate::report::Cause;
use crate::value::{Outcome, Value};

/// How many comparisons a report keeps.
const COMPARISON_LIMIT: usize = 1024;

/// Whether both operands are one register, so that their secret bits are equal.
#[inline(always)]
fn is_on_itself(statement: &Statement) -> bool {
    match (statement.source.operand, statement.destination.operand) {
        (Operand::Register(source), Operand::Register(destination)) => source == destination,
        _ => false,
    }
}

impl Step<'_> {
    /// The destination's place, its value, and the source's.
    #[inline(always)]
    fn both(&mut self, statement: &Statement) -> (Place, Value, Value) {
        let size = statement.size;
        let right = self.fetch(&statement.source, size);
        let place = self.locate(&statement.destination, size);
        let left = self.read(place, size);
        if self.has_read_device && left.secret | right.secret != 0 {
            // A rule that looks at public bits would be given the wrong ones.
            return (place, Value::unknown(size), Value::unknown(size));
        }
        (place, left, right)
    }

    #[inline]
    pub(super) fn binary(&mut self, statement: &Statement, op: BinaryOp) {
        let size = statement.size;
        let (place, mut left, mut right) = self.both(statement);
        if is_on_itself(statement) && matches!(op, BinaryOp::Sub | BinaryOp::Cmp | BinaryOp::Eor) {
            (left, right) = (Value::ZERO, Value::ZERO);
        }
        let result = match op {
            BinaryOp::And | BinaryOp::Or | BinaryOp::Eor => {
                let result = match op {
                    BinaryOp::And => left.and(right),
                    BinaryOp::Or => left.or(right),
                    _ => left.xor(right),
                };
                self.set_logical_flags(result, size);
                if op == BinaryOp::Eor {
                    self.note_comparison(left, right, size);
                }
                result
            }
            BinaryOp::Add => {
                let sum = match is_on_itself(statement) {
                    true => left.doubled(Value::ZERO, size),
                    false => left.add(right, Value::ZERO, size),
                };
                self.set_flags(sum, size);
                self.copy_carry_to_extend();
                sum.value
            }
            BinaryOp::Sub => {
                let difference = self.compare(left, right, size);
                self.copy_carry_to_extend();
                difference
            }
            BinaryOp::Cmp => {
                self.compare(left, right, size);
                return;
            }
        };
        self.write(place, size, result);
    }

    #[inline]
    fn compare(&mut self, left: Value, right: Value, size: Size) -> Value {
        if left.secret | right.secret == 0 {
            self.shadow.flags &= X;
            return Value::public(left.bits.wrapping_sub(right.bits) & size.mask());
        }
        let difference = left.subtract(right, Value::ZERO, size);
        self.set_flags(difference, size);
        if !left.xor(right).is_zero_secret() {
            self.shadow.flags &= !Z;
        }
        self.note_comparison(left, right, size);
        difference.value
    }

    /// Remembers what would make the operands equal, for the search for witnesses.
    #[inline(always)]
    pub(super) fn note_comparison(&mut self, left: Value, right: Value, size: Size) {
        let (secret, other) = if left.secret != 0 { (left, right) } else { (right, left) };
        if secret.secret != 0 {
            self.shadow.tested = operands(secret, other.bits, size);
            let comparisons = &mut self.shadow.report.comparisons;
            if other.secret == 0 && comparisons.len() < COMPARISON_LIMIT {
                comparisons.push(self.shadow.tested);
            }
        }
    }

    #[inline]
    pub(super) fn on_address(&mut self, statement: &Statement, op: BinaryOp) {
        let (size, number) = (statement.size, statement.destination.operand.number() as usize);
        let mut right = self.fetch(&statement.source, size).sign_extended(size);
        let mut left = self.register(number);
        let is_on_itself = size == Size::Long && is_on_itself(statement);
        if is_on_itself && op != BinaryOp::Add {
            (left, right) = (Value::ZERO, Value::ZERO);
        } else if self.has_read_device && left.is_secret() {
            right = Value::unknown(Size::Long);
        }
        let result = match op {
            BinaryOp::Add if is_on_itself => left.doubled(Value::ZERO, Size::Long).value,
            BinaryOp::Add => left.plus(right),
            BinaryOp::Sub => left.subtract(right, Value::ZERO, Size::Long).value,
            _ => {
                self.compare(left, right, Size::Long);
                return;
            }
        };
        self.set_register(number, result);
    }

    pub(super) fn extended(&mut self, statement: &Statement, op: ExtendedOp) {
        let (place, left, right) = self.both(statement);
        let (size, extend) = (statement.size, flag(self.ccr(), X));
        let outcome = match (op, is_on_itself(statement)) {
            (ExtendedOp::Addx, true) => left.doubled(extend, size),
            (ExtendedOp::Addx, false) => left.add(right, extend, size),
            (ExtendedOp::Subx, true) => {
                Outcome { overflow: false, ..Value::ZERO.subtract(Value::ZERO, extend, size) }
            }
            (ExtendedOp::Subx, false) => left.subtract(right, extend, size),
            _ => return self.decimal(place, left.is_secret() || right.is_secret()),
        };
        self.finish_extended(place, outcome, size);
    }

    /// Z is only ever cleared.
    fn finish_extended(&mut self, place: Place, outcome: Outcome, size: Size) {
        let was_zero = flag(self.ccr(), Z);
        let is_zero =
            Value::new((outcome.value.bits == 0).into(), outcome.value.is_zero_secret().into());
        self.set_flags(outcome, size);
        self.copy_carry_to_extend();
        self.shadow.flags = self.shadow.flags & !Z | (Z * was_zero.and(is_zero).secret);
        self.write(place, size, outcome.value);
    }

    fn decimal(&mut self, place: Place, has_secret_operand: bool) {
        let is_secret = has_secret_operand || self.shadow.flags & X != 0;
        self.shadow.flags = if is_secret { ALL } else { self.shadow.flags & Z };
        if is_secret {
            self.write_unknown(place, Size::Byte);
        }
    }

    /// Marks a destination as wholly secret. Its value is not worked out, so neither is its reach.
    fn write_unknown(&mut self, place: Place, size: Size) {
        self.write(place, size, Value::unknown(size));
        if let Place::Register(number) = place {
            let marks = &mut self.shadow.registers[number];
            (marks.reach.below, marks.reach.above) = (marks.secret, marks.secret);
        }
    }

    pub(super) fn unary(&mut self, statement: &Statement, op: UnaryOp) {
        let size = statement.size;
        let place = self.locate(&statement.destination, size);
        let value = self.read(place, size);
        let result = match op {
            UnaryOp::Clr => Value::ZERO,
            UnaryOp::Not => value.xor(Value::public(size.mask())),
            UnaryOp::Neg => {
                let negated = self.compare(Value::ZERO, value, size);
                self.copy_carry_to_extend();
                return self.write(place, size, negated);
            }
            UnaryOp::Negx => {
                let negated = Value::ZERO.subtract(value, flag(self.ccr(), X), size);
                return self.finish_extended(place, negated, size);
            }
            UnaryOp::Nbcd => return self.decimal(place, value.is_secret()),
        };
        self.set_logical_flags(result, size);
        self.write(place, size, result);
    }

    pub(super) fn test_and_set(&mut self, statement: &Statement) {
        let place = self.locate(&statement.destination, Size::Byte);
        let value = self.read(place, Size::Byte);
        self.set_logical_flags(value, Size::Byte);
        self.write(place, Size::Byte, value.or(Value::public(0x80)));
    }

    #[inline]
    pub(super) fn shift(&mut self, statement: &Statement, op: ShiftOp) {
        let size = statement.size;
        let count = self.fetch(&statement.source, Size::Byte).and(Value::public(63));
        let place = self.locate(&statement.destination, size);
        let value = self.read(place, size);
        let sets_extend = !matches!(op, ShiftOp::Rol | ShiftOp::Ror);
        if count.is_secret() {
            if !self.shadow.rules.has_fixed_shifts {
                self.depends(Cause::ShiftCount, count, Size::Byte);
            }
            self.shadow.flags |= if sets_extend { ALL } else { N | Z | V | C };
            return self.write_unknown(place, size);
        }
        let extend = match op {
            ShiftOp::Roxl | ShiftOp::Roxr => flag(self.ccr(), X),
            _ => Value::ZERO,
        };
        let outcome = value.shifted(op, count.bits, extend, size);
        self.set_flags(outcome, size);
        if sets_extend && count.bits != 0 {
            self.copy_carry_to_extend();
        }
        self.write(place, size, outcome.value);
    }

    pub(super) fn bit(&mut self, statement: &Statement, op: BitOp) {
        let size = statement.size;
        let number = self.fetch(&statement.source, Size::Byte).and(Value::public(size.bits() - 1));
        let place = self.locate(&statement.destination, size);
        let value = self.read(place, size);
        let could_be = |other: &u32| other & !number.secret == number.least();
        let candidates = match number.secret {
            0 => 0,
            _ => (0..size.bits()).filter(could_be).fold(0, |all, number| all | 1 << number),
        };
        let bit = Value::new(1 << number.bits, candidates);

        self.shadow.flags &= !Z;
        if value.secret & bit.most() != 0 || number.is_secret() {
            self.shadow.flags |= Z;
            self.shadow.tested = operands(value, value.bits ^ bit.bits, size);
        }
        let result = match op {
            BitOp::Btst => return,
            BitOp::Bchg => value.xor(bit),
            BitOp::Bclr => value.and(bit.xor(Value::public(size.mask()))),
            BitOp::Bset => value.or(bit),
        };
        // The upper word of a register takes two clocks more.
        if number.secret & 16 != 0 {
            self.depends(Cause::BitNumber, number, Size::Byte);
        }
        self.write(place, size, result);
    }

    /// The time depends on the source operand alone.
    pub(super) fn multiply(&mut self, statement: &Statement, sign: Sign) {
        let mut right = self.fetch(&statement.source, Size::Word);
        let left = self.fetch(&statement.destination, Size::Word);
        if right.is_secret() && !self.shadow.rules.has_fixed_multiplies {
            self.depends(Cause::Multiply, right, Size::Word);
        }
        if self.has_read_device && left.is_secret() {
            right = Value::unknown(Size::Word);
        }
        let product = left.times(right, sign);
        self.set_logical_flags(product, Size::Long);
        self.set_register(statement.destination.operand.number() as usize, product);
    }

    pub(super) fn divide(&mut self, statement: &Statement) {
        let divisor = self.fetch(&statement.source, Size::Word);
        let number = statement.destination.operand.number() as usize;
        let dividend = self.register(number);
        self.shadow.flags &= X;
        match (divisor.is_secret(), dividend.is_secret()) {
            (false, false) => return,
            (true, _) => self.depends(Cause::Divide, divisor, Size::Word),
            _ => self.depends(Cause::Divide, dividend, Size::Long),
        }
        self.shadow.flags |= N | Z | V;
        self.write_unknown(Place::Register(number), Size::Long);
    }
}
