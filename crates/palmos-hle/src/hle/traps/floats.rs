//! The floating-point traps. The arithmetic is software's, so that it is the same on every host.

use std::cmp::Ordering;

use emu_core::Address;
use rustc_apfloat::ieee::{Double, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd};

use crate::float_work::{self, EMULATOR, MANAGER, Operands};
use crate::hle::Os;
use crate::hle::abort::{Misuse, Outcome};
use crate::hle::codes::Code;
use crate::hle::kernel::abi::Handler;
use crate::hle::value::Value;

pub(super) const ROUTINES: &[(&str, Handler)] = &[
    (EMULATOR, |os| dispatch(os, EMULATOR, arithmetic)),
    (MANAGER, |os| dispatch(os, MANAGER, manager)),
];

const MANAGER_VERSION: u32 = 0x0200_8000;
const ROUNDING_SHIFT: u32 = 4;
const ROUNDING_MASK: u32 = 3 << ROUNDING_SHIFT;
const INVALID_FLAG: u32 = 0x8000;
const EXCEPTION_FLAGS: [(Status, u32); 5] = [
    (Status::INVALID_OP, INVALID_FLAG),
    (Status::OVERFLOW, 0x4000),
    (Status::UNDERFLOW, 0x2000),
    (Status::DIV_BY_ZERO, 0x1000),
    (Status::INEXACT, 0x0800),
];

fn selector(os: &mut Os) -> u16 {
    os.registers().d(2) as u16
}

fn dispatch(os: &mut Os, trap: &str, routine: fn(u16) -> Option<Handler>) -> Outcome {
    let selector = selector(os);
    let routine = routine(selector).ok_or(Misuse::UnknownFloatSelector(selector))?;
    charge_by_operands(os, trap, selector)?;
    routine(os)
}

fn charge_by_operands(os: &mut Os, trap: &str, selector: u16) -> Outcome {
    let mut routines = float_work::ROUTINES.iter().enumerate();
    let Some((index, routine)) =
        routines.find(|(_, routine)| routine.selectors.contains(&selector) && routine.trap == trap)
    else {
        return Ok(());
    };
    let first = os.call.next_argument + if routine.has_hidden_pointer { 4 } else { 0 };
    let work = |bytes: &[u8]| (routine.work)(selector, bytes);
    let work = match routine.operands {
        Operands::Integer { bytes } => work(os.read(first, bytes)?),
        Operands::Numbers { bytes, count } => work(os.read(first, bytes * count)?),
        Operands::LongDouble => work(os.read(os.load(first)?, size_of::<f64>())?),
        Operands::Text => work(&os.string(os.load(first)?)?),
    };
    os.call.price = os.costs.float(index, &work);
    Ok(())
}

macro_rules! soft_floats {
    ($($float:ty: $bits:ty),*) => {$(
        impl Value for $float {
            type Bytes = [u8; size_of::<$bits>()];

            fn from_bytes(bytes: Self::Bytes) -> Self {
                Self::from_bits(<$bits>::from_be_bytes(bytes).into())
            }

            fn to_bytes(self) -> Self::Bytes {
                (self.to_bits() as $bits).to_be_bytes()
            }
        }
    )*};
}
soft_floats!(Single: u32, Double: u64);

/// Performs an operation in the current rounding mode, and notes its exceptions. A result of four
/// bytes goes to D0; one of eight, to where a hidden first argument points.
fn compute<T: Value>(
    os: &mut Os,
    operation: impl FnOnce(&mut Os, Round) -> Outcome<StatusAnd<T>>,
) -> Outcome<u32> {
    let out: Option<Address> = (size_of::<T::Bytes>() > 4).then(|| os.argument()).transpose()?;
    let modes =
        [Round::NearestTiesToEven, Round::TowardZero, Round::TowardNegative, Round::TowardPositive];
    let mode = (os.services.float_status & ROUNDING_MASK) >> ROUNDING_SHIFT;
    let StatusAnd { status, value } = operation(os, modes[mode as usize])?;
    for (_, flag) in EXCEPTION_FLAGS.iter().filter(|(raised, _)| status.contains(*raised)) {
        os.services.float_status |= flag;
    }
    if let Some(out) = out {
        os.store(out, value)?;
        os.registers().set_a(0, out.0);
    }
    Ok(value.to_bytes().as_ref()[..4].iter().fold(0, |long, &byte| long << 8 | u32::from(byte)))
}

