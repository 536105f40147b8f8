//! Shifts and rotates. The formulas are those of the interpreter's ALU.

use emu_codegen::Comparison;
use emu_codegen::Type::{I8, I32, I64};
use emu_codegen::{Shift, Value};

use super::emitter::Emitter;
use super::flags::{Flag, lazy};
use super::values::Values;
use crate::alu::timing::CLOCKS_PER_STEP;
use crate::isa::instruction::{Operand, ShiftOp, Size};
use crate::isa::statement::Statement;

/// A shift in a type wide enough for the count. The 68000 does not reduce it modulo the width.
fn shifted(values: &mut Values, op: ShiftOp, value: Value, count: Value) -> Value {
    let ty = values.ty(value);
    let wide = if values.possible_bits(count) < 32 { I32 } else { I64 };
    let result = match op {
        ShiftOp::Rol => return values.shift(Shift::RotateLeft, value, count),
        ShiftOp::Ror => return values.shift(Shift::RotateRight, value, count),
        ShiftOp::Asr => {
            let value = values.sign_extend(value, wide);
            values.shift(Shift::RightSigned, value, count)
        }
        ShiftOp::Lsr => {
            let value = values.zero_extend(value, wide);
            values.shift(Shift::Right, value, count)
        }
        _ if values.possible_bits(count) < ty.bits().into() => {
            values.shift(Shift::Left, value, count)
        }
        _ => {
            let value = values.zero_extend(value, wide);
            values.shift(Shift::Left, value, count)
        }
    };
    values.narrow(result, ty)
}

/// The last bit shifted out; 0 if there is none.
fn carry(values: &mut Values, op: ShiftOp, value: Value, count: Value) -> Value {
    let top = values.ty(value).bits() - 1;
    let all_but_last = values.offset(count, u32::MAX);
    let all_but_last = values.keep(all_but_last, 63);
    let before_last = shifted(values, op, value, all_but_last);
    let leftward = matches!(op, ShiftOp::Asl | ShiftOp::Lsl | ShiftOp::Rol);
    let bit = values.bit(before_last, if leftward { top } else { 0 });
    let (idle, zero) = (values.is_zero(count), values.constant(I8, 0));
    values.select(idle, zero, bit)
}

/// Of a count below 64, for which this reciprocal is exact enough.
fn remainder(values: &mut Values, count: Value, divisor: u32) -> Value {
    let [reciprocal, divisor] = [(1 << 16) / divisor + 1, divisor].map(|own| values.long(own));
    let scaled = values.multiply(count, reciprocal);
    let quotient = values.shift_right_by(scaled, 16);
    let whole = values.multiply(quotient, divisor);
    values.subtract(count, whole)
}

/// ROXL or ROXR: the result with X above it.
fn through_extend(values: &mut Values, op: ShiftOp, value: Value, count: Value, x: Value) -> Value {
    let bits = values.ty(value).bits();
    let width = values.long(bits + 1);
    let steps = match values.possible_bits(count) <= bits.into() {
        true => count,
        false => remainder(values, count, bits + 1),
    };
    let rest = values.subtract(width, steps);
    let (left, right) = if op == ShiftOp::Roxl { (steps, rest) } else { (rest, steps) };
    let (value, x) = (values.zero_extend(value, I64), values.zero_extend(x, I64));
    let x = values.shift_left_by(x, bits);
    let ring = values.or(x, value);
    let (high, low) =
        (values.shift(Shift::Left, ring, left), values.shift(Shift::Right, ring, right));
    values.or(high, low)
}

/// The usual case, in which the next X does not wait for this one.
fn once_through_extend(values: &mut Values, op: ShiftOp, value: Value, x: Value) -> Value {
    let (ty, one) = (values.ty(value), values.long(1));
    let (shift, entering) =
        if op == ShiftOp::Roxl { (ShiftOp::Lsl, 0) } else { (ShiftOp::Lsr, ty.bits() - 1) };
    let (kept, x) = (shifted(values, shift, value, one), values.zero_extend(x, ty));
    let x = values.shift_left_by(x, entering);
    values.or(kept, x)
}

impl Emitter<'_> {
    pub(super) fn shift(&mut self, statement: &Statement, op: ShiftOp) {
        let count = self.read(statement.source, Size::Byte);
        let count = self.values.zero_extend(count, I32);
        let mut count = self.values.keep(count, 63);
        // Compilers keep a fixed count in a register, and a constant makes the flags and clocks cheap.
        // Another count leaves the tree, and in time becomes an entry, which takes any.
        let usual = self.region.nodes[&statement.address].usual_count;
        let usual = usual.filter(|_| !self.region.is_entry(statement.address));
        if let Some(usual) = usual.filter(|_| self.values.as_constant(count).is_none()) {
            self.exit_if(|values| values.compare_to(Comparison::NotEqual, count, usual.into()));
            count = self.values.long(usual);
        }
        self.modify(statement.destination, statement.size, |emitter, value| match op {
            ShiftOp::Roxl | ShiftOp::Roxr => emitter.rotate_with_extend(op, value, count),
            _ => emitter.shift_value(op, value, count),
        });
        if matches!(statement.source.operand, Operand::Register(_))
            && self.assumptions.timing.shift.is_none()
        {
            self.charge_steps(count, CLOCKS_PER_STEP, 63);
        }
    }

    fn shift_value(&mut self, op: ShiftOp, value: Value, count: Value) -> Value {
        let result = shifted(&mut self.values, op, value, count);
        self.logical(result);
        let flags = &mut self.path.flags;
        let carried = lazy(move |values| carry(values, op, value, count));
        flags.codes = flags.codes.with(Flag::Carry, carried.clone());
        if op == ShiftOp::Asl {
            let sign_changed = lazy(move |values| {
                let back = shifted(values, ShiftOp::Asr, result, count);
                values.compare(Comparison::NotEqual, back, value)
            });
            flags.codes = flags.codes.with(Flag::Overflow, sign_changed);
        }
        let before = flags.extend();
        match self.values.as_constant(count) {
            _ if matches!(op, ShiftOp::Rol | ShiftOp::Ror) => {}
            Some(0) => {}
            Some(_) => flags.extend = Some(carried),
            None => {
                flags.extend = Some(lazy(move |values| {
                    let (before, carried) = (before(values), carried(values));
                    values.select(count, carried, before)
                }));
            }
        }
        result
    }

    fn rotate_with_extend(&mut self, op: ShiftOp, value: Value, count: Value) -> Value {
        let ty = self.values.ty(value);
        let extend = self.path.flags.extend()(&mut self.values);
        let (result, source, position) = if self.values.as_constant(count) == Some(1) {
            let leaving = if op == ShiftOp::Roxl { ty.bits() - 1 } else { 0 };
            (once_through_extend(&mut self.values, op, value, extend), value, leaving)
        } else {
            let ring = through_extend(&mut self.values, op, value, count, extend);
            (self.values.narrow(ring, ty), ring, ty.bits())
        };
        self.logical(result);
        let flags = &mut self.path.flags;
        let carried = lazy(move |values| values.bit(source, position));
        flags.set_with_extend(flags.codes.with(Flag::Carry, carried));
        result
    }
}
