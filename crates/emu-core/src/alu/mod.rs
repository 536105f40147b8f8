//! Results and condition codes. Operands arrive cut to their size, and results leave so.
//!
//! Flags that the manual calls undefined follow the chip's microcode, as the SingleStepTests
//! vectors record it.

pub(crate) mod timing;

use crate::isa::instruction::{BinaryOp, BitOp, ExtendedOp, ShiftOp, Sign, Size, UnaryOp};
use crate::registers::Flags;

impl Flags {
    /// Sets the flags of a move or a logical operation.
    #[inline(always)]
    pub(crate) fn logical(&mut self, size: Size, result: u32) -> u32 {
        self.negative = size.is_negative(result);
        self.zero = result == 0;
        (self.overflow, self.carry) = (false, false);
        result
    }

    #[inline(always)]
    fn add(&mut self, size: Size, left: u32, right: u32, carry: bool) -> u32 {
        let wide = u64::from(left) + u64::from(right) + u64::from(carry);
        let result = self.logical(size, wide as u32 & size.mask());
        self.carry = wide >> size.bits() != 0;
        self.overflow = size.is_negative((left ^ result) & (right ^ result));
        self.extend = self.carry;
        result
    }

    #[inline(always)]
    fn compare(&mut self, size: Size, left: u32, right: u32, borrow: bool) -> u32 {
        let wide = i64::from(left) - i64::from(right) - i64::from(borrow);
        let result = self.logical(size, wide as u32 & size.mask());
        self.carry = wide < 0;
        self.overflow = size.is_negative((left ^ right) & (left ^ result));
        result
    }

    #[inline(always)]
    fn subtract(&mut self, size: Size, left: u32, right: u32, borrow: bool) -> u32 {
        let result = self.compare(size, left, right, borrow);
        self.extend = self.carry;
        result
    }

    fn add_decimal(&mut self, left: u32, right: u32, carry: bool) -> u32 {
        let binary = left + right + u32::from(carry);
        let low = if (left & 15) + (right & 15) + u32::from(carry) > 9 { 0x06 } else { 0 };
        let high = if binary > 0x99 { 0x60 } else { 0 };
        let result = self.logical(Size::Byte, (binary + low + high) & 0xFF);
        self.overflow = Size::Byte.is_negative(!binary & result);
        (self.carry, self.extend) = (high != 0, high != 0);
        result
    }

    fn subtract_decimal(&mut self, left: u32, right: u32, borrow: bool) -> u32 {
        let binary = left as i32 - right as i32 - i32::from(borrow);
        let low = if (left & 15) < (right & 15) + u32::from(borrow) { 0x06 } else { 0 };
        let high = if binary < 0 { 0x60 } else { 0 };
        let result = self.logical(Size::Byte, (binary - low - high) as u32 & 0xFF);
        self.overflow = Size::Byte.is_negative(binary as u32 & !result);
        (self.carry, self.extend) = (binary < low, binary < low);
        result
    }

    #[inline(always)]
    pub(crate) fn binary(&mut self, op: BinaryOp, size: Size, left: u32, right: u32) -> u32 {
        match op {
            BinaryOp::Add => self.add(size, left, right, false),
            BinaryOp::Sub => self.subtract(size, left, right, false),
            BinaryOp::Cmp => self.compare(size, left, right, false),
            BinaryOp::And => self.logical(size, left & right),
            BinaryOp::Or => self.logical(size, left | right),
            BinaryOp::Eor => self.logical(size, left ^ right),
        }
    }

    /// Z is only ever cleared, so that it describes a whole multiple-precision result.
    #[inline(always)]
    pub(crate) fn extended(&mut self, op: ExtendedOp, size: Size, left: u32, right: u32) -> u32 {
        let (was_zero, extend) = (self.zero, self.extend);
        let result = match op {
            ExtendedOp::Addx => self.add(size, left, right, extend),
            ExtendedOp::Subx => self.subtract(size, left, right, extend),
            ExtendedOp::Abcd => self.add_decimal(left, right, extend),
            ExtendedOp::Sbcd => self.subtract_decimal(left, right, extend),
        };
        self.zero &= was_zero;
        result
    }

