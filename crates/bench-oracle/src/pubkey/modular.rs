//! The calls of the multiple-precision library. The key holds every operand, the modulus last.

use std::ops::Range;

use bench_guest::catalogue::{Options, Value};
use num_bigint::BigUint;

use super::numbers::{join, odd_of_bits, of_bits, split};
use crate::error::OperandError;
use crate::model::{Inputs, Operands};
use crate::random::Random;

fn width(options: &Options) -> usize {
    options.number("bits").div_ceil(8) as usize
}

fn lay_out(options: &Options, numbers: &[BigUint]) -> Result<Operands, OperandError> {
    Ok(Operands { key: join(width(options), numbers), extra: Vec::new() })
}

/// Every operand has all its bits, as in Wong's section 7, so it may exceed the modulus.
fn draw<const N: usize>(options: &Options, random: &mut Random) -> [BigUint; N] {
    let bits = options.number("bits");
    std::array::from_fn(
        |i| if i == N - 1 { odd_of_bits(bits, random) } else { of_bits(bits, random) },
    )
}

pub(super) fn draw_one(options: &Options, random: &mut Random) -> Result<Operands, OperandError> {
    lay_out(options, &draw::<2>(options, random))
}

pub(super) fn draw_two(options: &Options, random: &mut Random) -> Result<Operands, OperandError> {
    lay_out(options, &draw::<3>(options, random))
}

pub(super) fn draw_invertible(
    options: &Options,
    random: &mut Random,
) -> Result<Operands, OperandError> {
    loop {
        let [a, modulus] = draw(options, random);
        if a.modinv(&modulus).is_some() {
            return lay_out(options, &[a, modulus]);
        }
    }
}

pub(super) fn draw_power(options: &Options, random: &mut Random) -> Result<Operands, OperandError> {
    let [base, full, modulus] = draw(options, random);
    let exponent = match &options.0["exponent"] {
        Value::Number(fixed) => BigUint::from(*fixed),
        Value::Word(word) if word == "small" => BigUint::from(1 + random.below(255)),
        _ => full,
    };
    lay_out(options, &[base, exponent, modulus])
}

pub(super) fn all_but_modulus(inputs: &Inputs) -> Range<usize> {
    0..inputs.key.len() - width(&inputs.options)
}

/// An exponent that the options fix is known to all.
pub(super) fn secret_of_power(inputs: &Inputs) -> Range<usize> {
    match inputs.options.0["exponent"] {
        Value::Number(_) => 0..width(&inputs.options),
        _ => all_but_modulus(inputs),
    }
}

/// Reads the operands, and writes what `compute` makes of them.
fn apply<const N: usize>(
    inputs: &Inputs,
    compute: impl Fn(&[BigUint; N]) -> Result<BigUint, OperandError>,
) -> Result<Vec<u8>, OperandError> {
    let operands = split(&inputs.key);
    if operands[N - 1] <= BigUint::ONE {
        return Err(OperandError::ModulusTooSmall);
    }
    Ok(join(width(&inputs.options), [&compute(&operands)?]))
}

pub(super) fn reduce(inputs: &Inputs) -> Result<Vec<u8>, OperandError> {
    apply(inputs, |[a, modulus]| Ok(a % modulus))
}

pub(super) fn add(inputs: &Inputs) -> Result<Vec<u8>, OperandError> {
    apply(inputs, |[a, b, modulus]| Ok((a + b) % modulus))
}

pub(super) fn multiply(inputs: &Inputs) -> Result<Vec<u8>, OperandError> {
    apply(inputs, |[a, b, modulus]| Ok(a * b % modulus))
}

pub(super) fn square(inputs: &Inputs) -> Result<Vec<u8>, OperandError> {
    apply(inputs, |[a, modulus]| Ok(a * a % modulus))
}

pub(super) fn invert(inputs: &Inputs) -> Result<Vec<u8>, OperandError> {
    apply(inputs, |[a, modulus]| a.modinv(modulus).ok_or(OperandError::NoInverse))
}

pub(super) fn power(inputs: &Inputs) -> Result<Vec<u8>, OperandError> {
    apply(inputs, |[base, exponent, modulus]| {
        let power = modulus.bit(0).then(|| base.modpow(exponent, modulus));
        power.ok_or(OperandError::EvenModulus)
    })
}
