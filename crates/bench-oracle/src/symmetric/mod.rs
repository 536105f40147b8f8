//! Ciphers, hashes and MACs: one file for each family, with its table of oracles.

pub(crate) mod aead;
pub(crate) mod block;
pub(crate) mod classic_block;
pub(crate) mod hash;
mod modes;
pub(crate) mod stream;

pub(crate) use modes::in_mode;
