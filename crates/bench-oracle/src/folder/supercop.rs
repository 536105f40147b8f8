//! SUPERCOP's `checksumsmall`: a checksum of the outputs for a fixed series of inputs.
//!
//! The series, and the order in which outputs are summed, are those of its `try.c` for each
//! interface. Its repeated calls on overlapping and odd addresses add nothing to the sum, and are
//! left out.

use bench_guest::catalogue::{Interface, Lengths};
use cipher::{KeyIvInit, StreamCipher, StreamCipherCore, StreamCipherSeekCore};
use salsa20::cipher::consts::U10;
use salsa20::{Salsa20, SalsaCore};

use super::call::{Call, Caller, Function};
use super::flaw::Flaw;
use super::generator::Generator;
use super::round_trip::check_outputs;

const INPUT_KEY: &[u8; 32] = b"generate inputs for test vectors";
const LONGEST_MESSAGE: u64 = 128;
/// How many times each round damages an output further.
const DAMAGES: usize = 3;

impl<E: From<Flaw>> Caller<'_, E> {
    pub fn check_checksum(&mut self, expected: &str) -> Result<(), E> {
        let found = self.checksum()?;
        if !found.eq_ignore_ascii_case(expected) {
            let expected = expected.to_owned();
            return Err(Flaw::Checksum { name: "checksumsmall", found, expected }.into());
        }
        Ok(())
    }

    pub(super) fn checksum(&mut self) -> Result<String, E> {
        self.random = Generator::supercop();
        let (interface, lengths) = (self.folder.interface, self.folder.lengths);
        let mut trial = Trial { caller: self, lengths, inputs_drawn: 0, sum: [0; 32] };
        let (rounds, round): (_, fn(&mut _) -> _) = match interface {
            Interface::Aead => (64, Trial::aead),
            Interface::Auth | Interface::Onetimeauth => (4096, Trial::auth),
            Interface::Hash => (64, Trial::hash),
            Interface::Kem => (8, Trial::kem),
            Interface::Scalarmult => (64, Trial::scalarmult),
            Interface::Sign => (8, Trial::sign),
            Interface::Stream => (512, Trial::stream),
        };
        (0..rounds).try_for_each(|_| round(&mut trial))?;
        Ok(hex::encode(trial.sum))
    }
}

struct Trial<'a, 'c, E> {
    caller: &'a mut Caller<'c, E>,
    lengths: Lengths,
    inputs_drawn: u64,
    sum: [u8; 32],
}

impl<E: From<Flaw>> Trial<'_, '_, E> {
    fn hash(&mut self) -> Result<(), E> {
        let length = self.message_length();
        let message = self.input(length);
        let [digest] = self.caller.require(Function::Hash, &[&message])?;
        self.add(&[&digest]);
        Ok(())
    }

    fn stream(&mut self) -> Result<(), E> {
        let lengths = [self.lengths.nonce, self.lengths.key, self.message_length()];
        let [nonce, key, message] = lengths.map(|length| self.input(length));
        let call = self.caller.next(Function::Keystream, &[&message, &nonce, &key]);
        let reply = self.caller.attempt(&call)?;
        let [ciphertext] = self.caller.require(Function::Xor, &[&message, &nonce, &key])?;
        let stream: Vec<_> = message.iter().zip(&ciphertext).map(|(m, c)| m ^ c).collect();
        if !reply.is_absent() {
            reply.check_status(&call)?;
            check_outputs(&call, &reply.outputs, &[&stream])?;
        }
        self.add(&[&stream, &ciphertext]);
        Ok(())
    }

    fn aead(&mut self) -> Result<(), E> {
        let Lengths { secret_nonce, nonce, key, .. } = self.lengths;
        let lengths = [self.message_length(), self.message_length(), secret_nonce, nonce, key];
        let inputs = lengths.map(|length| self.input(length));
        let [message, data, secret_nonce, nonce, key] = inputs.each_ref().map(Vec::as_slice);
        let [sealed] =
            self.caller.require(Function::Encrypt, &[message, data, secret_nonce, nonce, key])?;
        let call = self.caller.next(Function::Decrypt, &[&sealed, data, nonce, key]);
        self.caller.expect(&call, &[message, secret_nonce])?;
        self.add(&[&sealed, message, secret_nonce]);
        self.forge(call, &[message, secret_nonce])
    }

