//! Host implementations that a guest's output is checked against: one file a family.

mod aead;
mod background;
mod block;
mod checker;
mod classic_block;
mod hash;
mod modes;
mod pubkey;
mod stream;

use bench_guest::catalogue::Options;

use crate::random::Random;

pub(crate) use background::Follower;
pub(crate) use checker::Checker;

const FAMILIES: &[&[Oracle]] = &[
    // One line a family.
    pubkey::ORACLES,
    stream::ORACLES,
    block::ORACLES,
    aead::ORACLES,
    classic_block::ORACLES,
    hash::ORACLES,
];

/// A host implementation of a catalogue entry.
#[derive(Debug)]
pub(crate) struct Oracle {
    name: &'static str,
    /// Whose code it is, for `verified_by`.
    pub(crate) by: &'static str,
    pub(crate) model: Model,
}

impl Oracle {
    pub(crate) fn find(name: &str) -> Option<&'static Self> {
        FAMILIES.iter().copied().flatten().find(|oracle| oracle.name == name)
    }
}

/// What a guest is given, apart from the message. The lengths are those that the catalogue allows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inputs {
    pub(crate) key: Vec<u8>,
    pub(crate) iv: Vec<u8>,
    pub(crate) extra: Vec<u8>,
    pub(crate) options: Options,
}

/// An operation's secret and public operands.
#[derive(Clone, Debug, Default)]
pub(crate) struct Operands {
    pub(crate) key: Vec<u8>,
    pub(crate) extra: Vec<u8>,
}

/// Transforms the next piece of a message. Every piece but the last is a multiple of `block_bytes`.
pub(crate) type StreamCipher = Box<dyn FnMut(&mut [u8]) + Send>;

/// A keyed block cipher, without any mode.
pub(crate) trait BlockCipher: Send {
    fn encrypt(&self, block: &mut [u8]);
    fn decrypt(&self, block: &mut [u8]);
}

/// An authenticated encryption or decryption in progress.
pub(crate) trait Aead: Send {
    fn transform(&mut self, piece: &mut [u8]);
    fn tag(self: Box<Self>) -> Vec<u8>;
}

/// A hash or a MAC in progress.
pub(crate) trait Hasher: Send {
    fn update(&mut self, piece: &[u8]);
    fn finish(self: Box<Self>) -> Vec<u8>;
}

/// How to compute the right output, by kind.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Model {
    Stream(fn(&Inputs) -> StreamCipher),
    Block(fn(&Inputs) -> Box<dyn BlockCipher>),
    Hash(fn(&Inputs) -> Box<dyn Hasher>),
    Aead(fn(&Inputs) -> Box<dyn Aead>),
    /// An error is a reason to refuse the options or the operands.
    Operation {
        operands: fn(&Options, &mut Random) -> Result<Operands, String>,
        result: fn(&Inputs) -> Result<Vec<u8>, String>,
    },
}
