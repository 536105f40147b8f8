//! A number with its secret bits, and how arithmetic carries them.

use emu_core::isa::instruction::{ShiftOp, Sign, Size};

/// How far another secret could move a number down or up, modulo its size.
///
/// The secret bits of `table + index` include all that a carry could reach. This is what keeps a
/// store through that address within the table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reach {
    pub(crate) below: u32,
    pub(crate) above: u32,
}

impl Reach {
    #[inline(always)]
    pub(crate) fn width(self) -> u64 {
        self.below as u64 + self.above as u64
    }

    fn times(self, factor: u32) -> Self {
        Self { below: self.below.saturating_mul(factor), above: self.above.saturating_mul(factor) }
    }

    /// The reach of a number that lies `position` above the least of its size, once it is part of
    /// a wider one and so no longer wraps around.
    fn unwrapped(self, size: Size, position: u32) -> Self {
        let whole = Self { below: position, above: size.mask() - position };
        if self.below <= whole.below && self.above <= whole.above { self } else { whole }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Value {
    /// What it is in this run.
    pub(crate) bits: u32,
    /// The bits that another secret could change.
    pub(crate) secret: u32,
    pub(crate) reach: Reach,
}

/// A result, and whether its carry and its overflow are secret.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outcome {
    pub(crate) value: Value,
    pub(crate) carry: bool,
    pub(crate) overflow: bool,
}

impl Value {
    pub(crate) const ZERO: Self = Self::public(0);

    #[inline(always)]
    pub(crate) const fn new(bits: u32, secret: u32) -> Self {
        Self { bits, secret, reach: Reach { below: bits & secret, above: !bits & secret } }
    }

    #[inline(always)]
    pub(crate) const fn public(bits: u32) -> Self {
        Self { bits, secret: 0, reach: Reach { below: 0, above: 0 } }
    }

    /// A number that is not worked out, and could be anything.
    pub(crate) fn unknown(size: Size) -> Self {
        Self {
            bits: 0,
            secret: size.mask(),
            reach: Reach { below: size.mask(), above: size.mask() },
        }
    }

    #[inline(always)]
    pub(crate) fn is_secret(self) -> bool {
        self.secret != 0
    }

    #[inline(always)]
    pub(crate) fn least(self) -> u32 {
        self.bits & !self.secret
    }

    #[inline(always)]
    pub(crate) fn most(self) -> u32 {
        self.bits | self.secret
    }

    /// Whether the secret decides if it is zero.
    #[inline(always)]
    pub(crate) fn is_zero_secret(self) -> bool {
        self.secret != 0 && self.bits & !self.secret == 0
    }

    /// Takes `reach`, which holds as well, if it is the narrower.
    #[inline(always)]
    pub(crate) fn within(self, reach: Reach) -> Self {
        if reach.width() < self.reach.width() { Self { reach, ..self } } else { self }
    }

    #[inline(always)]
    pub(crate) fn cut(self, size: Size) -> Self {
        let mask = size.mask();
        match self.secret & mask {
            0 => Self::public(self.bits & mask),
            secret => Self::new(self.bits & mask, secret).within(self.reach),
        }
    }

    #[inline]
    pub(crate) fn sign_extended(self, size: Size) -> Self {
        let wide = Self::new(size.sign_extend(self.bits), size.sign_extend(self.secret));
        if size == Size::Long {
            return self;
        }
        wide.within(self.reach.unwrapped(size, self.bits ^ 1 << (size.bits() - 1)))
    }

    /// `register` with this as its low byte or word.
    #[inline]
    pub(crate) fn merged_into(self, register: Self, size: Size) -> Self {
        let kept = !size.mask();
        let whole =
            Self::new(register.bits & kept | self.bits, register.secret & kept | self.secret);
        match register.secret & kept {
            0 if self.secret != 0 => whole.within(self.reach.unwrapped(size, self.bits)),
            _ => whole,
        }
    }

    /// A public 0 hides the other operand's bit.
    #[inline]
    pub(crate) fn and(self, other: Self) -> Self {
        Self::new(self.bits & other.bits, (self.secret | other.secret) & self.most() & other.most())
    }

    /// A public 1 hides the other operand's bit.
    #[inline]
    pub(crate) fn or(self, other: Self) -> Self {
        let secret = (self.secret | other.secret) & !self.least() & !other.least();
        Self::new(self.bits | other.bits, secret)
    }

    #[inline]
    pub(crate) fn xor(self, other: Self) -> Self {
        Self::new(self.bits ^ other.bits, self.secret | other.secret)
    }

    /// The sum of two longs, as in an address.
    #[inline(always)]
    pub(crate) fn plus(self, other: Self) -> Self {
        match self.secret | other.secret {
            0 => Self::public(self.bits.wrapping_add(other.bits)),
            _ => self.add(other, Self::ZERO, Size::Long).value,
        }
    }

    #[inline(always)]
    pub(crate) fn offset(self, by: u32) -> Self {
        self.plus(Self::public(by))
    }

    /// Carries only grow with the operands. So one is secret exactly if it differs between the
    /// least sum and the greatest.
    #[inline]
    pub(crate) fn add(self, other: Self, carry: Self, size: Size) -> Outcome {
        let least = self.least() as u64 + other.least() as u64 + carry.least() as u64;
        let most = self.most() as u64 + other.most() as u64 + carry.most() as u64;
        let bits = self.bits.wrapping_add(other.bits).wrapping_add(carry.bits);
        self.sum(other, [other.reach, carry.reach], bits, least ^ most, size)
    }

