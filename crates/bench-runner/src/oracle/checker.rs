//! Follows one message through a guest, and compares all that comes out with an oracle.

use super::{Aead, Hasher, Inputs, Model, StreamCipher, modes};

/// An error describes the first difference.
pub(crate) struct Checker {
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
    pub(crate) fn new(model: Model, block_bytes: u32, inputs: &Inputs) -> Option<Self> {
        let state = match model {
            Model::Stream(start) => State::Cipher(start(inputs)),
            Model::Block(start) => {
                State::Cipher(modes::in_mode(start(inputs), block_bytes as usize, inputs))
            }
            Model::Hash(start) => State::Hash(start(inputs)),
            Model::Aead(start) => State::Aead(start(inputs)),
            Model::Operation { .. } => return None,
        };
        Some(Self { state, position: 0 })
    }

    /// Checks the next piece, using up `input`. A hash has no `output`.
    pub(crate) fn piece(&mut self, input: &mut [u8], output: &[u8]) -> Result<(), String> {
        match &mut self.state {
            State::Cipher(transform) => {
                transform(input);
                Self::compare("output", self.position, output, input)?;
            }
            State::Hash(hasher) => hasher.update(input),
            State::Aead(aead) => {
                aead.transform(input);
                Self::compare("output", self.position, output, input)?;
            }
        }
        self.position += input.len() as u64;
        Ok(())
    }

    /// Checks the digest or the tag.
    pub(crate) fn finish(self, result: &[u8]) -> Result<(), String> {
        match self.state {
            State::Cipher(_) => Ok(()),
            State::Hash(hasher) => Self::compare("digest", 0, result, &hasher.finish()),
            State::Aead(aead) => Self::compare("tag", 0, result, &aead.tag()),
        }
    }

    /// Compares two texts that start at `position` of the `what`.
    pub(crate) fn compare(
        what: &str,
        position: u64,
        found: &[u8],
        right: &[u8],
    ) -> Result<(), String> {
        if found == right {
            return Ok(());
        }
        let Some(at) = found.iter().zip(right).position(|(found, right)| found != right) else {
            return Err(format!("the {what} has {} bytes, not {}", found.len(), right.len()));
        };
        let [found, right] = [found, right].map(|all| hex::encode(&all[at..all.len().min(at + 8)]));
        Err(format!("from byte {}, the {what} is {found}, not {right}", position + at as u64))
    }
}