    #[inline(always)]
    pub(crate) fn unary(&mut self, op: UnaryOp, size: Size, value: u32) -> u32 {
        match op {
            UnaryOp::Clr => self.logical(size, 0),
            UnaryOp::Not => self.logical(size, !value & size.mask()),
            UnaryOp::Neg => self.subtract(size, 0, value, false),
            UnaryOp::Negx => self.extended(ExtendedOp::Subx, size, 0, value),
            UnaryOp::Nbcd => self.extended(ExtendedOp::Sbcd, size, 0, value),
        }
    }

    pub(crate) fn bit(&mut self, op: BitOp, value: u32, number: u32) -> u32 {
        let bit = 1 << number;
        self.zero = value & bit == 0;
        match op {
            BitOp::Btst => value,
            BitOp::Bchg => value ^ bit,
            BitOp::Bclr => value & !bit,
            BitOp::Bset => value | bit,
        }
    }

    /// `count` is 0 to 63.
    #[inline(always)]
    pub(crate) fn shift(&mut self, op: ShiftOp, size: Size, value: u32, count: u32) -> u32 {
        let (bits, wide) = (size.bits(), u64::from(value));
        let signed = i64::from(size.sign_extend(value) as i32);
        let (result, carry) = match op {
            ShiftOp::Asl | ShiftOp::Lsl => (wide << count, wide << count >> bits),
            ShiftOp::Lsr => (wide >> count, wide << 1 >> count),
            ShiftOp::Asr => ((signed >> count) as u64, (signed << 1 >> count) as u64),
            ShiftOp::Rol => {
                let result = rotate_left(wide, bits, count % bits);
                (result, result & u64::from(count != 0))
            }
            ShiftOp::Ror => {
                let result = rotate_left(wide, bits, bits - count % bits);
                (result, result >> (bits - 1) & u64::from(count != 0))
            }
            ShiftOp::Roxl | ShiftOp::Roxr => {
                let steps = count % (bits + 1);
                let steps = if op == ShiftOp::Roxl { steps } else { bits + 1 - steps };
                let result = rotate_left(u64::from(self.extend) << bits | wide, bits + 1, steps);
                (result, result >> bits)
            }
        };
        let result = self.logical(size, result as u32 & size.mask());
        self.carry = carry & 1 != 0;
        if count != 0 && !matches!(op, ShiftOp::Rol | ShiftOp::Ror) {
            self.extend = self.carry;
        }
        if op == ShiftOp::Asl {
            // The sign changed on the way exactly if shifting back loses the value.
            self.overflow = i64::from(size.sign_extend(result) as i32) >> count != signed;
        }
        result
    }

    #[inline(always)]
    pub(crate) fn multiply(&mut self, sign: Sign, left: u16, right: u16) -> u32 {
        let product = match sign {
            Sign::Unsigned => u32::from(left) * u32::from(right),
            Sign::Signed => (i32::from(left as i16) * i32::from(right as i16)) as u32,
        };
        self.logical(Size::Long, product)
    }

    /// The remainder and quotient side by side, or the dividend on overflow. `divisor` is not 0.
    pub(crate) fn divide(&mut self, sign: Sign, dividend: u32, divisor: u16) -> u32 {
        let (left, right, range) = match sign {
            Sign::Unsigned => (i64::from(dividend), i64::from(divisor), 0..0x10000),
            Sign::Signed => {
                (i64::from(dividend as i32), i64::from(divisor as i16), -0x8000..0x8000)
            }
        };
        if range.contains(&(left / right)) {
            ((left % right) as u32) << 16 | self.logical(Size::Word, (left / right) as u32 & 0xFFFF)
        } else {
            (self.negative, self.zero, self.overflow, self.carry) = (true, false, true, false);
            dividend
        }
    }
}

#[inline(always)]
fn rotate_left(value: u64, width: u32, steps: u32) -> u64 {
    value << steps | value >> (width - steps)
}
