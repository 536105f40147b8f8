//! The clocks that depend on data: shifts, multiplies and divides. All are idle clocks, on top of
//! the instruction's bus cycles.

use crate::isa::instruction::{Sign, Size};

/// What-if hardware: a shifter or multiplier that takes a fixed time. The default is a real 68000.
///
/// A time is for the whole instruction on registers, without wait states. It cannot be less than
/// the 4 clocks of its prefetch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AluTiming {
    /// The clocks of every shift and rotate of a register.
    pub shift: Option<u8>,
    /// The clocks of MULU and MULS.
    pub multiply: Option<u8>,
}

/// What each step of the shifter or multiplier adds.
pub(crate) const CLOCKS_PER_STEP: u32 = 2;

/// No division takes more than this.
#[cfg(feature = "translator")]
pub(crate) const LONGEST_DIVISION: u32 = 154;

fn beyond_prefetch(clocks: u8) -> u32 {
    clocks.saturating_sub(4).into()
}

impl AluTiming {
    /// The shifter's and the multiplier's times; `None` keeps the real one.
    pub fn new(shift: Option<u8>, multiply: Option<u8>) -> Self {
        Self { shift, multiply }
    }

    #[inline(always)]
    pub(crate) fn shift_clocks(self, size: Size, count: u32) -> u32 {
        let fixed = if size == Size::Long { 4 } else { 2 };
        self.shift.map_or(fixed + CLOCKS_PER_STEP * count, beyond_prefetch)
    }

    /// MULU adds once for each one bit of its source, MULS once for each change between bits.
    #[inline(always)]
    pub(crate) fn multiply_clocks(self, sign: Sign, source: u16) -> u32 {
        let steps = if sign == Sign::Signed { source ^ source << 1 } else { source };
        self.multiply.map_or(34 + CLOCKS_PER_STEP * steps.count_ones(), beyond_prefetch)
    }
}

/// The manual gives only the worst case; the rule is Jorge Cwik's, from the microcode.
#[inline]
pub(crate) fn divide_clocks(sign: Sign, dividend: u32, divisor: u16) -> u32 {
    match sign {
        Sign::Unsigned => unsigned_divide_clocks(dividend, divisor),
        Sign::Signed => signed_divide_clocks(dividend as i32, divisor as i16),
    }
}

/// Each of 15 steps takes 2 clocks more for a quotient bit of 0, and 2 fewer if the remainder carries out.
#[inline]
fn unsigned_divide_clocks(dividend: u32, divisor: u16) -> u32 {
    let divisor = u32::from(divisor);
    if dividend >> 16 >= divisor {
        return 6;
    }
    let quotient = dividend / divisor;
    let remainder_with =
        |bits_left: u32| (dividend >> bits_left) - (quotient >> bits_left) * divisor;
    // A remainder is less than the divisor, so that only a large one can reach the top bit.
    let carries =
        if divisor > 0x8000 { (2..17).map(|left| remainder_with(left) >> 15).sum() } else { 0 };
    72 + 2 * (15 - carries) + 2 * (quotient as u16 | 1).count_zeros()
}

fn signed_divide_clocks(dividend: i32, divisor: i16) -> u32 {
    let quotient = dividend.unsigned_abs() / u32::from(divisor.unsigned_abs());
    if quotient > 0xFFFF {
        return if dividend < 0 { 14 } else { 12 };
    }
    let fixed = match (dividend < 0, divisor < 0) {
        (false, false) => 116,
        (false, true) => 118,
        (true, true) => 120,
        (true, false) => 122,
    };
    fixed + 2 * (quotient as u16 | 1).count_zeros()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn step_by_step(dividend: u32, divisor: u16) -> u32 {
        let (divisor, mut remainder) = (u64::from(divisor) << 16, u64::from(dividend));
        if remainder >= divisor {
            return 6;
        }
        let mut clocks = 72;
        for _ in 0..15 {
            remainder <<= 1;
            let (carried_out, fits) = (remainder >> 32 != 0, remainder >= divisor);
            clocks += 2 * u32::from(!carried_out) + 2 * u32::from(!fits);
            remainder -= if fits { divisor } else { 0 };
        }
        clocks
    }

    #[test]
    fn an_unsigned_division_takes_as_long_as_its_steps() {
        for divisor in 1..=u16::MAX {
            let overflowing = u32::from(divisor) << 16;
            let scattered =
                (1..20u32).map(|n| (n ^ overflowing).wrapping_mul(0x9E37_79B9) % overflowing);
            for dividend in scattered.chain([0, overflowing - 1, overflowing]) {
                let expected = step_by_step(dividend, divisor);
                assert_eq!(
                    unsigned_divide_clocks(dividend, divisor),
                    expected,
                    "{dividend} / {divisor}"
                );
            }
        }
    }
}
