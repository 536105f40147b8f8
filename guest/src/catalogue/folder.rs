//! What a guest knows of the SUPERCOP, PQClean or NIST folder that it was built from.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::Kind;

/// The option that chooses which of a folder's functions is timed.
pub const OPERATION_OPTION: &str = "operation";

/// The interfaces of SUPERCOP that can be measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "each is named as in SUPERCOP")]
pub enum Interface {
    Aead,
    Auth,
    Hash,
    Kem,
    Onetimeauth,
    Scalarmult,
    Sign,
    Stream,
}

impl Interface {
    /// Every one.
    pub const ALL: [Self; 8] = [
        Self::Aead,
        Self::Auth,
        Self::Hash,
        Self::Kem,
        Self::Onetimeauth,
        Self::Scalarmult,
        Self::Sign,
        Self::Stream,
    ];

    /// How the driver calls it.
    pub fn kind(self) -> Kind {
        match self {
            Self::Aead => Kind::Aead,
            Self::Auth | Self::Hash | Self::Onetimeauth => Kind::Hash,
            Self::Kem | Self::Scalarmult | Self::Sign => Kind::Operation,
            Self::Stream => Kind::Stream,
        }
    }

    /// What can be timed, in the order of the functions' numbers in `adapter.c`.
    pub fn operations(self) -> &'static [&'static str] {
        match self {
            Self::Aead => &["encrypt", "decrypt"],
            Self::Auth | Self::Onetimeauth => &["auth", "verify"],
            Self::Hash => &["hash"],
            Self::Kem => &["keypair", "encaps", "decaps"],
            Self::Scalarmult => &["scalarmult", "base"],
            Self::Sign => &["keypair", "sign", "verify"],
            Self::Stream => &["encrypt"],
        }
    }
}

/// `crypto_kem`
impl fmt::Display for Interface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("crypto_{self:?}").to_lowercase())
    }
}

/// What `api.h` says, in bytes. A length that the interface does not have is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Lengths {
    /// The key, the secret key or the scalar.
    pub key: u32,
    /// The public nonce.
    pub nonce: u32,
    /// An AEAD's `nsec`.
    pub secret_nonce: u32,
    /// The digest, tag, point or shared secret, or the most that sealing or signing adds.
    pub result: u32,
    /// A KEM's or a signature scheme's.
    pub public_key: u32,
    /// A KEM's.
    pub ciphertext: u32,
}

impl Lengths {
    /// Their sum.
    pub fn total(&self) -> u64 {
        let Self { key, nonce, secret_nonce, result, public_key, ciphertext } = *self;
        [key, nonce, secret_nonce, result, public_key, ciphertext].map(u64::from).iter().sum()
    }
}

/// The generator with which a scheme's known answers were made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Drbg {
    /// NIST's AES-256 CTR_DRBG.
    #[default]
    Nist,
    /// HQC's SHAKE256.
    Hqc,
}

/// A folder's interface, and what it passed when it was built.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct FolderRecord {
    /// What it implements.
    pub interface: Interface,
    /// What its `api.h` says.
    pub lengths: Lengths,
    /// Where its `randombytes` draws from.
    pub drbg: Drbg,
    /// The folder's own answers that it gave, in words.
    pub passed: Vec<String>,
    /// For some of the calls that those answers confirm, a digest of the inputs and of the outputs.
    pub confirmed: BTreeMap<String, String>,
}

impl FolderRecord {
    /// For code that has passed nothing yet.
    pub fn new(interface: Interface, lengths: Lengths, drbg: Drbg) -> Self {
        Self { interface, lengths, drbg, passed: Vec::new(), confirmed: BTreeMap::new() }
    }
}