/// The NaN of an invalid operation has every bit set but the sign.
fn binary<F: Float + Value>(
    os: &mut Os,
    operation: fn(F, F, Round) -> StatusAnd<F>,
) -> Outcome<u32> {
    compute(os, |os, round| {
        let (a, b): (F, F) = (os.argument()?, os.argument()?);
        let is_new_nan = |value: F| value.is_nan() && !a.is_nan() && !b.is_nan();
        let invalid = F::from_bits((1 << (F::BITS - 1)) - 1);
        Ok(operation(a, b, round).map(|value| if is_new_nan(value) { invalid } else { value }))
    })
}

fn negate<F: Float + Value>(os: &mut Os) -> Outcome<u32> {
    compute(os, |os, _| Ok(Status::OK.and(-os.argument::<F>()?)))
}

fn from_integer<I: Value + Into<i128>, F: Float + Value>(os: &mut Os) -> Outcome<u32> {
    compute(os, |os, round| Ok(F::from_i128_r(os.argument::<I>()?.into(), round)))
}

/// Cuts off the fraction, as C does, and stops at the ends of the integer's range. A NaN gives
/// the highest unsigned integer, or the lowest signed one.
fn to_integer<F: Float + Value, I: Value + TryFrom<i128> + Default>(os: &mut Os) -> Outcome<u32> {
    let (bits, is_signed) = (8 * size_of::<I>(), I::try_from(-1).is_ok());
    compute(os, |os, _| {
        let value = match os.argument::<F>()? {
            nan if nan.is_nan() && is_signed => -F::INFINITY,
            nan if nan.is_nan() => F::INFINITY,
            number => number,
        };
        let integer =
            if is_signed { value.to_i128(bits) } else { value.to_u128(bits).map(|n| n as i128) };
        Ok(integer.map(|integer| I::try_from(integer).unwrap_or_default()))
    })
}

fn convert<F: FloatConvert<G> + Value, G: Float + Value>(os: &mut Os) -> Outcome<u32> {
    compute(os, |os, round| Ok(os.argument::<F>()?.convert_r(round, &mut false)))
}

/// A long double is a double, passed by its address.
fn from_long_double<G: Float + Value>(os: &mut Os) -> Outcome<u32>
where
    Double: FloatConvert<G>,
{
    compute(os, |os, round| {
        let address = os.argument()?;
        Ok(os.load::<Double>(address)?.convert_r(round, &mut false))
    })
}

/// Each type has ten comparisons, whose selectors start at `first`.
fn compare<F: Float + Value>(os: &mut Os, first: u16) -> Outcome<u32> {
    use Ordering::{Equal, Greater, Less};
    let order = os.argument::<F>()?.partial_cmp(&os.argument()?);
    let comparison = selector(os) - first;
    if order.is_none() && matches!(comparison, 1 | 4..=7) {
        os.services.float_status |= INVALID_FLAG;
    }
    Ok(match comparison {
        0 | 1 => match order {
            Some(Equal) => 0,
            Some(Less) => 1,
            Some(Greater) => 2,
            None => 3,
        },
        2 => (order == Some(Equal)).into(),
        3 => (order != Some(Equal)).into(),
        4 => (order == Some(Less)).into(),
        5 => order.is_some_and(Ordering::is_le).into(),
        6 => (order == Some(Greater)).into(),
        7 => order.is_some_and(Ordering::is_ge).into(),
        8 => order.is_none().into(),
        _ => order.is_some().into(),
    })
}

/// Palm OS does not clear the old mode's bits.
fn set_rounding(os: &mut Os, mode: u32) -> Outcome<u32> {
    let bits = mode << ROUNDING_SHIFT & ROUNDING_MASK;
    os.services.float_status |= bits;
    Ok(bits)
}

