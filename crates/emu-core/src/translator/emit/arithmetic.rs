//! Arithmetic, logic and bit operations.

use emu_codegen::Comparison;
use emu_codegen::Type::{I8, I32, I64};
use emu_codegen::{Helper, Op, Shift, Value};

use super::emitter::Emitter;
use super::flags::{ConditionCodes, Flag, lazy, sum_overflows};
use crate::alu::timing::{CLOCKS_PER_STEP, LONGEST_DIVISION, divide_clocks};
use crate::isa::instruction::{BinaryOp, BitOp, Condition, ExtendedOp, Sign, Size, UnaryOp};
use crate::isa::statement::Statement;
use crate::registers::Flags;
use crate::translator::timing::BranchOutcome;

/// Returns the result in the low half, then a byte of condition codes and a byte of clocks.
fn divide([signed, dividend, divisor]: [u32; 3]) -> u64 {
    let sign = if signed != 0 { Sign::Signed } else { Sign::Unsigned };
    let mut flags = Flags::default();
    let result = flags.divide(sign, dividend, divisor as u16);
    let clocks = divide_clocks(sign, dividend, divisor as u16);
    u64::from(clocks) << 40 | u64::from(flags.ccr()) << 32 | u64::from(result)
}

impl Emitter<'_> {
    /// Sets the flags of a move or a logical operation.
    pub(super) fn logical(&mut self, result: Value) -> Value {
        self.path.flags.codes = ConditionCodes::Comparison(result, self.values.like(result, 0));
        result
    }

    fn calculate(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        match op {
            BinaryOp::Add => self.values.add(left, right),
            BinaryOp::Sub | BinaryOp::Cmp => self.values.subtract(left, right),
            BinaryOp::And => self.values.and(left, right),
            BinaryOp::Or => self.values.or(left, right),
            BinaryOp::Eor => self.values.xor(left, right),
        }
    }

    fn calculate_with_flags(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let result = self.calculate(op, left, right);
        match op {
            BinaryOp::Add => self.path.flags.set_with_extend(ConditionCodes::Sum { result, right }),
            BinaryOp::Sub => {
                self.path.flags.set_with_extend(ConditionCodes::Difference { result, right })
            }
            BinaryOp::Cmp => self.path.flags.codes = ConditionCodes::Comparison(left, right),
            _ => _ = self.logical(result),
        }
        result
    }

    pub(super) fn binary(&mut self, statement: &Statement, op: BinaryOp) {
        let right = self.read(statement.source, statement.size);
        if op == BinaryOp::Cmp {
            let left = self.read(statement.destination, statement.size);
            self.calculate_with_flags(op, left, right);
        } else {
            self.modify(statement.destination, statement.size, |emitter, left| {
                emitter.calculate_with_flags(op, left, right)
            });
        }
    }

    pub(super) fn on_address(&mut self, statement: &Statement, op: BinaryOp) {
        let right = self.read(statement.source, statement.size);
        let right = self.values.sign_extend(right, I32);
        if op == BinaryOp::Cmp {
            let left = self.read(statement.destination, Size::Long);
            self.calculate_with_flags(op, left, right);
        } else {
            self.modify(statement.destination, Size::Long, |emitter, left| {
                emitter.calculate(op, left, right)
            });
        }
    }

    pub(super) fn on_ccr(&mut self, statement: &Statement, op: BinaryOp) {
        let (ccr, operand) =
            (self.path.flags.ccr(&mut self.values), self.read(statement.source, Size::Word));
        let ccr = self.calculate(op, ccr, operand);
        self.path.flags.set_ccr(ccr);
    }

    pub(super) fn extended(&mut self, statement: &Statement, op: ExtendedOp) {
        let right = self.read(statement.source, statement.size);
        let adding = op == ExtendedOp::Addx;
        self.modify(statement.destination, statement.size, |emitter, left| {
            emitter.with_extend(adding, left, right)
        });
    }

    /// Works in 64 bits, where the carry or borrow lands just above the result.
    fn with_extend(&mut self, adding: bool, left: Value, right: Value) -> Value {
        let ty = self.values.ty(left);
        let extend = self.path.flags.extend()(&mut self.values);
        let was_zero = self.path.flags.codes.flag(Flag::Zero)(&mut self.values);
        let op = if adding { BinaryOp::Add } else { BinaryOp::Sub };
        let [first, second, third] =
            [left, right, extend].map(|term| self.values.zero_extend(term, I64));
        let partial = self.calculate(op, first, second);
        let wide = self.calculate(op, partial, third);
        let result = self.values.narrow(wide, ty);
        let (addend, sum) = if adding { (left, result) } else { (result, left) };
        self.path.flags.set_with_extend(ConditionCodes::Explicit([
            lazy(move |values| values.bit(wide, ty.bits())),
            lazy(move |values| sum_overflows(values, addend, right, sum)),
            lazy(move |values| {
                let zero = values.is_zero(result);
                values.and(was_zero, zero)
            }),
            lazy(move |values| values.is_negative(result)),
        ]));
        result
    }

    pub(super) fn unary(&mut self, statement: &Statement, op: UnaryOp) {
        self.modify(statement.destination, statement.size, |emitter, value| {
            let (zero, ones) =
                (emitter.values.like(value, 0), emitter.values.like(value, u64::MAX));
            match op {
                UnaryOp::Clr => emitter.logical(zero),
                UnaryOp::Not => emitter.calculate_with_flags(BinaryOp::Eor, value, ones),
                UnaryOp::Neg => emitter.calculate_with_flags(BinaryOp::Sub, zero, value),
                UnaryOp::Negx => emitter.with_extend(false, zero, value),
                UnaryOp::Nbcd => unreachable!("regions hold no decimal arithmetic"),
            }
        });
    }

    pub(super) fn test(&mut self, statement: &Statement) {
        let value = self.read(statement.source, statement.size);
        self.logical(value);
    }

    pub(super) fn test_and_set(&mut self, statement: &Statement) {
        self.modify(statement.destination, Size::Byte, |emitter, value| {
            let (value, top) = (emitter.logical(value), emitter.values.constant(I8, 0x80));
            emitter.values.or(value, top)
        });
    }

    pub(super) fn set_on(&mut self, statement: &Statement, condition: Condition) {
        let holds = self.path.flags.codes.holds(&mut self.values, condition);
        let [when_true, when_false] = [BranchOutcome::Holds, BranchOutcome::Fails]
            .map(|outcome| self.costs.of(statement, outcome, self.assumptions.timing).clocks);
        if when_true > when_false {
            self.charge_steps(holds, when_true - when_false, 1);
        }
        let zero = self.values.constant(I8, 0);
        let byte = self.values.subtract(zero, holds);
        self.write(statement.destination, Size::Byte, byte);
    }

    pub(super) fn bit(&mut self, statement: &Statement, op: BitOp) {
        let number = self.read(statement.source, Size::Byte);
        let number = self.values.keep(number, (statement.size.bits() - 1).into());
        let change = |emitter: &mut Self, value: Value| {
            let one = emitter.values.like(value, 1);
            let bit = emitter.values.shift(Shift::Left, one, number);
            let found = emitter.values.and(value, bit);
            let flags = &mut emitter.path.flags;
            flags.codes = flags.codes.with(Flag::Zero, lazy(move |values| values.is_zero(found)));
            match op {
                BitOp::Btst => value,
                BitOp::Bchg => emitter.values.xor(value, bit),
                BitOp::Bclr => emitter.values.xor(value, found),
                BitOp::Bset => emitter.values.or(value, bit),
            }
        };
        if op == BitOp::Btst {
            let value = self.read(statement.destination, statement.size);
            change(self, value);
        } else {
            self.modify(statement.destination, statement.size, change);
            // The upper word of a register takes one more step.
            let upper = self.values.compare_to(Comparison::Above, number, 15);
            if statement.size == Size::Long {
                self.charge_steps(upper, CLOCKS_PER_STEP, 1);
            }
        }
    }

    pub(super) fn multiply(&mut self, statement: &Statement, sign: Sign) {
        let factors =
            [statement.source, statement.destination].map(|factor| self.read(factor, Size::Word));
        let [right, left] = factors.map(|factor| match sign {
            Sign::Unsigned => self.values.zero_extend(factor, I32),
            Sign::Signed => self.values.sign_extend(factor, I32),
        });
        let product = self.values.multiply(left, right);
        self.write(statement.destination, Size::Long, product);
        self.logical(product);
        if self.assumptions.timing.multiply.is_none() {
            let mut pattern = right;
            if sign == Sign::Signed {
                // Sign extension adds no change between bits.
                let shifted = self.values.shift_left_by(right, 1);
                pattern = self.values.xor(right, shifted);
            }
            let steps = self.values.count_ones(pattern);
            self.charge_steps(steps, CLOCKS_PER_STEP, 16);
        }
    }

    pub(super) fn divide(&mut self, statement: &Statement, sign: Sign) {
        let divisor = self.read(statement.source, Size::Word);
        self.exit_if(|values| values.is_zero(divisor));
        let arguments = [
            self.values.long((sign == Sign::Signed).into()),
            self.read(statement.destination, Size::Long),
            self.values.zero_extend(divisor, I32),
        ];
        let packed = self.values.plain(I64, Op::Call(&Helper(divide), arguments));

        let result = self.values.narrow(packed, I32);
        self.write(statement.destination, Size::Long, result);
        self.path.flags.codes = ConditionCodes::from_bits(self.values.shift_right_by(packed, 32));
        let clocks = self.values.shift_right_by(packed, 40);
        let clocks = self.values.narrow(clocks, I32);
        self.charge_steps(clocks, 1, LONGEST_DIVISION);
    }
}
