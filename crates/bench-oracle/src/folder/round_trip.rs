//! Checks that need no known answer: one function undoes another, and refuses what was damaged.

use std::ops::Range;

use bench_guest::catalogue::{Drbg, Interface};

use super::call::{Call, Caller, Function};
use super::flaw::Flaw;
use super::generator::{Generator, SEED_BYTES};
use crate::check::{Part, compare};
use crate::model::Inputs;

/// The length of the message in NIST's first known answer for a signature scheme.
pub const FIRST_MESSAGE_BYTES: u32 = 33;
/// A shorter tag may fit another ciphertext by chance.
const SAFE_TAG_BYTES: usize = 4;

/// All that one use of a KEM or a signature scheme is drawn from.
#[derive(Clone, Debug)]
pub struct Draw {
    pub seed: [u8; SEED_BYTES],
    pub message: Vec<u8>,
}

/// Draws one after another. Seed 1 gives the seeds of NIST's known answers for a KEM, and the seed
/// and the message of its first for a signature scheme.
pub fn draws(drbg: Drbg, seed: u64, message_bytes: u32) -> impl Iterator<Item = Draw> {
    let mut entropy: [u8; SEED_BYTES] = std::array::from_fn(|index| index as u8);
    entropy.iter_mut().zip((seed ^ 1).to_le_bytes()).for_each(|(byte, change)| *byte ^= change);
    let mut master = Generator::new(drbg, &entropy);
    std::iter::repeat_with(move || Draw {
        seed: master.seed(),
        message: master.clone().bytes(message_bytes as usize),
    })
}

/// What one use of a KEM or a signature scheme gave.
#[derive(Debug)]
pub struct Exchange {
    pub public_key: Vec<u8>,
    pub secret_key: Vec<u8>,
    /// The ciphertext, or the signed message.
    pub sent: Vec<u8>,
    /// The shared secret, or the message.
    pub received: Vec<u8>,
}

