//! What the time of a floating-point call depends on, counted from its operands.
//!
//! The HLE charges each count at the price in the table of costs, and `costs` fits those prices to
//! a ROM. The counts follow the loops and branches of software arithmetic on 16-bit digits.

use rustc_apfloat::ieee::{Double, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd};

pub(crate) const EMULATOR: &str = "FlpEmDispatch";
pub(crate) const MANAGER: &str = "FlpDispatch";

macro_rules! terms {
    ($($(#[$comment:meta])* $variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy)]
        enum Term {
            $($(#[$comment])* $variant,)*
        }

        /// The names of a routine's rows, in the order of [`Work`].
        pub(crate) const TERMS: &[&str] = &[$($name,)*];
    };
}

terms! {
    Call = "call",
    /// Zero, an infinity or a NaN, with which the routine leaves early.
    Special = "special operand",
    Rounding = "+ rounding",
    Negative = "+ negative operand",
    BitNormalised = "+ bit normalised",
    /// The smaller addend is aligned: by one bit, within the guard bits, within a long, or further.
    BitShift = "+ shift by a bit",
    NearShift = "+ near shift",
    FarShift = "+ far shift",
    LongShift = "+ shift past a long",
    /// Products of two longs, of two 16-bit digits within those, and the bits that slow a `MULU`.
    LongProduct = "+ long product",
    DigitProduct = "+ digit product",
    OneBit = "+ one bit",
    Byte = "+ byte",
    DecadeAbove = "+ decade above 1",
    DecadeBelow = "+ decade below 1",
}

/// How often a call incurs each of [`TERMS`].
pub(crate) type Work = [u32; TERMS.len()];

/// What follows the hidden pointer, if there is one.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Operands {
    Integer {
        bytes: usize,
    },
    Numbers {
        bytes: usize,
        count: usize,
    },
    /// The address of a double.
    LongDouble,
    /// The address of a text.
    Text,
}

/// The selectors that share their code, and so their prices.
pub(crate) struct Routine {
    pub(crate) name: &'static str,
    pub(crate) trap: &'static str,
    pub(crate) selectors: &'static [u16],
    /// Whether the first argument points to room for the result.
    pub(crate) has_hidden_pointer: bool,
    pub(crate) operands: Operands,
    /// Takes the selector, and the bytes of the operands themselves.
    pub(crate) work: fn(u16, &[u8]) -> Work,
}

macro_rules! routines {
    ($($trap:ident $selectors:tt $name:literal ($operands:expr) -> $wide:ident: $work:expr,)*) => {
        pub(crate) const ROUTINES: &[Routine] = &[$(Routine {
            name: $name,
            trap: $trap,
            selectors: &$selectors,
            has_hidden_pointer: $wide,
            operands: $operands,
            work: $work,
        },)*];
    };
}

const MEMORY: bool = true;
const D0: bool = false;
const LONG: Operands = Operands::Integer { bytes: 4 };
const LONG_LONG: Operands = Operands::Integer { bytes: 8 };
const FLOAT: Operands = Operands::Numbers { bytes: 4, count: 1 };
const FLOATS: Operands = Operands::Numbers { bytes: 4, count: 2 };
const DOUBLE: Operands = Operands::Numbers { bytes: 8, count: 1 };
const DOUBLES: Operands = Operands::Numbers { bytes: 8, count: 2 };

routines! {
    EMULATOR [3, 4] "_f_itof" (LONG) -> D0: from_integer::<Single>,
    EMULATOR [5, 6] "_f_lltof" (LONG_LONG) -> D0: from_integer::<Single>,
    EMULATOR [7, 8] "_d_itod" (LONG) -> MEMORY: from_integer::<Double>,
    EMULATOR [9, 10] "_d_lltod" (LONG_LONG) -> MEMORY: from_integer::<Double>,
    EMULATOR [11, 13] "_f_ftod" (FLOAT) -> MEMORY: convert::<Single, Double>,
    EMULATOR [12] "_d_dtof" (DOUBLE) -> D0: convert::<Double, Single>,
    EMULATOR [14] "_f_qtof" (Operands::LongDouble) -> D0: convert::<Double, Single>,
    EMULATOR [15] "_d_dtoq" (DOUBLE) -> MEMORY: fixed,
    EMULATOR [16] "_d_qtod" (Operands::LongDouble) -> MEMORY: fixed,
    EMULATOR [17, 18] "_f_ftoi" (FLOAT) -> D0: to_integer::<Single, 32>,
    EMULATOR [19, 20] "_f_ftoll" (FLOAT) -> MEMORY: to_integer::<Single, 64>,
    EMULATOR [21, 22] "_d_dtoi" (DOUBLE) -> D0: to_integer::<Double, 32>,
    EMULATOR [23, 24] "_d_dtoll" (DOUBLE) -> MEMORY: to_integer::<Double, 64>,
    EMULATOR [25, 26, 27, 28, 29, 30, 31, 32, 33, 34] "_f_cmp" (FLOATS) -> D0: compare::<Single>,
    EMULATOR [35, 36, 37, 38, 39, 40, 41, 42, 43, 44] "_d_cmp" (DOUBLES) -> D0: compare::<Double>,
    EMULATOR [45] "_f_neg" (FLOAT) -> D0: fixed,
    EMULATOR [46] "_f_add" (FLOATS) -> D0: sum::<Single, false>,
    EMULATOR [47] "_f_mul" (FLOATS) -> D0: product::<Single>,
    EMULATOR [48] "_f_sub" (FLOATS) -> D0: sum::<Single, true>,
    EMULATOR [49] "_f_div" (FLOATS) -> D0: quotient::<Single>,
    EMULATOR [50] "_d_neg" (DOUBLE) -> MEMORY: fixed,
    EMULATOR [51] "_d_add" (DOUBLES) -> MEMORY: sum::<Double, false>,
    EMULATOR [52] "_d_mul" (DOUBLES) -> MEMORY: product::<Double>,
    EMULATOR [53] "_d_sub" (DOUBLES) -> MEMORY: sum::<Double, true>,
    EMULATOR [54] "_d_div" (DOUBLES) -> MEMORY: quotient::<Double>,
    MANAGER [0] "FlpBase10Info" (DOUBLE) -> D0: to_decimal,
    MANAGER [1] "FlpFToA" (DOUBLE) -> D0: to_decimal,
    MANAGER [2] "FlpAToF" (Operands::Text) -> MEMORY: from_decimal,
    MANAGER [3] "FlpCorrectedAdd" (DOUBLES) -> MEMORY: sum::<Double, false>,
    MANAGER [4] "FlpCorrectedSub" (DOUBLES) -> MEMORY: sum::<Double, true>,
}

const NEAREST: Round = Round::NearestTiesToEven;

fn work<const N: usize>(counts: [(Term, u32); N]) -> Work {
    let mut work = Work::default();
    counts.into_iter().for_each(|(term, count)| work[term as usize] += count);
    work
}

fn special() -> Work {
    work([(Term::Special, 1)])
}

fn rounding(status: Status) -> (Term, u32) {
    (Term::Rounding, status.contains(Status::INEXACT).into())
}

fn unsigned(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

fn numbers<F: Float, const N: usize>(bytes: &[u8]) -> [F; N] {
    let size = F::BITS / 8;
    std::array::from_fn(|index| F::from_bits(unsigned(&bytes[index * size..][..size]).into()))
}

/// With its leading bit at the top.
fn significand<F: Float>(value: F) -> u64 {
    (value.to_bits() as u64) << (64 - F::PRECISION) | 1 << 63
}

/// How many of its parts of `bits` bits are not zero. The routines skip the others.
fn parts(value: u64, bits: usize) -> u32 {
    (0..64).step_by(bits).filter(|shift| value << shift >> (64 - bits) != 0).count() as u32
}

fn fixed(_: u16, _: &[u8]) -> Work {
    work([(Term::Call, 1)])
}

/// The even selectors are the signed ones.
fn from_integer<F: Float>(selector: u16, bytes: &[u8]) -> Work {
    let (value, unused) = (unsigned(bytes), 64 - 8 * bytes.len());
    let is_negative = selector.is_multiple_of(2) && bytes[0] >= 0x80;
    let magnitude = if is_negative { (value << unused).wrapping_neg() >> unused } else { value };
    if magnitude == 0 {
        return special();
    }
    work([
        (Term::Call, 1),
        (Term::Negative, is_negative.into()),
        (Term::BitNormalised, magnitude.leading_zeros() % 32),
        (Term::LongShift, (magnitude >> 32 != 0).into()),
        rounding(F::from_u128(magnitude.into()).status),
    ])
}

fn to_integer<F: Float, const BITS: i32>(selector: u16, bytes: &[u8]) -> Work {
    let [value] = numbers::<F, 1>(bytes);
    let is_refused = value.is_negative() && !selector.is_multiple_of(2);
    if !value.is_finite_non_zero() || is_refused || value.ilogb() >= BITS {
        return special();
    }
    work([
        (Term::Call, 1),
        (Term::FarShift, (value.ilogb() >= 0).into()),
        (Term::LongShift, (value.ilogb() >= 32).into()),
        rounding(value.round_to_integral(Round::TowardZero).status),
    ])
}

fn convert<F: FloatConvert<G>, G: Float>(_: u16, bytes: &[u8]) -> Work {
    let [value] = numbers::<F, 1>(bytes);
    if !value.is_finite_non_zero() {
        return special();
    }
    work([(Term::Call, 1), rounding(value.convert(&mut false).status)])
}

fn compare<F: Float>(_: u16, bytes: &[u8]) -> Work {
    let [a, b] = numbers::<F, 2>(bytes);
    let case = if a.is_nan() || b.is_nan() { Term::Special } else { Term::Call };
    work([(case, 1), (Term::Negative, u32::from(a.is_negative()) + u32::from(b.is_negative()))])
}

fn sum<F: Float, const SUBTRACTS: bool>(_: u16, bytes: &[u8]) -> Work {
    let [a, b] = numbers::<F, 2>(bytes);
    let StatusAnd { status, value } = a.add_r(if SUBTRACTS { -b } else { b }, NEAREST);
    if ![a, b, value].iter().all(|number| number.is_finite_non_zero()) {
        return special();
    }
    let (shift, precision) = (a.ilogb().abs_diff(b.ilogb()) as usize, F::PRECISION);
    let is_near = (2..=F::BITS - precision).contains(&shift);
    let is_far = shift > F::BITS - precision && shift < precision + 3;
    let cancelled = (a.ilogb().max(b.ilogb()) - value.ilogb()).max(0) as u32;
    work([
        (Term::Call, 1),
        (Term::BitShift, (shift == 1 || shift >= precision + 3).into()),
        (Term::NearShift, is_near.into()),
        (Term::FarShift, (is_far && shift < 32).into()),
        (Term::LongShift, (is_far && shift >= 32).into()),
        (Term::BitNormalised, cancelled % 32),
        rounding(status),
    ])
}

fn product<F: Float>(_: u16, bytes: &[u8]) -> Work {
    let [a, b] = numbers::<F, 2>(bytes);
    if !a.is_finite_non_zero() || !b.is_finite_non_zero() {
        return special();
    }
    let (status, [a, b]) = (a.mul_r(b, NEAREST).status, [a, b].map(significand));
    work([
        (Term::Call, 1),
        (Term::LongProduct, parts(a, 32) * parts(b, 32)),
        (Term::DigitProduct, parts(a, 16) * parts(b, 16)),
        (Term::OneBit, (a.count_ones() * parts(b, 16) + b.count_ones() * parts(a, 16)) / 2),
        rounding(status),
    ])
}

/// Long division multiplies each digit of the quotient back by the divisor's lower digits.
fn quotient<F: Float>(_: u16, bytes: &[u8]) -> Work {
    let [a, b] = numbers::<F, 2>(bytes);
    if !a.is_finite_non_zero() || !b.is_finite_non_zero() {
        return special();
    }
    let (status, [a, b]) = (a.div_r(b, NEAREST).status, [a, b].map(significand));
    let digits = ((u128::from(a) << 63) / u128::from(b)) as u64 >> (64 - F::BITS);
    let low = b << 32;
    work([
        (Term::Call, 1),
        (Term::LongProduct, parts(digits, 32) * parts(low, 32)),
        (Term::DigitProduct, parts(digits, 16) * parts(low, 16)),
        (Term::OneBit, digits.count_ones() * (1 + parts(low, 16)) / 2),
        rounding(status),
    ])
}

fn to_decimal(_: u16, bytes: &[u8]) -> Work {
    let [value] = numbers::<Double, 1>(bytes);
    if !value.is_finite_non_zero() {
        return special();
    }
    let decade = (value.ilogb() * 3 / 10).clamp(-99, 99);
    work([
        (Term::Call, 1),
        (Term::DecadeAbove, decade.max(0).unsigned_abs()),
        (Term::DecadeBelow, decade.min(0).unsigned_abs()),
        (Term::DigitProduct, parts(significand(value), 16)),
    ])
}

/// What `FlpAToF` multiplies: the digits, as an integer that wraps at 32 bits, and a power of ten.
/// There is no plus sign, and the exponent has a small `e` and at most two digits.
pub(crate) fn factors(text: &[u8]) -> [f64; 2] {
    let mut text = text.iter().copied().peekable();
    let sign = if text.next_if_eq(&b'-').is_some() { -1.0 } else { 1.0 };
    let (mut digits, mut places) = (0_u32, None);
    while let Some(byte) = text.next_if(|byte| byte.is_ascii_digit() || *byte == b'.') {
        if byte == b'.' {
            places = Some(0);
        } else {
            digits = digits.wrapping_mul(10).wrapping_add((byte - b'0').into());
            places = places.map(|places| places + 1);
        }
    }
    let mut exponent = 0;
    if text.next_if_eq(&b'e').is_some() {
        let sign = if text.next_if_eq(&b'-').is_some() { -1 } else { 1 };
        let digits = text.take_while(u8::is_ascii_digit).take(2);
        exponent = digits.fold(0, |value, digit| 10 * value + sign * i32::from(digit - b'0'));
    }
    let power = format!("1e{}", exponent - places.unwrap_or(0));
    [sign * f64::from(digits), power.parse().expect("it is a number")]
}

fn from_decimal(selector: u16, text: &[u8]) -> Work {
    let mut work = product::<Double>(selector, factors(text).map(f64::to_be_bytes).as_flattened());
    let digits = text.iter().take_while(|byte| b"-.0123456789".contains(byte));
    work[Term::Byte as usize] = digits.filter(|byte| byte.is_ascii_digit()).count() as u32;
    work[Term::Negative as usize] = text.starts_with(b"-").into();
    work
}
