//! Follows one message through a guest, and compares all that comes out with an oracle.

use super::mismatch::{Mismatch, Part, compare, compare_from};
use crate::model::{Aead, Hasher, Inputs, Model, StreamCipher};
use crate::symmetric::in_mode;

/// An oracle, part of the way through one message.
pub struct Checker {
    state: State,
    position: u64,
}

enum State {
    Cipher(StreamCipher),
    Hash(Box<dyn Hasher>),
    Aead(Box<dyn Aead>),
}

impl Checker {
    /// `None` for an operation, which has no message.
    pub fn new(model: Model, block_bytes: u32, inputs: &Inputs) -> Option<Self> {
        let state = match model {
            Model::Stream(start) => State::Cipher(start(inputs)),
            Model::Block(start) => {
                State::Cipher(in_mode(start(inputs), block_bytes as usize, inputs))
            }
            Model::Hash(start) => State::Hash(start(inputs)),
            Model::Aead(start) => State::Aead(start(inputs)),
            Model::Operation { .. } => return None,
        };
        Some(Self { state, position: 0 })
    }

    /// Checks the next piece, using up `input`. A hash has no `output`.
    pub fn piece(&mut self, input: &mut [u8], output: &[u8]) -> Result<(), Mismatch> {
        match &mut self.state {
            State::Cipher(transform) => {
                transform(input);
                compare_from(self.position, Part::Output, output, input)?;
            }
            State::Hash(hasher) => hasher.update(input),
            State::Aead(aead) => {
                aead.transform(input);
                compare_from(self.position, Part::Output, output, input)?;
            }
        }
        self.position += input.len() as u64;
        Ok(())
    }

    /// Checks the digest or the tag.
    pub fn finish(self, result: &[u8]) -> Result<(), Mismatch> {
        match self.state {
            State::Cipher(_) => Ok(()),
            State::Hash(hasher) => compare(Part::Digest, result, &hasher.finish()),
            State::Aead(aead) => compare(Part::Tag, result, &aead.tag()),
        }
    }
}
