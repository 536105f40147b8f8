//! CryptoPalm's RSA primitives, and Potlapally et al.'s RSA over a message in blocks.

use std::ops::Range;

use bench_guest::catalogue::Options;
use num_bigint::BigUint;

use super::numbers::{join, up_to_bits};
use super::rsa_key::{self, KeyPair};
use crate::error::OperandError;
use crate::model::{Inputs, Operands};
use crate::random::Random;

const EXPONENT_BYTES: usize = 4;

/// What the guest's heap can spare for the blocks of a result.
const RESULT_LIMIT: usize = 16_384;

/// The bits of data in each stage of the handshake: Potlapally et al.'s Table I.
const STAGE_BITS: [usize; 3] = [1024, 288, 384];

/// The client signs in this stage, and uses a public exponent in the others.
const SIGNING_STAGE: u32 = 2;

fn width(options: &Options) -> usize {
    options.number("bits") as usize / 8
}

/// A key, and a number that is below every modulus of its size.
fn draw_primitive(
    options: &Options,
    random: &mut Random,
) -> Result<(KeyPair, Vec<u8>), OperandError> {
    let bits = options.number("bits");
    let pair = KeyPair::draw(bits, options.number("exponent"), random)?;
    Ok((pair, join(width(options), [&up_to_bits(bits - 1, random)])))
}

pub(super) fn draw_public(
    options: &Options,
    random: &mut Random,
) -> Result<Operands, OperandError> {
    let (pair, message) = draw_primitive(options, random)?;
    let extra = [join(width(options), [&pair.modulus]), join(EXPONENT_BYTES, [&pair.public])];
    Ok(Operands { key: message, extra: extra.concat() })
}

pub(super) fn draw_private(
    options: &Options,
    random: &mut Random,
) -> Result<Operands, OperandError> {
    let (pair, ciphertext) = draw_primitive(options, random)?;
    Ok(Operands { key: pair.lay_out(&pair.private), extra: ciphertext })
}

/// Raises each block of `block_bytes`, and a shorter one at the end, to the exponent.
fn raise(
    message: &[u8],
    block_bytes: usize,
    [modulus, exponent]: [&BigUint; 2],
) -> Result<Vec<u8>, OperandError> {
    let blocks: Vec<_> = message.chunks(block_bytes).map(BigUint::from_bytes_be).collect();
    if blocks.iter().any(|block| block >= modulus) {
        return Err(OperandError::MessageExceedsModulus);
    }
    let powers: Vec<_> = blocks.iter().map(|block| block.modpow(exponent, modulus)).collect();
    Ok(join(modulus.bits().div_ceil(8) as usize, &powers))
}

pub(super) fn public(inputs: &Inputs) -> Result<Vec<u8>, OperandError> {
    let width = width(&inputs.options);
    let (modulus, exponent) = inputs.extra.split_at(width);
    let [modulus, exponent] = [modulus, exponent].map(BigUint::from_bytes_be);
    if !modulus.bit(0) || modulus.bits() != 8 * width as u64 || exponent == BigUint::ZERO {
        return Err(OperandError::BadPublicKey { bits: 8 * width });
    }
    raise(&inputs.key, width, [&modulus, &exponent])
}

pub(super) fn private(inputs: &Inputs) -> Result<Vec<u8>, OperandError> {
    raise(&inputs.extra, inputs.extra.len(), rsa_key::read(&inputs.key)?.each_ref())
}

/// A key whose public exponent has 16 bits, as in Table I, and the bytes in an input block.
fn draw_for_blocks(
    options: &Options,
    random: &mut Random,
) -> Result<(KeyPair, usize), OperandError> {
    let (bits, block_bits) = (options.number("bits"), options.number("block-bits"));
    if block_bits >= bits {
        return Err(OperandError::BlockTooWide { bits });
    }
    let public = 0x8001 | random.below(0x8000) as u32;
    Ok((KeyPair::draw(bits, public, random)?, block_bits as usize / 8))
}

pub(super) fn draw_stage(options: &Options, random: &mut Random) -> Result<Operands, OperandError> {
    let stage = options.number("stage");
    let (pair, _) = draw_for_blocks(options, random)?;
    let exponent = if stage == SIGNING_STAGE { &pair.private } else { &pair.public };
    let data = random.bytes(STAGE_BITS[stage as usize - 1] / 8);
    Ok(Operands { key: pair.lay_out(exponent), extra: data })
}

pub(super) fn draw_blocks(
    options: &Options,
    random: &mut Random,
) -> Result<Operands, OperandError> {
    let (pair, block_bytes) = draw_for_blocks(options, random)?;
    let length = options.number("message-bytes") as usize;
    let longest = RESULT_LIMIT / width(options) * block_bytes;
    if length > longest {
        return Err(OperandError::CiphertextExceedsHeap { longest });
    }
    let message = match options.word("message") {
        "orders" => orders(length, random),
        _ => random.bytes(length),
    };
    Ok(if options.decrypt() {
        let ciphertext = raise(&message, block_bytes, [&pair.modulus, &pair.public])?;
        Operands { key: pair.lay_out(&pair.private), extra: ciphertext }
    } else {
        Operands { key: pair.lay_out(&pair.public), extra: message }
    })
}

/// Text in which short blocks often repeat: lines of 32 bytes, each for 1 to 4 of one of 16 items.
fn orders(length: usize, random: &mut Random) -> Vec<u8> {
    let items = [(); 16].map(|()| (random.below(10_000), random.below(10_000), random.below(100)));
    let lines = std::iter::repeat_with(|| {
        let (item, dollars, cents) = items[random.below(items.len() as u64) as usize];
        let quantity = 1 + random.below(4);
        format!("item={item:04};qty={quantity:02};price={dollars:04}.{cents:02}\r\n").into_bytes()
    });
    lines.flatten().take(length).collect()
}

pub(super) fn blocks(inputs: &Inputs) -> Result<Vec<u8>, OperandError> {
    let options = &inputs.options;
    let block_bits = options.number(if options.decrypt() { "bits" } else { "block-bits" });
    let key = rsa_key::read(&inputs.key)?;
    raise(&inputs.extra, block_bits as usize / 8, key.each_ref())
}

pub(super) fn all_but_modulus(inputs: &Inputs) -> Range<usize> {
    secret_of_key(inputs, true)
}

pub(super) fn secret_of_stage(inputs: &Inputs) -> Range<usize> {
    secret_of_key(inputs, inputs.options.number("stage") == SIGNING_STAGE)
}

pub(super) fn secret_of_blocks(inputs: &Inputs) -> Range<usize> {
    secret_of_key(inputs, inputs.options.decrypt())
}

/// The modulus comes first, and then the exponent. The factors are secret whichever that is.
fn secret_of_key(inputs: &Inputs, has_private_exponent: bool) -> Range<usize> {
    let public_numbers = if has_private_exponent { 1 } else { 2 };
    public_numbers * width(&inputs.options)..inputs.key.len()
}