    fn auth(&mut self) -> Result<(), E> {
        let [message, key] = [self.message_length(), self.lengths.key].map(|n| self.input(n));
        let [tag] = self.caller.require(Function::Authenticate, &[&message, &key])?;
        self.add(&[&tag]);
        let mut call = self.caller.next(Function::Verify, &[&tag, &message, &key]);
        self.caller.expect(&call, &[])?;
        for _ in 0..DAMAGES {
            let offset = self.damage(&mut call);
            if self.caller.attempt(&call)?.status == 0 && call.inputs[0] != tag {
                return Err(forgery(&call, offset).into());
            }
        }
        Ok(())
    }

    fn scalarmult(&mut self) -> Result<(), E> {
        let [ours, theirs] = [self.lengths.key; 2].map(|length| self.input(length));
        let [our_point, their_point, shared] = self.caller.agree(&ours, &theirs)?;
        self.add(&[&our_point, &their_point, &shared, &shared]);
        Ok(())
    }

    fn kem(&mut self) -> Result<(), E> {
        let used = self.caller.exchange(&[])?;
        self.add(&[&used.public_key, &used.secret_key, &used.sent, &used.received, &used.received]);
        let mut call = self.caller.next(Function::Decapsulate, &[&used.sent, &used.secret_key]);
        for _ in 0..DAMAGES {
            self.damage(&mut call);
            let reply = self.caller.attempt(&call)?;
            self.add(&[if reply.status == 0 { &reply.outputs[0] } else { &call.inputs[0] }]);
        }
        Ok(())
    }

    fn sign(&mut self) -> Result<(), E> {
        let length = self.message_length();
        let message = self.input(length);
        let used = self.caller.exchange(&message)?;
        self.add(&[&used.public_key, &used.secret_key, &used.sent, &message]);
        self.forge(self.caller.next(Function::Open, &[&used.sent, &used.public_key]), &[&message])
    }

    /// SUPERCOP lets a damaged input pass if it still gives the genuine outputs.
    fn forge(&mut self, mut call: Call, genuine: &[&[u8]]) -> Result<(), E> {
        for _ in 0..DAMAGES {
            let offset = self.damage(&mut call);
            let reply = self.caller.attempt(&call)?;
            if reply.status == 0 && reply.outputs != genuine {
                return Err(forgery(&call, offset).into());
            }
        }
        Ok(())
    }

    /// Changes one byte of the first input, and returns its offset.
    fn damage(&mut self, call: &mut Call) -> usize {
        let (change, place) = (1 + self.number() % 255, self.number());
        call.random = self.caller.random.clone();
        let offset = place.checked_rem(call.inputs[0].len() as u64).unwrap_or(0) as usize;
        if let Some(byte) = call.inputs[0].get_mut(offset) {
            *byte = byte.wrapping_add(change as u8);
        }
        offset
    }

    /// Each input is the start of a Salsa20 stream, whose nonce counts them.
    fn input(&mut self, length: u32) -> Vec<u8> {
        let mut bytes = vec![0; length as usize];
        Salsa20::new(INPUT_KEY.into(), &self.inputs_drawn.to_le_bytes().into())
            .apply_keystream(&mut bytes);
        self.inputs_drawn += 1;
        bytes
    }

    fn number(&mut self) -> u64 {
        u64::from_le_bytes(self.input(8).try_into().expect("that many were drawn"))
    }

    fn message_length(&mut self) -> u32 {
        (self.number() % (LONGEST_MESSAGE + 1)) as u32
    }

    fn add(&mut self, outputs: &[&[u8]]) {
        for output in outputs {
            let (blocks, rest) = output.as_chunks();
            blocks.iter().for_each(|block| self.absorb(block));
            let mut last = [0; 16];
            last[..rest.len()].copy_from_slice(rest);
            last[rest.len()] = 1;
            self.sum[0] ^= 1;
            self.absorb(&last);
        }
    }

    /// The Salsa20 core, with the sum as its key and the block as its nonce and counter.
    fn absorb(&mut self, block: &[u8; 16]) {
        let (halves, _) = block.as_chunks::<8>();
        let mut core = SalsaCore::<U10>::new(&self.sum.into(), &halves[0].into());
        core.set_block_pos(u64::from_le_bytes(halves[1]));
        let mut output = Default::default();
        core.write_keystream_block(&mut output);
        self.sum.copy_from_slice(&output[..32]);
    }
}

fn forgery(call: &Call, offset: usize) -> Flaw {
    Flaw::Forgery { function: call.name(), offset, length: call.inputs[0].len() }
}
