//! One call of a folder's function.

use std::ops::Range;

use bench_guest::catalogue::{FolderRecord, Interface, Lengths};
use sha2::{Digest, Sha256};

use super::flaw::Flaw;
use super::generator::Generator;

/// `FOLDER_ABSENT` in `exchange.h`.
const ABSENT: i32 = -0x4142;

/// A function of an interface. The comments give its outputs, and then its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    /// The digest; the message.
    Hash,
    /// The ciphertext; the message, nonce and key.
    Xor,
    /// As `Xor`, but the message gives only the length.
    Keystream,
    /// The ciphertext with its tag; the message, associated data, `nsec`, nonce and key.
    Encrypt,
    /// The message and `nsec`; the ciphertext with its tag, associated data, nonce and key.
    Decrypt,
    /// The tag; the message and key.
    Authenticate,
    /// Nothing; the tag, message and key.
    Verify,
    /// The product; the scalar and point.
    Multiply,
    /// The product; the scalar.
    MultiplyBase,
    /// The public and the secret key; nothing.
    Keypair,
    /// The ciphertext and the shared secret; the public key.
    Encapsulate,
    /// The shared secret; the ciphertext and secret key.
    Decapsulate,
    /// The signed message; the message and secret key.
    Sign,
    /// The message; the signed message and public key.
    Open,
}

impl Function {
    /// The functions of an interface, by their numbers in `adapter.c`.
    pub fn all_of(interface: Interface) -> &'static [Self] {
        match interface {
            Interface::Aead => &[Self::Encrypt, Self::Decrypt],
            Interface::Auth | Interface::Onetimeauth => &[Self::Authenticate, Self::Verify],
            Interface::Hash => &[Self::Hash],
            Interface::Kem => &[Self::Keypair, Self::Encapsulate, Self::Decapsulate],
            Interface::Scalarmult => &[Self::Multiply, Self::MultiplyBase],
            Interface::Sign => &[Self::Keypair, Self::Sign, Self::Open],
            Interface::Stream => &[Self::Xor, Self::Keystream],
        }
    }

    fn suffix(self) -> &'static str {
        match self {
            Self::Hash | Self::Keystream | Self::Authenticate | Self::Multiply | Self::Sign => "",
            Self::Xor => "_xor",
            Self::Encrypt => "_encrypt",
            Self::Decrypt => "_decrypt",
            Self::Verify => "_verify",
            Self::MultiplyBase => "_base",
            Self::Keypair => "_keypair",
            Self::Encapsulate => "_enc",
            Self::Decapsulate => "_dec",
            Self::Open => "_open",
        }
    }

    /// The room for each output, if the first input has this length.
    fn rooms(self, lengths: &Lengths, first: u32) -> Vec<u32> {
        match self {
            Self::Xor | Self::Keystream | Self::Open => vec![first],
            Self::Encrypt | Self::Sign => vec![first.saturating_add(lengths.result)],
            Self::Decrypt => vec![first, lengths.secret_nonce],
            Self::Verify => vec![],
            Self::Keypair => vec![lengths.public_key, lengths.key],
            Self::Encapsulate => vec![lengths.ciphertext, lengths.result],
            _ => vec![lengths.result],
        }
    }
}

/// A function with all that decides its outputs.
#[derive(Clone, Debug)]
pub struct Call {
    pub interface: Interface,
    pub function: Function,
    /// The most bytes that each output may have.
    pub rooms: Vec<u32>,
    pub inputs: Vec<Vec<u8>>,
    /// The bytes of a secret key that are a copy of the public key.
    pub public_part: Range<usize>,
    /// What `randombytes` draws from.
    pub random: Generator,
}

/// What came of a call.
#[derive(Clone, Debug)]
pub struct Reply {
    pub status: i32,
    /// All are empty unless the status is 0.
    pub outputs: Vec<Vec<u8>>,
    /// The generator, as the call left it.
    pub random: Generator,
}

