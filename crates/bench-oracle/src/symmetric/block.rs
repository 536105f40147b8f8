//! AES, the DES family, RC5, RC6 and Twofish.

use std::array;

use cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};

use super::modes::xor;
use crate::model::{BlockCipher, Inputs, Model, Oracle};

const AES: &str = "RustCrypto's aes";
const DES: &str = "RustCrypto's des";

pub(crate) const ORACLES: &[Oracle] = &[
    Oracle { name: "aes-128", by: AES, model: Model::Block(|i| keyed::<aes::Aes128>(&i.key)) },
    Oracle { name: "aes-192", by: AES, model: Model::Block(|i| keyed::<aes::Aes192>(&i.key)) },
    Oracle { name: "aes-256", by: AES, model: Model::Block(|i| keyed::<aes::Aes256>(&i.key)) },
    Oracle { name: "des", by: DES, model: Model::Block(|i| keyed::<des::Des>(&i.key)) },
    Oracle { name: "desx", by: DES, model: Model::Block(desx) },
    Oracle { name: "3des", by: DES, model: Model::Block(triple_des) },
    Oracle {
        name: "rc5",
        by: "our Rust implementation, tested against RustCrypto's rc5",
        model: Model::Block(|i| Box::new(Rc5::new(&i.key, i.options.number("rounds") as usize))),
    },
    Oracle {
        name: "rc6",
        by: "our Rust implementation, tested against RustCrypto's rc6",
        model: Model::Block(|i| Box::new(Rc6::new(&i.key))),
    },
    Oracle {
        name: "twofish",
        by: "RustCrypto's twofish",
        model: Model::Block(|i| keyed::<twofish::Twofish>(&i.key)),
    },
];

struct RustCrypto<C>(C);

impl<C: BlockCipherEncrypt + BlockCipherDecrypt + Send> BlockCipher for RustCrypto<C> {
    fn encrypt(&self, block: &mut [u8]) {
        self.0.encrypt_block(block.try_into().expect("the catalogue states the block's length"));
    }

    fn decrypt(&self, block: &mut [u8]) {
        self.0.decrypt_block(block.try_into().expect("the catalogue states the block's length"));
    }
}

/// Any of RustCrypto's block ciphers.
pub(super) fn keyed<C>(key: &[u8]) -> Box<dyn BlockCipher>
where
    C: KeyInit + BlockCipherEncrypt + BlockCipherDecrypt + Send + 'static,
{
    Box::new(RustCrypto(C::new_from_slice(key).expect("the catalogue states the key's length")))
}

fn triple_des(inputs: &Inputs) -> Box<dyn BlockCipher> {
    match inputs.key.len() {
        16 => keyed::<des::TdesEde2>(&inputs.key),
        _ => keyed::<des::TdesEde3>(&inputs.key),
    }
}

struct Desx {
    des: Box<dyn BlockCipher>,
    before: Vec<u8>,
    after: Vec<u8>,
}

fn desx(inputs: &Inputs) -> Box<dyn BlockCipher> {
    let [key, before, after] = array::from_fn(|i| inputs.key[8 * i..][..8].to_vec());
    Box::new(Desx { des: keyed::<des::Des>(&key), before, after })
}

impl BlockCipher for Desx {
    fn encrypt(&self, block: &mut [u8]) {
        xor(block, &self.before);
        self.des.encrypt(block);
        xor(block, &self.after);
    }

    fn decrypt(&self, block: &mut [u8]) {
        xor(block, &self.after);
        self.des.decrypt(block);
        xor(block, &self.before);
    }
}

/// Changes a block as little-endian words.
fn with_words<const N: usize>(block: &mut [u8], change: impl FnOnce([u32; N]) -> [u32; N]) {
    let (words, _) = block.as_chunks_mut();
    let changed = change(array::from_fn(|i| u32::from_le_bytes(words[i])));
    words.copy_from_slice(&changed.map(u32::to_le_bytes));
}

/// The key schedule of RC5 and RC6. Their crates fix the rounds and the key's length when compiled.
fn key_pairs(key: &[u8], pairs: usize) -> Vec<[u32; 2]> {
    let word = |bytes: &[u8]| bytes.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte));
    let mut words: Vec<u32> = key.chunks(4).map(word).collect();
    let constant = |i: usize| 0x9E37_79B9u32.wrapping_mul(i as u32).wrapping_add(0xB7E1_5163);
    let mut table: Vec<u32> = (0..2 * pairs).map(constant).collect();
    let (mut a, mut b) = (0u32, 0u32);
    for step in 0..3 * table.len().max(words.len()) {
        let (i, j) = (step % table.len(), step % words.len());
        a = table[i].wrapping_add(a).wrapping_add(b).rotate_left(3);
        b = words[j].wrapping_add(a).wrapping_add(b).rotate_left(a.wrapping_add(b));
        (table[i], words[j]) = (a, b);
    }
    table.as_chunks().0.to_vec()
}

