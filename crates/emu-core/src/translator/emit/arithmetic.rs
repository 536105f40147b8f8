//! Arithmetic, logic and bit operations.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{AbiParam, InstBuilder, Signature, Value};

use super::Emitter;
use super::flags::{Codes, Flag, lazy, sum_overflows};
use crate::alu_timing::{CLOCKS_PER_STEP, LONGEST_DIVISION, divide_clocks};
use crate::instruction::{BinaryOp, BitOp, Condition, ExtendedOp, Sign, Size, UnaryOp};
use crate::registers::Flags;
use crate::statement::Statement;
use crate::translator::timing::{Outcome, fixed_cost};

/// Returns the result in the low half, then a byte of condition codes and a byte of clocks.
extern "C" fn divide(signed: u32, dividend: u32, divisor: u32) -> u64 {
    let sign = if signed != 0 { Sign::Signed } else { Sign::Unsigned };
    let mut flags = Flags::default();
    let result = flags.divide(sign, dividend, divisor as u16);
    let clocks = divide_clocks(sign, dividend, divisor as u16);
    u64::from(clocks) << 40 | u64::from(flags.ccr()) << 32 | u64::from(result)
}

impl Emitter<'_> {
    /// Sets the flags of a move or a logical operation.
    pub(super) fn logical(&mut self, result: Value) -> Value {
        self.path.flags.codes = Codes::Difference(result, self.values.like(result, 0));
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
            BinaryOp::Add => self.path.flags.set_with_extend(Codes::Sum(left, right)),
            BinaryOp::Sub => self.path.flags.set_with_extend(Codes::Difference(left, right)),
            BinaryOp::Cmp => self.path.flags.codes = Codes::Difference(left, right),
            _ => _ = self.logical(result),
        }
        result
    }

    pub(super) fn binary(&mut self, it: &Statement, op: BinaryOp) {
        let right = self.read(it.source, it.size);
        if op == BinaryOp::Cmp {
            let left = self.read(it.destination, it.size);
            self.calculate_with_flags(op, left, right);
        } else {
            self.modify(it.destination, it.size, |it, left| {
                it.calculate_with_flags(op, left, right)
            });
        }
    }

    pub(super) fn on_address(&mut self, it: &Statement, op: BinaryOp) {
        let right = self.read(it.source, it.size);
        let right = self.values.sign_extend(right, I32);
        if op == BinaryOp::Cmp {
            let left = self.read(it.destination, Size::Long);
            self.calculate_with_flags(op, left, right);
        } else {
            self.modify(it.destination, Size::Long, |it, left| it.calculate(op, left, right));
        }
    }

    pub(super) fn on_ccr(&mut self, it: &Statement, op: BinaryOp) {
        let (ccr, operand) =
            (self.path.flags.ccr(&mut self.values), self.read(it.source, Size::Word));
        let ccr = self.calculate(op, ccr, operand);
        self.path.flags.set_ccr(ccr);
    }

    pub(super) fn extended(&mut self, it: &Statement, op: ExtendedOp) {
        let right = self.read(it.source, it.size);
        let adding = op == ExtendedOp::Addx;
        self.modify(it.destination, it.size, |it, left| it.with_extend(adding, left, right));
    }

    /// Works in 64 bits, where the carry or borrow lands just above the result.
    fn with_extend(&mut self, adding: bool, left: Value, right: Value) -> Value {
        let ty = self.values.ty(left);
        let extend = self.path.flags.extend()(&mut self.values);
        let was_zero = self.path.flags.codes.flag(Flag::Zero)(&mut self.values);
        let op = if adding { BinaryOp::Add } else { BinaryOp::Sub };
        let [first, second, third] =
            [left, right, extend].map(|it| self.values.zero_extend(it, I64));
        let partial = self.calculate(op, first, second);
        let wide = self.calculate(op, partial, third);
        let result = self.values.narrow(wide, ty);
        let (addend, sum) = if adding { (left, result) } else { (result, left) };
        self.path.flags.set_with_extend(Codes::Explicit([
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

    pub(super) fn unary(&mut self, it: &Statement, op: UnaryOp) {
        self.modify(it.destination, it.size, |it, value| {
            let (zero, ones) = (it.values.like(value, 0), it.values.like(value, u64::MAX));
            match op {
                UnaryOp::Clr => it.logical(zero),
                UnaryOp::Not => it.calculate_with_flags(BinaryOp::Eor, value, ones),
                UnaryOp::Neg => it.calculate_with_flags(BinaryOp::Sub, zero, value),
                UnaryOp::Negx => it.with_extend(false, zero, value),
                UnaryOp::Nbcd => unreachable!("regions hold no decimal arithmetic"),
            }
        });
    }

    pub(super) fn test(&mut self, it: &Statement) {
        let value = self.read(it.source, it.size);
        self.logical(value);
    }

    pub(super) fn test_and_set(&mut self, it: &Statement) {
        self.modify(it.destination, Size::Byte, |it, value| {
            let (value, top) = (it.logical(value), it.values.constant(I8, 0x80));
            it.values.or(value, top)
        });
    }

    pub(super) fn set_on(&mut self, it: &Statement, condition: Condition) {
        let holds = self.path.flags.codes.holds(&mut self.values, condition);
        let [when_true, when_false] = [Outcome::Holds, Outcome::Fails]
            .map(|outcome| fixed_cost(it, outcome, self.setting.timing).clocks);
        if when_true > when_false {
            self.charge_steps(holds, when_true - when_false, 1);
        }
        let zero = self.values.constant(I8, 0);
        let byte = self.values.subtract(zero, holds);
        self.write(it.destination, Size::Byte, byte);
    }

    pub(super) fn bit(&mut self, it: &Statement, op: BitOp) {
        let number = self.read(it.source, Size::Byte);
        let number = self.values.keep(number, (it.size.bits() - 1).into());
        let change = |emitter: &mut Self, value: Value| {
            let one = emitter.values.like(value, 1);
            let bit = emitter.values.shift_left(one, number);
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
            let value = self.read(it.destination, it.size);
            change(self, value);
        } else {
            self.modify(it.destination, it.size, change);
            // The upper word of a register takes one more step.
            let upper = self.values.compare_to(IntCC::UnsignedGreaterThan, number, 15);
            if it.size == Size::Long {
                self.charge_steps(upper, CLOCKS_PER_STEP, 1);
            }
        }
    }

    pub(super) fn multiply(&mut self, it: &Statement, sign: Sign) {
        let factors = [it.source, it.destination].map(|factor| self.read(factor, Size::Word));
        let [right, left] = factors.map(|factor| match sign {
            Sign::Unsigned => self.values.zero_extend(factor, I32),
            Sign::Signed => self.values.sign_extend(factor, I32),
        });
        let product = self.values.cursor.ins().imul(left, right);
        self.write(it.destination, Size::Long, product);
        self.logical(product);
        if self.setting.timing.multiply.is_none() {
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

    pub(super) fn divide(&mut self, it: &Statement, sign: Sign) {
        let divisor = self.read(it.source, Size::Word);
        self.exit_if(|values| values.is_zero(divisor));
        let arguments = [
            self.values.long((sign == Sign::Signed).into()),
            self.read(it.destination, Size::Long),
            self.values.zero_extend(divisor, I32),
        ];
        let callee = self.values.constant(I64, divide as *const () as u64);
        let cursor = &mut self.values.cursor;
        let call_conv = cursor.func.signature.call_conv;
        let signature = cursor.func.import_signature(Signature {
            params: vec![AbiParam::new(I32).uext(); 3],
            returns: vec![AbiParam::new(I64)],
            call_conv,
        });
        let call = cursor.ins().call_indirect(signature, callee, &arguments);
        let packed = cursor.func.dfg.first_result(call);

        let result = self.values.narrow(packed, I32);
        self.write(it.destination, Size::Long, result);
        self.path.flags.codes = Codes::from_bits(self.values.shift_right_by(packed, 32));
        let clocks = self.values.shift_right_by(packed, 40);
        let clocks = self.values.narrow(clocks, I32);
        self.charge_steps(clocks, 1, LONGEST_DIVISION);
    }
}