    #[inline]
    pub(crate) fn subtract(self, other: Self, borrow: Self, size: Size) -> Outcome {
        let least = self.least() as i64 - other.most() as i64 - borrow.most() as i64;
        let most = self.most() as i64 - other.least() as i64 - borrow.least() as i64;
        let bits = self.bits.wrapping_sub(other.bits).wrapping_sub(borrow.bits);
        let negated = |Reach { below, above }| Reach { below: above, above: below };
        let terms = [negated(other.reach), negated(borrow.reach)];
        self.sum(other, terms, bits, (least ^ most) as u64, size)
    }

    #[inline(always)]
    fn sum(self, other: Self, [a, b]: [Reach; 2], bits: u32, carried: u64, size: Size) -> Outcome {
        let secret = (carried as u32 | self.secret | other.secret) & size.mask();
        let reach = Reach {
            below: self.reach.below.saturating_add(a.below).saturating_add(b.below),
            above: self.reach.above.saturating_add(a.above).saturating_add(b.above),
        };
        Outcome {
            value: Self::new(bits & size.mask(), secret).within(reach),
            carry: carried >> size.bits() & 1 != 0,
            overflow: size.is_negative(secret),
        }
    }

    /// The sum of a number and itself, which is a shift.
    pub(crate) fn doubled(self, carry: Self, size: Size) -> Outcome {
        let mut outcome = self.shifted(ShiftOp::Asl, 1, Self::ZERO, size);
        if carry.most() != 0 {
            outcome.value = outcome.value.or(carry);
        }
        outcome
    }

    /// By a public count, which moves the secret bits as it does the others.
    #[inline]
    pub(crate) fn shifted(self, op: ShiftOp, count: u32, extend: Self, size: Size) -> Outcome {
        let (bits, _) = shift(op, size, self.bits, count, extend.bits);
        let (secret, carry) = shift(op, size, self.secret, count, extend.secret);
        let mut value = Self::new(bits, secret);
        if matches!(op, ShiftOp::Asl | ShiftOp::Lsl) && count < 32 {
            value = value.within(self.reach.times(1 << count));
        }
        let passed_the_sign = self.secret >> (size.bits() - 1).saturating_sub(count) != 0;
        Outcome { value, carry, overflow: op == ShiftOp::Asl && count > 0 && passed_the_sign }
    }

    /// The product of two words.
    pub(crate) fn times(self, other: Self, sign: Sign) -> Self {
        let (a, b) = match sign {
            Sign::Unsigned => (self, other),
            Sign::Signed => (self.sign_extended(Size::Word), other.sign_extended(Size::Word)),
        };
        // A secret bit reaches no lower than the other factor's trailing zeros move it.
        let lowest = |a: Self, b: Self| a.secret.trailing_zeros() + b.most().trailing_zeros();
        let from_lowest = u32::MAX.checked_shl(lowest(a, b).min(lowest(b, a))).unwrap_or(0);
        let greatest = a.most().saturating_mul(b.most());
        let to_highest = u32::MAX.checked_shr(greatest.leading_zeros()).unwrap_or(0);
        let product = Self::new(a.bits.wrapping_mul(b.bits), from_lowest & to_highest);
        let (varying, factor) = if a.is_secret() { (self, b) } else { (other, a) };
        if factor.is_secret() {
            return product;
        }
        let reach = match sign {
            Sign::Unsigned => varying.reach.unwrapped(Size::Word, varying.bits),
            Sign::Signed => varying.sign_extended(Size::Word).reach,
        };
        product.within(reach.times(factor.bits))
    }
}

/// The result and the carry. `count` is 0 to 63.
#[inline(always)]
fn shift(op: ShiftOp, size: Size, value: u32, count: u32, extend: u32) -> (u32, bool) {
    let (bits, wide) = (size.bits(), value as u64);
    let rotate = |value: u64, width: u32, steps: u32| value << steps | value >> (width - steps);
    let (result, carry) = match op {
        ShiftOp::Asl | ShiftOp::Lsl => (wide << count, wide << count >> bits),
        ShiftOp::Lsr => (wide >> count, wide << 1 >> count),
        ShiftOp::Asr => {
            let signed = size.sign_extend(value) as i32 as i64;
            ((signed >> count) as u64, (signed << 1 >> count) as u64)
        }
        ShiftOp::Rol | ShiftOp::Ror if count == 0 => (wide, 0),
        ShiftOp::Rol => {
            let result = rotate(wide, bits, count % bits);
            (result, result)
        }
        ShiftOp::Ror => {
            let result = rotate(wide, bits, bits - count % bits);
            (result, result >> (bits - 1))
        }
        ShiftOp::Roxl | ShiftOp::Roxr => {
            let steps = count % (bits + 1);
            let steps = if op == ShiftOp::Roxl { steps } else { bits + 1 - steps };
            let result = rotate((extend as u64) << bits | wide, bits + 1, steps);
            (result, result >> bits)
        }
    };
    (result as u32 & size.mask(), carry & 1 != 0)
}