impl Call {
    /// `crypto_kem_enc`
    pub fn name(&self) -> String {
        format!("{}{}", self.interface, self.function.suffix())
    }

    /// The function's number in `adapter.c`.
    pub fn number(&self) -> u32 {
        let all = Function::all_of(self.interface).iter();
        all.take_while(|&&function| function != self.function).count() as u32
    }

    /// The same for two calls only if they must give the same outputs.
    pub fn digest(&self) -> String {
        digest(&[&[self.name().into_bytes(), self.random.position().into()], &self.inputs])
    }
}

impl Reply {
    pub fn digest(&self) -> String {
        digest(&[&[self.status.to_be_bytes().into()], &self.outputs])
    }

    /// Whether the folder does not have the function.
    pub fn is_absent(&self) -> bool {
        self.status == ABSENT
    }

    /// Fails unless `call` succeeded.
    pub fn check_status(&self, call: &Call) -> Result<(), Flaw> {
        match self.status {
            0 => Ok(()),
            ABSENT => Err(Flaw::Absent { function: call.name() }),
            status => Err(Flaw::Failed { function: call.name(), status }),
        }
    }
}

fn digest(lists: &[&[Vec<u8>]]) -> String {
    let mut hash = Sha256::new();
    for bytes in lists.iter().copied().flatten() {
        hash.update((bytes.len() as u64).to_be_bytes());
        hash.update(bytes);
    }
    hex::encode(&hash.finalize()[..16])
}

/// Code that can be called.
pub trait Implementation {
    type Error: From<Flaw>;

    fn call(&mut self, call: &Call) -> Result<Reply, Self::Error>;
}

/// Makes calls one after another, each drawing from the generator where the last left off.
pub struct Caller<'a, E> {
    code: &'a mut dyn Implementation<Error = E>,
    pub folder: &'a FolderRecord,
    pub random: Generator,
    /// The digests of each call and its reply, while somebody wants them.
    pub(super) transcript: Option<Vec<(String, String)>>,
    /// The digest of a call that has been made elsewhere, and its reply.
    assumed: Option<(String, Reply)>,
}

impl<'a, E: From<Flaw>> Caller<'a, E> {
    pub fn new(code: &'a mut dyn Implementation<Error = E>, folder: &'a FolderRecord) -> Self {
        Self { code, folder, random: Generator::supercop(), transcript: None, assumed: None }
    }

    /// From now on, takes `reply` for what `call` gives.
    pub fn assume(&mut self, call: &Call, reply: &Reply) {
        self.assumed = Some((call.digest(), reply.clone()));
    }

    /// The call that would come next.
    pub fn next(&self, function: Function, inputs: &[&[u8]]) -> Call {
        let first = inputs.first().map_or(0, |input| input.len() as u32);
        Call {
            interface: self.folder.interface,
            function,
            rooms: function.rooms(&self.folder.lengths, first),
            inputs: inputs.iter().map(|input| input.to_vec()).collect(),
            public_part: 0..0,
            random: self.random.clone(),
        }
    }

    /// Makes a call that may fail.
    pub fn attempt(&mut self, call: &Call) -> Result<Reply, E> {
        let reply = match &self.assumed {
            Some((digest, reply)) if *digest == call.digest() => reply.clone(),
            _ => self.code.call(call)?,
        };
        self.random = reply.random.clone();
        if let Some(transcript) = &mut self.transcript {
            transcript.push((call.digest(), reply.digest()));
        }
        Ok(reply)
    }

    /// Makes a call that must succeed, and returns its `N` outputs.
    pub fn require<const N: usize>(
        &mut self,
        function: Function,
        inputs: &[&[u8]],
    ) -> Result<[Vec<u8>; N], E> {
        let call = self.next(function, inputs);
        let reply = self.attempt(&call)?;
        reply.check_status(&call)?;
        Ok(reply.outputs.try_into().expect("the function has this many outputs"))
    }
}
