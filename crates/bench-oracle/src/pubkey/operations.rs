//! The table of public-key oracles: how each draws its operands, computes its result, and which
//! operands are secret.

use std::ops::Range;

use bench_guest::catalogue::Options;

use super::{ecdsa, key_exchange, modular, rsa};
use crate::error::OperandError;
use crate::model::{Inputs, Model, Operands, Oracle};
use crate::random::Random;

const BIGINT: &str = "num-bigint";
const ML_KEM: &str = "RustCrypto ml-kem";
const AFFINE: &str = "affine curve arithmetic on num-bigint";

pub(crate) const ORACLES: &[Oracle] = &[
    operation("mod-reduce", BIGINT, modular::draw_one, modular::reduce, modular::all_but_modulus),
    operation("mod-add", BIGINT, modular::draw_two, modular::add, modular::all_but_modulus),
    operation("mod-mul", BIGINT, modular::draw_two, modular::multiply, modular::all_but_modulus),
    operation("mod-square", BIGINT, modular::draw_one, modular::square, modular::all_but_modulus),
    operation(
        "mod-inverse",
        BIGINT,
        modular::draw_invertible,
        modular::invert,
        modular::all_but_modulus,
    ),
    operation("mod-exp", BIGINT, modular::draw_power, modular::power, modular::secret_of_power),
    operation("rsa-public", BIGINT, rsa::draw_public, rsa::public, nothing),
    operation("rsa-private", BIGINT, rsa::draw_private, rsa::private, rsa::all_but_modulus),
    operation("ssl-stage", BIGINT, rsa::draw_stage, rsa::blocks, rsa::secret_of_stage),
    operation("rsa-blocks", BIGINT, rsa::draw_blocks, rsa::blocks, rsa::secret_of_blocks),
    operation("ecdsa-keygen", AFFINE, ecdsa::draw_secret, ecdsa::public_key, whole_key),
    operation("ecdsa-sign", AFFINE, ecdsa::draw_signing, ecdsa::sign, whole_key),
    operation("ecdsa-verify", AFFINE, ecdsa::draw_signed, ecdsa::verify, nothing),
    operation("x25519", "x25519-dalek", key_exchange::draw_x25519, key_exchange::x25519, whole_key),
    operation(
        "ml-kem-512-keygen",
        ML_KEM,
        key_exchange::draw_seeds,
        key_exchange::generate_key,
        whole_key,
    ),
    operation(
        "ml-kem-512-encaps",
        ML_KEM,
        key_exchange::draw_message,
        key_exchange::encapsulate,
        whole_key,
    ),
    operation(
        "ml-kem-512-decaps",
        ML_KEM,
        key_exchange::draw_ciphertext,
        key_exchange::decapsulate,
        whole_key,
    ),
];

const fn operation(
    name: &'static str,
    by: &'static str,
    operands: fn(&Options, &mut Random) -> Result<Operands, OperandError>,
    result: fn(&Inputs) -> Result<Vec<u8>, OperandError>,
    secret: fn(&Inputs) -> Range<usize>,
) -> Oracle {
    Oracle { name, by, model: Model::Operation { operands, result, secret } }
}

fn whole_key(inputs: &Inputs) -> Range<usize> {
    0..inputs.key.len()
}

fn nothing(_: &Inputs) -> Range<usize> {
    0..0
}
