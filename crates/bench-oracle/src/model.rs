//! The shape of a host implementation, for each kind of algorithm.

use std::ops::Range;

use bench_guest::catalogue::{KnownAnswer, Options, Value};

use crate::error::OperandError;
use crate::random::Random;

/// A host implementation of a catalogue entry.
#[derive(Debug)]
pub struct Oracle {
    pub name: &'static str,
    /// Whose code it is, for `verified_by`.
    pub by: &'static str,
    pub model: Model,
}

/// What a guest is given, apart from the message. The lengths are those that the catalogue allows.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    pub key: Vec<u8>,
    pub iv: Vec<u8>,
    pub extra: Vec<u8>,
    pub options: Options,
}

impl Inputs {
    /// The inputs of a test vector. Their lengths replace those in `options`.
    pub fn of_vector(vector: &KnownAnswer, mut options: Options) -> Self {
        for (name, text) in [("key-bytes", &vector.key), ("associated-bytes", &vector.extra)] {
            if let Some(length) = options.0.get_mut(name) {
                *length = Value::Number(text.len() as u32);
            }
        }
        Self {
            key: vector.key.clone(),
            iv: vector.iv.clone(),
            extra: vector.extra.clone(),
            options,
        }
    }
}

impl Oracle {
    /// The bytes of the key in `inputs` that are secret.
    pub fn secret_part(&self, inputs: &Inputs) -> Range<usize> {
        match self.model {
            Model::Operation { secret, .. } => secret(inputs),
            _ => 0..inputs.key.len(),
        }
    }
}

/// An operation's secret and public operands.
#[derive(Clone, Debug, Default)]
pub struct Operands {
    pub key: Vec<u8>,
    pub extra: Vec<u8>,
}

/// Transforms the next piece of a message. Every piece but the last is a multiple of `block_bytes`.
pub(crate) type StreamCipher = Box<dyn FnMut(&mut [u8]) + Send>;

/// A keyed block cipher, without any mode.
pub trait BlockCipher: Send {
    fn encrypt(&self, block: &mut [u8]);
    fn decrypt(&self, block: &mut [u8]);
}

/// An authenticated encryption or decryption in progress.
pub trait Aead: Send {
    fn transform(&mut self, piece: &mut [u8]);
    fn tag(self: Box<Self>) -> Vec<u8>;
}

/// A hash or a MAC in progress.
pub trait Hasher: Send {
    fn update(&mut self, piece: &[u8]);
    fn finish(self: Box<Self>) -> Vec<u8>;
}

/// How to compute the right output, by kind.
#[derive(Clone, Copy, Debug)]
pub enum Model {
    Stream(fn(&Inputs) -> StreamCipher),
    Block(fn(&Inputs) -> Box<dyn BlockCipher>),
    Hash(fn(&Inputs) -> Box<dyn Hasher>),
    Aead(fn(&Inputs) -> Box<dyn Aead>),
    /// An error is a reason to refuse the options or the operands.
    Operation {
        operands: fn(&Options, &mut Random) -> Result<Operands, OperandError>,
        result: fn(&Inputs) -> Result<Vec<u8>, OperandError>,
        /// The bytes of the key that must not leak. Public numbers may lie beside them.
        secret: fn(&Inputs) -> Range<usize>,
    },
}
