//! Ascon-AEAD128.

use ascon_aead::AsconAead128;
use ascon_aead::aead::{AeadInOut, KeyInit};

use super::{Inputs, Model, Oracle};

pub(super) const ORACLES: &[Oracle] = &[Oracle {
    names: &["ascon-aead128"],
    by: "RustCrypto's ascon-aead",
    model: Model::Aead(ascon),
}];

fn ascon(inputs: &Inputs, message: &mut [u8]) -> Vec<u8> {
    let cipher = AsconAead128::new_from_slice(&inputs.key).expect("the key has 16 bytes");
    let nonce = inputs.iv[..].try_into().expect("the nonce has 16 bytes");
    let tag = cipher.encrypt_inout_detached(nonce, &inputs.extra, message.into());
    tag.expect("a message is far below Ascon's limit").to_vec()
}