impl<E: From<Flaw>> Caller<'_, E> {
    /// Starts the generator afresh.
    pub fn reseed(&mut self, seed: &[u8; SEED_BYTES]) {
        self.random = Generator::new(self.folder.drbg, seed);
    }

    /// Makes keys, and then sends and receives one secret or message.
    pub fn exchange(&mut self, message: &[u8]) -> Result<Exchange, E> {
        let [public_key, secret_key] = self.require(Function::Keypair, &[])?;
        let (sent, received, undo) = if self.folder.interface == Interface::Kem {
            let [sent, shared] = self.require(Function::Encapsulate, &[&public_key])?;
            let undo = self.next(Function::Decapsulate, &[&sent, &secret_key]);
            (sent, shared, undo)
        } else {
            let [sent] = self.require(Function::Sign, &[message, &secret_key])?;
            let undo = self.next(Function::Open, &[&sent, &public_key]);
            (sent, message.to_vec(), undo)
        };
        self.expect(&undo, &[&received])?;
        Ok(Exchange { public_key, secret_key, sent, received })
    }

    /// The call of `function` in an [`exchange`](Self::exchange), after making those before it.
    ///
    /// With `other`, the call's secret is drawn from that seed, and its public operands stay.
    pub fn lead_up(
        &mut self,
        function: Function,
        draw: &Draw,
        other: Option<&[u8; SEED_BYTES]>,
    ) -> Result<Call, E> {
        self.reseed(&draw.seed);
        let (mut call, public_key, secret_key) = if function == Function::Keypair {
            (self.next(function, &[]), Vec::new(), Vec::new())
        } else {
            let [public_key, secret_key] = self.require(Function::Keypair, &[])?;
            let call = match function {
                Function::Encapsulate => self.next(function, &[&public_key]),
                Function::Sign => self.next(function, &[&draw.message, &secret_key]),
                Function::Decapsulate => {
                    let [sent, _] = self.require(Function::Encapsulate, &[&public_key])?;
                    self.next(function, &[&sent, &secret_key])
                }
                _ => {
                    let [sent] = self.require(Function::Sign, &[&draw.message, &secret_key])?;
                    self.next(function, &[&sent, &public_key])
                }
            };
            (call, public_key, secret_key)
        };
        let takes_secret_key = matches!(function, Function::Decapsulate | Function::Sign);
        if takes_secret_key {
            call.public_part = copy_in(&secret_key, &public_key).unwrap_or_default();
        }
        let Some(other) = other else { return Ok(call) };
        self.reseed(other);
        if takes_secret_key {
            let [other_public, mut other_secret] = self.require(Function::Keypair, &[])?;
            let copy = &mut other_secret[call.public_part.clone()];
            if *copy == other_public {
                copy.copy_from_slice(&public_key);
            }
            call.inputs[1] = other_secret;
        } else {
            call.random = self.random.clone();
        }
        Ok(call)
    }

    /// Both sides of a key agreement. Returns their public values, and the shared one.
    pub fn agree(&mut self, ours: &[u8], theirs: &[u8]) -> Result<[Vec<u8>; 3], E> {
        let [our_point] = self.require(Function::MultiplyBase, &[ours])?;
        let [their_point] = self.require(Function::MultiplyBase, &[theirs])?;
        let [shared] = self.require(Function::Multiply, &[ours, &their_point])?;
        self.expect(&self.next(Function::Multiply, &[theirs, &our_point]), &[&shared])?;
        Ok([our_point, their_point, shared])
    }

    /// What a stream cipher, a hash, an authenticator or an AEAD makes of a message.
    pub fn process(&mut self, message: &[u8], inputs: &Inputs) -> Result<Vec<u8>, E> {
        let Inputs { key, iv, extra, .. } = inputs;
        let secret_nonce = self.blank_secret_nonce();
        let [output] = match self.folder.interface {
            Interface::Aead => {
                self.require(Function::Encrypt, &[message, extra, &secret_nonce, iv, key])
            }
            Interface::Hash => self.require(Function::Hash, &[message]),
            Interface::Stream => self.require(Function::Xor, &[message, iv, key]),
            _ => self.require(Function::Authenticate, &[message, key]),
        }?;
        Ok(output)
    }

    /// The call that decrypts or verifies what [`process`](Self::process) gave, if there is one.
    pub fn inverse(&self, output: &[u8], message: &[u8], inputs: &Inputs) -> Option<Call> {
        let Inputs { key, iv, extra, .. } = inputs;
        match self.folder.interface {
            Interface::Aead => Some(self.next(Function::Decrypt, &[output, extra, iv, key])),
            Interface::Hash | Interface::Stream => None,
            _ => Some(self.next(Function::Verify, &[output, message, key])),
        }
    }

    /// Decrypts or verifies an output. Returns the call, if the folder has that function.
    pub fn undo(
        &mut self,
        output: &[u8],
        message: &[u8],
        inputs: &Inputs,
    ) -> Result<Option<Call>, E> {
        let Some(call) = self.inverse(output, message, inputs) else { return Ok(None) };
        let reply = self.attempt(&call)?;
        if reply.is_absent() {
            return Ok(None);
        }
        reply.check_status(&call)?;
        check_outputs(&call, &reply.outputs, &[message, &self.blank_secret_nonce()])?;
        Ok(Some(call))
    }

    /// Changes the first input of a call that has succeeded, at a few places. It must then fail.
    pub fn forge(&mut self, genuine: &Call, message_bytes: usize) -> Result<(), E> {
        let length = genuine.inputs[0].len();
        let is_weak =
            genuine.function == Function::Decrypt && length < message_bytes + SAFE_TAG_BYTES;
        let first = if is_weak { message_bytes } else { 0 };
        let mut offsets = vec![first, first.midpoint(length), length.saturating_sub(1)];
        offsets.dedup();
        for offset in offsets.into_iter().filter(|offset| (first..length).contains(offset)) {
            let mut call = genuine.clone();
            call.inputs[0][offset] ^= 1;
            if self.attempt(&call)?.status == 0 {
                return Err(Flaw::Forgery { function: call.name(), offset, length }.into());
            }
        }
        Ok(())
    }

    /// Makes a call that must succeed, and give these outputs.
    pub(super) fn expect(&mut self, call: &Call, expected: &[&[u8]]) -> Result<(), E> {
        let reply = self.attempt(call)?;
        reply.check_status(call)?;
        Ok(check_outputs(call, &reply.outputs, expected)?)
    }

    /// Test vectors have no `nsec`, and the adapter gives zeros.
    fn blank_secret_nonce(&self) -> Vec<u8> {
        vec![0; self.folder.lengths.secret_nonce as usize]
    }
}

/// Where `part` lies in `whole`, if it is not all of it.
fn copy_in(whole: &[u8], part: &[u8]) -> Option<Range<usize>> {
    let fits = (1..whole.len()).contains(&part.len());
    let start = fits.then(|| whole.windows(part.len()).position(|found| found == part))??;
    Some(start..start + part.len())
}

/// Compares as many outputs as both lists have.
pub fn check_outputs(call: &Call, found: &[Vec<u8>], expected: &[&[u8]]) -> Result<(), Flaw> {
    let mut pairs = found.iter().zip(expected);
    let compared = pairs.try_for_each(|(found, expected)| compare(Part::Output, found, expected));
    compared.map_err(|mismatch| Flaw::RoundTrip { function: call.name(), mismatch })
}