fn arithmetic(selector: u16) -> Option<Handler> {
    by_selector! { selector;
        0 => set_rounding,
        1 => |os: &mut Os| Ok(os.services.float_status),
        2 => |os: &mut Os, status| Ok(std::mem::replace(&mut os.services.float_status, status)),
        3 => from_integer::<u32, Single>,
        4 => from_integer::<i32, Single>,
        5 => from_integer::<u64, Single>,
        6 => from_integer::<i64, Single>,
        7 => from_integer::<u32, Double>,
        8 => from_integer::<i32, Double>,
        9 => from_integer::<u64, Double>,
        10 => from_integer::<i64, Double>,
        11 | 13 => convert::<Single, Double>,
        12 => convert::<Double, Single>,
        14 => from_long_double::<Single>,
        15 => convert::<Double, Double>,
        16 => from_long_double::<Double>,
        17 => to_integer::<Single, u32>,
        18 => to_integer::<Single, i32>,
        19 => to_integer::<Single, u64>,
        20 => to_integer::<Single, i64>,
        21 => to_integer::<Double, u32>,
        22 => to_integer::<Double, i32>,
        23 => to_integer::<Double, u64>,
        24 => to_integer::<Double, i64>,
        25..=34 => |os: &mut Os| compare::<Single>(os, 25),
        35..=44 => |os: &mut Os| compare::<Double>(os, 35),
        45 => negate::<Single>,
        46 => |os: &mut Os| binary(os, Single::add_r),
        47 => |os: &mut Os| binary(os, Single::mul_r),
        48 => |os: &mut Os| binary(os, Single::sub_r),
        49 => |os: &mut Os| binary(os, Single::div_r),
        50 => negate::<Double>,
        51 => |os: &mut Os| binary(os, Double::add_r),
        52 => |os: &mut Os| binary(os, Double::mul_r),
        53 => |os: &mut Os| binary(os, Double::sub_r),
        54 => |os: &mut Os| binary(os, Double::div_r),
    }
}

fn manager(selector: u16) -> Option<Handler> {
    by_selector! { selector;
        0 => base_10_info,
        1 => to_text,
        2 => from_text,
        3 => |os: &mut Os, out, a, b: f64, accuracy| corrected_sum(os, out, a, b, accuracy),
        4 => |os: &mut Os, out, a, b: f64, accuracy| corrected_sum(os, out, a, -b, accuracy),
        5 => |_: &mut Os| Ok(MANAGER_VERSION),
    }
}

/// The eight leading decimal digits of a number, and the power of ten of the first.
fn decimal(value: f64) -> Result<(u32, i16), Code> {
    let text = format!("{:.7e}", value.abs()).replace('.', "");
    let parts = text.split_once('e');
    let parsed = parts.and_then(|(digits, power)| digits.parse().ok().zip(power.parse().ok()));
    parsed.filter(|(_, power)| (-99..=99).contains(power)).ok_or(Code::FlpOutOfRange)
}

fn base_10_info(
    os: &mut Os,
    value: f64,
    mantissa_out: Address,
    exponent_out: Address,
    sign_out: Address,
) -> Outcome {
    let (mantissa, exponent) = decimal(value)?;
    os.store(mantissa_out, mantissa)?;
    os.store(exponent_out, if mantissa == 0 { 1 } else { exponent - 7 })?;
    os.store(sign_out, u16::from(value < 0.0))
}

fn to_text(os: &mut Os, value: f64, out: Address) -> Outcome {
    let sign = |is_negative| if is_negative { "-" } else { "" };
    let magnitude = match decimal(value)? {
        (0, _) => "0".to_owned(),
        (digits, exponent) => {
            let (first, rest) = (digits / 10_000_000, digits % 10_000_000);
            format!("{first}.{rest:07}e{}{:02}", sign(exponent < 0), exponent.abs())
        }
    };
    os.write_string(out, format!("{}{magnitude}", sign(value < 0.0)).as_bytes()).map(drop)
}

fn from_text(os: &mut Os, out: Address, text: Address) -> Outcome<Address> {
    let [digits, scale] = float_work::factors(&os.string(text)?);
    os.store(out, digits * scale).map(|()| out)
}

/// A sum that is less than its operands by more than `accuracy` bits is rounding error, and so 0.
fn corrected_sum(os: &mut Os, out: Address, a: f64, b: f64, accuracy: i16) -> Outcome<Address> {
    const DEFAULT_ACCURACY: i16 = 48;
    let exponent = |value: f64| (value.to_bits() >> 52 & 0x7FF) as i16;
    let accuracy = if accuracy == 0 { DEFAULT_ACCURACY } else { accuracy };
    let sum = if (a + b).is_nan() { f64::NAN } else { a + b };
    let is_noise = exponent(a).max(exponent(b)) - exponent(sum) > accuracy;
    os.store(out, if is_noise { 0.0 } else { sum }).map(|()| out)
}