struct Rc5(Vec<[u32; 2]>);

impl Rc5 {
    fn new(key: &[u8], rounds: usize) -> Self {
        Self(key_pairs(key, rounds + 1))
    }
}

impl BlockCipher for Rc5 {
    fn encrypt(&self, block: &mut [u8]) {
        let ([s, t], keys) = (self.0[0], self.0[1..].as_flattened());
        with_words(block, |[a, b]| {
            keys.iter().fold([a.wrapping_add(s), b.wrapping_add(t)], |[a, b], &key| {
                [b, (a ^ b).rotate_left(b).wrapping_add(key)]
            })
        });
    }

    fn decrypt(&self, block: &mut [u8]) {
        let ([s, t], keys) = (self.0[0], self.0[1..].as_flattened());
        with_words(block, |words| {
            let [a, b] = keys
                .iter()
                .rfold(words, |[a, b], &key| [b.wrapping_sub(key).rotate_right(a) ^ a, a]);
            [a.wrapping_sub(s), b.wrapping_sub(t)]
        });
    }
}

struct Rc6(Vec<[u32; 2]>);

impl Rc6 {
    const ROUNDS: usize = 20;

    fn new(key: &[u8]) -> Self {
        Self(key_pairs(key, Self::ROUNDS + 2))
    }

    /// The keys before the rounds, of the rounds, and after them.
    fn keys(&self) -> ([u32; 2], &[[u32; 2]], [u32; 2]) {
        (self.0[0], &self.0[1..=Self::ROUNDS], self.0[Self::ROUNDS + 1])
    }

    fn quadratic(x: u32) -> u32 {
        x.wrapping_mul(x << 1 | 1).rotate_left(5)
    }
}

impl BlockCipher for Rc6 {
    fn encrypt(&self, block: &mut [u8]) {
        let (first, rounds, last) = self.keys();
        with_words(block, |[a, b, c, d]| {
            let whitened = [a, b.wrapping_add(first[0]), c, d.wrapping_add(first[1])];
            let [a, b, c, d] = rounds.iter().fold(whitened, |[a, b, c, d], key| {
                let [t, u] = [b, d].map(Self::quadratic);
                let a = (a ^ t).rotate_left(u).wrapping_add(key[0]);
                [b, (c ^ u).rotate_left(t).wrapping_add(key[1]), d, a]
            });
            [a.wrapping_add(last[0]), b, c.wrapping_add(last[1]), d]
        });
    }

    fn decrypt(&self, block: &mut [u8]) {
        let (first, rounds, last) = self.keys();
        with_words(block, |[a, b, c, d]| {
            let whitened = [a.wrapping_sub(last[0]), b, c.wrapping_sub(last[1]), d];
            let [a, b, c, d] = rounds.iter().rfold(whitened, |[b, c, d, a], key| {
                let [t, u] = [b, d].map(Self::quadratic);
                let a = a.wrapping_sub(key[0]).rotate_right(u) ^ t;
                [a, b, c.wrapping_sub(key[1]).rotate_right(t) ^ u, d]
            });
            [a, b.wrapping_sub(first[0]), c, d.wrapping_sub(first[1])]
        });
    }
}

#[cfg(test)]
mod tests {
    use cipher::consts::{U4, U16, U20, U31, U32};

    use super::*;
    use crate::random::Random;

    type Keying = fn(&[u8]) -> Box<dyn BlockCipher>;

    #[test]
    fn our_rc5_and_rc6_agree_with_rustcrypto() {
        let cases: [(usize, usize, Keying, Keying); 5] = [
            (4, 8, |key| Box::new(Rc5::new(key, 16)), keyed::<rc5::RC5<u32, U16, U4>>),
            (20, 8, |key| Box::new(Rc5::new(key, 32)), keyed::<rc5::RC5<u32, U32, U20>>),
            (31, 8, |key| Box::new(Rc5::new(key, 4)), keyed::<rc5::RC5<u32, U4, U31>>),
            (16, 16, |key| Box::new(Rc6::new(key)), keyed::<rc6::RC6<u32, U20, U16>>),
            (31, 16, |key| Box::new(Rc6::new(key)), keyed::<rc6::RC6<u32, U20, U31>>),
        ];
        let mut random = Random::new(5, "keys");
        for (key_bytes, block_bytes, ours, theirs) in cases.repeat(20) {
            let (key, plaintext) = (random.bytes(key_bytes), random.bytes(block_bytes));
            let (mut found, mut expected) = (plaintext.clone(), plaintext.clone());
            ours(&key).encrypt(&mut found);
            theirs(&key).encrypt(&mut expected);
            assert_eq!(found, expected);
            ours(&key).decrypt(&mut found);
            assert_eq!(found, plaintext);
        }
    }
}
