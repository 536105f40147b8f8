//! What `randombytes` draws from. Known answers hold only for the generator that made them.

use aes::Aes256;
use bench_guest::catalogue::Drbg;
use chacha20::ChaCha20;
use cipher::{BlockCipherEncrypt, KeyInit, KeyIvInit, StreamCipher};
use sha2::{Digest, Sha256};
use shake::{ExtendableOutput, Shake256, Shake256Reader, Update, XofReader};

/// The length of a DRBG's seed.
pub const SEED_BYTES: usize = 48;
/// What SUPERCOP's `crypto_rng_chacha20` gives for each key.
const BATCH_BYTES: usize = 736;

/// A seeded generator.
#[derive(Clone, Debug)]
pub struct Generator {
    state: State,
    /// A hash of the seed, and of the length of each request since.
    position: [u8; 32],
}

#[derive(Clone, Debug)]
enum State {
    /// SP 800-90A's CTR_DRBG with AES-256, without a derivation function.
    Nist {
        key: [u8; 32],
        counter: u128,
    },
    Hqc(Box<Shake256Reader>),
    /// Each key's ChaCha20 stream is the next key, and then a batch of output.
    Supercop {
        key: [u8; 32],
        unused: Vec<u8>,
    },
}

impl Generator {
    pub fn new(drbg: Drbg, seed: &[u8; SEED_BYTES]) -> Self {
        let state = match drbg {
            Drbg::Nist => nist_update(&Aes256::new(&[0; 32].into()), 0, seed),
            Drbg::Hqc => {
                const DOMAIN: u8 = 1;
                State::Hqc(Shake256::default().chain(seed).chain([DOMAIN]).finalize_xof().into())
            }
        };
        Self { state, position: Sha256::digest([&seed[..], &[drbg as u8]].concat()).into() }
    }

    /// For code that has no known answers to follow.
    pub fn of_seed(seed: u64) -> Self {
        let key = Sha256::digest(seed.to_be_bytes()).into();
        Self { state: State::Supercop { key, unused: Vec::new() }, position: key }
    }

    /// The one under which SUPERCOP takes its checksums.
    pub fn supercop() -> Self {
        Self { state: State::Supercop { key: [0; 32], unused: Vec::new() }, position: [0; 32] }
    }

    /// One request. NIST's generator gives other bytes for the same total in two.
    pub fn bytes(&mut self, count: usize) -> Vec<u8> {
        let request = [&self.position[..], &(count as u64).to_be_bytes()].concat();
        self.position = Sha256::digest(request).into();
        let mut bytes = vec![0; count];
        match &mut self.state {
            State::Nist { key, counter } => {
                let cipher = Aes256::new(&(*key).into());
                let counter = count_into(&cipher, *counter, &mut bytes);
                self.state = nist_update(&cipher, counter, &[0; SEED_BYTES]);
            }
            State::Hqc(reader) => reader.read(&mut bytes),
            State::Supercop { key, unused } => {
                while unused.len() < count {
                    let mut stream = [0; 32 + BATCH_BYTES];
                    ChaCha20::new(&(*key).into(), &[0; 12].into()).apply_keystream(&mut stream);
                    key.copy_from_slice(&stream[..32]);
                    unused.extend(&stream[32..]);
                }
                bytes = unused.drain(..count).collect();
            }
        }
        bytes
    }

    pub fn seed(&mut self) -> [u8; SEED_BYTES] {
        self.bytes(SEED_BYTES).try_into().expect("that many were drawn")
    }

    pub(super) fn position(&self) -> [u8; 32] {
        self.position
    }
}

/// Fills `bytes` with the encryptions of the counter's next values, and returns the last.
fn count_into(cipher: &Aes256, mut counter: u128, bytes: &mut [u8]) -> u128 {
    for piece in bytes.chunks_mut(16) {
        counter = counter.wrapping_add(1);
        let mut block = counter.to_be_bytes().into();
        cipher.encrypt_block(&mut block);
        piece.copy_from_slice(&block[..piece.len()]);
    }
    counter
}

fn nist_update(cipher: &Aes256, counter: u128, data: &[u8; SEED_BYTES]) -> State {
    let mut next = [0; SEED_BYTES];
    count_into(cipher, counter, &mut next);
    let byte = |index: usize| next[index] ^ data[index];
    let counter = u128::from_be_bytes(std::array::from_fn(|index| byte(32 + index)));
    State::Nist { key: std::array::from_fn(byte), counter }
}
