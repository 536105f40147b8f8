//! The table of public-key oracles: how each draws its operands, and computes its result.

use bench_guest::catalogue::Options;

use super::{ecdsa, key_exchange, modular, rsa};
use crate::error::OperandError;
use crate::model::{Inputs, Model, Operands, Oracle};
use crate::random::Random;

const BIGINT: &str = "num-bigint";
const ML_KEM: &str = "RustCrypto ml-kem";
const AFFINE: &str = "affine curve arithmetic on num-bigint";

pub(crate) const ORACLES: &[Oracle] = &[
    operation("mod-reduce", BIGINT, modular::draw_one, modular::reduce),
    operation("mod-add", BIGINT, modular::draw_two, modular::add),
    operation("mod-mul", BIGINT, modular::draw_two, modular::multiply),
    operation("mod-square", BIGINT, modular::draw_one, modular::square),
    operation("mod-inverse", BIGINT, modular::draw_invertible, modular::invert),
    operation("mod-exp", BIGINT, modular::draw_power, modular::power),
    operation("rsa-public", BIGINT, rsa::draw_public, rsa::public),
    operation("rsa-private", BIGINT, rsa::draw_private, rsa::private),
    operation("ssl-stage", BIGINT, rsa::draw_stage, rsa::blocks),
    operation("rsa-blocks", BIGINT, rsa::draw_blocks, rsa::blocks),
    operation("ecdsa-keygen", AFFINE, ecdsa::draw_secret, ecdsa::public_key),
    operation("ecdsa-sign", AFFINE, ecdsa::draw_signing, ecdsa::sign),
    operation("ecdsa-verify", AFFINE, ecdsa::draw_signed, ecdsa::verify),
    operation("x25519", "x25519-dalek", key_exchange::draw_x25519, key_exchange::x25519),
    operation("ml-kem-512-keygen", ML_KEM, key_exchange::draw_seeds, key_exchange::generate_key),
    operation("ml-kem-512-encaps", ML_KEM, key_exchange::draw_message, key_exchange::encapsulate),
    operation(
        "ml-kem-512-decaps",
        ML_KEM,
        key_exchange::draw_ciphertext,
        key_exchange::decapsulate,
    ),
];

const fn operation(
    name: &'static str,
    by: &'static str,
    operands: fn(&Options, &mut Random) -> Result<Operands, OperandError>,
    result: fn(&Inputs) -> Result<Vec<u8>, OperandError>,
) -> Oracle {
    Oracle { name, by, model: Model::Operation { operands, result } }
}
