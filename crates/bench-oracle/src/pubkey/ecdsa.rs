//! ECDSA, with the operands that `guest/pubkey/ecdsa.c` lists.

use bench_guest::catalogue::Options;
use num_bigint::BigUint;

use super::curve::Curve;
use super::numbers::{join, split, up_to_bits};
use crate::error::OperandError;
use crate::model::{Inputs, Operands};
use crate::random::Random;

const WIDTH: usize = 21;

/// SHA-1's.
const DIGEST_BITS: u32 = 160;

fn curve(options: &Options) -> Curve {
    Curve::named(options.word("curve"))
}

/// Draws 64 bits too many, so that the remainder is as good as uniform.
fn scalar(curve: &Curve, random: &mut Random) -> BigUint {
    up_to_bits(8 * WIDTH as u32 + 64, random) % (&curve.order - 1u8) + 1u8
}

fn is_in_range(curve: &Curve, scalar: &BigUint) -> bool {
    (&BigUint::ONE..&curve.order).contains(&scalar)
}

fn check_digest(digest: &BigUint) -> Result<(), OperandError> {
    if digest.bits() > DIGEST_BITS.into() {
        return Err(OperandError::DigestTooLong { bits: DIGEST_BITS });
    }
    Ok(())
}

fn multiple_of_base(curve: &Curve, scalar: &BigUint) -> Result<[BigUint; 2], OperandError> {
    let point = curve.multiple(scalar, &curve.base).filter(|_| is_in_range(curve, scalar));
    point.ok_or(OperandError::ScalarOutOfRange)
}

fn signature(
    curve: &Curve,
    [secret, nonce, digest]: [&BigUint; 3],
) -> Result<[BigUint; 2], OperandError> {
    let order = &curve.order;
    let [x, _] = multiple_of_base(curve, nonce)?;
    let r = x % order;
    let s = (digest + secret * &r) * nonce.modinv(order).expect("the order is prime") % order;
    if [secret, &r, &s].iter().all(|scalar| is_in_range(curve, scalar)) {
        Ok([r, s])
    } else {
        Err(OperandError::SignatureOutOfRange)
    }
}

pub(super) fn draw_secret(
    options: &Options,
    random: &mut Random,
) -> Result<Operands, OperandError> {
    Ok(Operands { key: join(WIDTH, [&scalar(&curve(options), random)]), extra: Vec::new() })
}

fn draw_for_signing(curve: &Curve, random: &mut Random) -> [BigUint; 3] {
    [scalar(curve, random), scalar(curve, random), up_to_bits(DIGEST_BITS, random)]
}

pub(super) fn draw_signing(
    options: &Options,
    random: &mut Random,
) -> Result<Operands, OperandError> {
    let [secret, nonce, digest] = draw_for_signing(&curve(options), random);
    Ok(Operands { key: join(WIDTH, [&secret, &nonce]), extra: join(WIDTH, [&digest]) })
}

pub(super) fn draw_signed(
    options: &Options,
    random: &mut Random,
) -> Result<Operands, OperandError> {
    let curve = curve(options);
    let [secret, nonce, digest] = &draw_for_signing(&curve, random);
    let [x, y] = &multiple_of_base(&curve, secret)?;
    let [r, s] = &signature(&curve, [secret, nonce, digest])?;
    Ok(Operands { key: Vec::new(), extra: join(WIDTH, [digest, x, y, r, s]) })
}

pub(super) fn public_key(inputs: &Inputs) -> Result<Vec<u8>, OperandError> {
    let [secret] = split(&inputs.key);
    Ok(join(WIDTH, &multiple_of_base(&curve(&inputs.options), &secret)?))
}

pub(super) fn sign(inputs: &Inputs) -> Result<Vec<u8>, OperandError> {
    let [secret, nonce] = split(&inputs.key);
    let [digest] = split(&inputs.extra);
    check_digest(&digest)?;
    Ok(join(WIDTH, &signature(&curve(&inputs.options), [&secret, &nonce, &digest])?))
}

pub(super) fn verify(inputs: &Inputs) -> Result<Vec<u8>, OperandError> {
    let curve = curve(&inputs.options);
    let order = &curve.order;
    let [digest, x, y, r, s] = split(&inputs.extra);
    check_digest(&digest)?;
    let public = Some([x, y]).filter(|point| curve.contains(point));
    if public.is_none() {
        return Err(OperandError::NotOnCurve);
    }

    let inverse = s.modinv(order).filter(|_| is_in_range(&curve, &r) && is_in_range(&curve, &s));
    let sum = inverse.and_then(|inverse| {
        let of_base = curve.multiple(&(digest * &inverse % order), &curve.base);
        curve.add(&of_base, &curve.multiple(&(&r * inverse % order), &public))
    });
    let recomputed = sum.map(|[x, _]| x % order);
    let is_valid = recomputed.as_ref() == Some(&r);
    Ok([join(WIDTH, [&recomputed.unwrap_or_default()]), vec![is_valid.into()]].concat())
}
