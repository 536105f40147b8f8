//! X25519, and ML-KEM-512 with the operands that `guest/pubkey/ml_kem/ml_kem.c` lists.

// The crate prefers seeds to FIPS 203's expanded keys, but a guest is timed on the latter.
#![expect(deprecated)]

use bench_guest::catalogue::Options;
use ml_kem::ml_kem_512::{DecapsulationKey, EncapsulationKey};
use ml_kem::{Decapsulate, ExpandedKeyEncoding, KeyExport};
use x25519_dalek::X25519_BASEPOINT_BYTES;

use crate::error::OperandError;
use crate::model::{Inputs, Operands};
use crate::random::Random;

const SEED_BYTES: usize = 32;

/// The secret vector with which an expanded key starts; `ek`, `H(ek)` and `z` follow.
const VECTOR_BYTES: usize = 768;
const PUBLIC_AND_DIGEST_BYTES: usize = VECTOR_BYTES + 2 * SEED_BYTES;

fn sized<'a, T: TryFrom<&'a [u8]>>(bytes: &'a [u8]) -> T {
    T::try_from(bytes).ok().expect("given operands are as long as drawn ones")
}

pub(super) fn draw_x25519(_: &Options, random: &mut Random) -> Result<Operands, OperandError> {
    let peer = x25519_dalek::x25519(sized(&random.bytes(SEED_BYTES)), X25519_BASEPOINT_BYTES);
    Ok(Operands { key: random.bytes(SEED_BYTES), extra: peer.into() })
}

pub(super) fn x25519(inputs: &Inputs) -> Result<Vec<u8>, OperandError> {
    Ok(x25519_dalek::x25519(sized(&inputs.key), sized(&inputs.extra)).into())
}

fn draw_key(random: &mut Random) -> DecapsulationKey {
    DecapsulationKey::from_seed(sized(&random.bytes(2 * SEED_BYTES)))
}

pub(super) fn draw_seeds(_: &Options, random: &mut Random) -> Result<Operands, OperandError> {
    Ok(Operands { key: random.bytes(2 * SEED_BYTES), extra: Vec::new() })
}

pub(super) fn draw_message(_: &Options, random: &mut Random) -> Result<Operands, OperandError> {
    let extra = draw_key(random).encapsulation_key().to_bytes().to_vec();
    Ok(Operands { key: random.bytes(SEED_BYTES), extra })
}

pub(super) fn draw_ciphertext(_: &Options, random: &mut Random) -> Result<Operands, OperandError> {
    let key = draw_key(random);
    let message = sized(&random.bytes(SEED_BYTES));
    let (ciphertext, _) = key.encapsulation_key().encapsulate_deterministic(&message);
    let expanded = key.to_expanded_bytes();
    let (vector, rest) = expanded.split_at(VECTOR_BYTES);
    let (public, z) = rest.split_at(PUBLIC_AND_DIGEST_BYTES);
    Ok(Operands { key: [vector, z].concat(), extra: [public, &ciphertext].concat() })
}

pub(super) fn generate_key(inputs: &Inputs) -> Result<Vec<u8>, OperandError> {
    Ok(DecapsulationKey::from_seed(sized(&inputs.key)).to_expanded_bytes().to_vec())
}

pub(super) fn encapsulate(inputs: &Inputs) -> Result<Vec<u8>, OperandError> {
    let key = EncapsulationKey::new(&sized(&inputs.extra));
    let key = key.map_err(|_| OperandError::UnreducedCoefficient)?;
    let (ciphertext, secret) = key.encapsulate_deterministic(&sized(&inputs.key));
    Ok([&secret[..], &ciphertext].concat())
}

pub(super) fn decapsulate(inputs: &Inputs) -> Result<Vec<u8>, OperandError> {
    let (vector, z) = inputs.key.split_at(VECTOR_BYTES);
    let (public, ciphertext) = inputs.extra.split_at(PUBLIC_AND_DIGEST_BYTES);
    let key = DecapsulationKey::from_expanded(&sized(&[vector, public, z].concat()));
    let key = key.map_err(|_| OperandError::BadDecapsulationKey)?;
    Ok(key.decapsulate(&sized(ciphertext)).to_vec())
}
