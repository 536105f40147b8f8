//! Ascon-AEAD128 (NIST SP 800-232). RustCrypto's takes whole messages only, so memory would grow
//! with the message; this one takes pieces, and is tested against it.

use std::array;

use crate::model::{Aead, Inputs, Model, Oracle};

pub(crate) const ORACLES: &[Oracle] = &[Oracle {
    name: "ascon-aead128",
    by: "our Rust implementation, tested against RustCrypto's ascon-aead",
    model: Model::Aead(|inputs: &Inputs| {
        Box::new(Ascon::new(&inputs.key, &inputs.iv, &inputs.extra, inputs.options.decrypt()))
    }),
}];

const INITIAL_VALUE: u64 = 0x0000_1000_808C_0001;
const RATE: usize = 16;
const ROTATIONS: [(u32, u32); 5] = [(19, 28), (61, 39), (1, 6), (10, 17), (7, 41)];

struct Ascon {
    state: [u64; 5],
    key: [u64; 2],
    /// The bytes of the current block that have been absorbed.
    filled: usize,
    decrypt: bool,
}

fn lanes(bytes: &[u8]) -> [u64; 2] {
    array::from_fn(|lane| u64::from_le_bytes(bytes.as_chunks().0[lane]))
}

impl Ascon {
    fn new(key: &[u8], nonce: &[u8], associated: &[u8], decrypt: bool) -> Self {
        let (key, nonce) = (lanes(key), lanes(nonce));
        let state = [INITIAL_VALUE, key[0], key[1], nonce[0], nonce[1]];
        let mut ascon = Self { state, key, filled: 0, decrypt };
        ascon.permute(12);
        ascon.add_key(3);
        if !associated.is_empty() {
            associated.iter().for_each(|&byte| ascon.absorb(byte));
            ascon.add_byte(1);
            ascon.permute(8);
        }
        ascon.state[4] ^= 1 << 63;
        ascon
    }

    fn permute(&mut self, rounds: u64) {
        for round in 12 - rounds..12 {
            let [a, b, c, d, e] = self.state;
            let x = [a ^ e, b, c ^ b ^ (0xF0 - 15 * round), d, e ^ d];
            let [a, b, c, d, e] = array::from_fn(|i| x[i] ^ (!x[(i + 1) % 5] & x[(i + 2) % 5]));
            let y = [a ^ e, b ^ a, !c, d ^ c, e];
            self.state = array::from_fn(|i| {
                y[i] ^ y[i].rotate_right(ROTATIONS[i].0) ^ y[i].rotate_right(ROTATIONS[i].1)
            });
        }
        self.filled = 0;
    }

    fn add_key(&mut self, lane: usize) {
        self.state[lane] ^= self.key[0];
        self.state[lane + 1] ^= self.key[1];
    }

    fn add_byte(&mut self, byte: u8) {
        self.state[self.filled / 8] ^= u64::from(byte) << (8 * (self.filled % 8));
    }

    fn absorb(&mut self, byte: u8) {
        self.add_byte(byte);
        self.filled += 1;
        if self.filled == RATE {
            self.permute(8);
        }
    }
}

impl Aead for Ascon {
    fn transform(&mut self, piece: &mut [u8]) {
        for byte in piece {
            let output = *byte ^ self.state[self.filled / 8].to_le_bytes()[self.filled % 8];
            self.absorb(if self.decrypt { output } else { *byte });
            *byte = output;
        }
    }

    fn tag(mut self: Box<Self>) -> Vec<u8> {
        self.add_byte(1);
        self.add_key(2);
        self.permute(12);
        self.add_key(3);
        self.state[3..].iter().flat_map(|lane| lane.to_le_bytes()).collect()
    }
}

#[cfg(test)]
mod tests {
    use ascon_aead::AsconAead128;
    use ascon_aead::aead::{AeadInOut, KeyInit};

    use super::*;

    #[test]
    fn ascon_agrees_with_rustcrypto_both_ways_in_any_pieces() {
        let mut rng = fastrand::Rng::with_seed(1);
        for case in 0..35 * 35 {
            let [key, nonce, associated, plaintext] = [16, 16, case / 35, case % 35]
                .map(|length| (0..length).map(|_| rng.u8(..)).collect::<Vec<u8>>());
            let mut ciphertext = plaintext.clone();
            let tag = AsconAead128::new_from_slice(&key).unwrap().encrypt_inout_detached(
                nonce[..].try_into().unwrap(),
                &associated,
                (&mut ciphertext[..]).into(),
            );
            let tag = tag.unwrap().to_vec();
            for (decrypt, from, to) in
                [(false, &plaintext, &ciphertext), (true, &ciphertext, &plaintext)]
            {
                let mut ours = Box::new(Ascon::new(&key, &nonce, &associated, decrypt));
                let mut text = from.clone();
                text.chunks_mut(rng.usize(1..20)).for_each(|piece| ours.transform(piece));
                assert_eq!((&text, &ours.tag()), (to, &tag));
            }
        }
    }
}
