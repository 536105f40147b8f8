//! What a request means for a guest that was built from a folder.

use bench_guest::catalogue::{FolderRecord, Interface, Kind, OPERATION_OPTION, Options};
use bench_oracle::folder::round_trip::{FIRST_MESSAGE_BYTES, draws};
use bench_oracle::folder::{Call, SEED_BYTES};
use bench_oracle::{Inputs, Random};

use super::benchmark::Benchmark;
use super::job::{Job, given_or};
use super::message::Message;
use crate::error::{JobError, Result};
use crate::guest::exchange_calls;

/// The default limit of one call of a scheme. It grows with its keys and signatures, as the work
/// does: SPHINCS+ signs, and Classic McEliece makes keys, in up to 1e12 cycles.
const SCHEME_CYCLES: u64 = 100_000_000_000;
const CYCLES_A_KEY_BYTE: u64 = 200_000_000;
const MOST_SCHEME_CYCLES: u64 = 20_000_000_000_000;
/// How much longer than a built-in cipher or hash a folder's may take. Reference code works by bits.
pub(super) const REFERENCE_SLOWNESS: u64 = 30;

impl Benchmark {
    /// Chooses one of the names that [`Folder::operations`](crate::folder::Folder::operations) gives.
    pub fn operation(self, name: &str) -> Result<Self> {
        self.set(OPERATION_OPTION, name)
    }

    /// One benchmark for each operation of a KEM, a signature scheme or a scalar multiplication,
    /// unless one has been chosen. Any other benchmark stays as it is.
    pub fn each_operation(self) -> Result<Vec<Self>> {
        match self.scheme().filter(|_| !self.options.0.contains_key(OPERATION_OPTION)) {
            Some(folder) => {
                let names = folder.interface.operations().iter();
                names.map(|name| self.clone().operation(name)).collect()
            }
            None => Ok(vec![self]),
        }
    }

    /// Whether a length or a file can be given for the message.
    pub fn takes_message(&self) -> bool {
        self.guest.algorithm.kind != Kind::Operation
            || self.scheme().is_some_and(|folder| folder.interface == Interface::Sign)
    }

    /// Whether it verifies a signature, all of whose operands are public.
    pub fn has_no_secret(&self) -> bool {
        self.scheme().is_some() && self.options.word(OPERATION_OPTION) == "verify"
    }

    /// Whether its key is only a seed, from which a KEM or a signature scheme draws its secrets.
    pub fn has_seeded_secret(&self) -> bool {
        self.scheme().is_some_and(|folder| folder.interface != Interface::Scalarmult)
    }

    /// Has a KEM or a signature scheme draw only its secret from `seed`: the randomness for a key
    /// pair or an encapsulation, or else the secret key. Returns what it is drawn from.
    pub fn vary_secret(&mut self, seed: u64) -> Option<Vec<u8>> {
        let folder = self.scheme().filter(|_| self.has_seeded_secret())?;
        let drawn = draws(folder.drbg, seed, 0).next()?.seed;
        self.other_secret = (seed != self.seed).then_some(drawn);
        Some(self.key.clone().filter(|_| seed == self.seed).unwrap_or(drawn.into()))
    }

    /// The folder of a guest that has operands in place of a key and an IV.
    pub fn scheme(&self) -> Option<&FolderRecord> {
        self.guest.algorithm.folder.as_ref().filter(|it| it.interface.kind() == Kind::Operation)
    }

    /// An operation's message: none, unless it is to be signed.
    pub(super) fn operation_message(&self) -> Message {
        let is_signed = matches!(self.options.word(OPERATION_OPTION), "sign" | "verify");
        match &self.message {
            _ if !is_signed || !self.takes_message() => Message::Seeded(0),
            Message::Usual => Message::Seeded(FIRST_MESSAGE_BYTES.into()),
            given => given.clone(),
        }
    }
}

/// Each sample's key is a scalar, or the seed of all that a scheme draws.
pub(super) fn scheme_inputs(
    benchmark: &Benchmark,
    folder: &FolderRecord,
    options: &Options,
) -> Result<Vec<Inputs>, JobError> {
    let has_point = options.word(OPERATION_OPTION) == "scalarmult" && benchmark.extra.is_some();
    let point = vec![0; if has_point { folder.lengths.result as usize } else { 0 }];
    let mut scalars = Random::new(benchmark.seed, "key");
    let samples = draws(folder.drbg, benchmark.seed, 0).take(benchmark.samples as usize);
    let inputs = samples.map(|draw| {
        let key = match folder.interface {
            Interface::Scalarmult => scalars.bytes(folder.lengths.key as usize),
            _ => draw.seed.into(),
        };
        let name = if key.len() == SEED_BYTES { "key's seed" } else { "key" };
        Ok(Inputs {
            key: given_or(name, &benchmark.key, key)?,
            iv: given_or("IV", &benchmark.iv, Vec::new())?,
            extra: given_or("extra input", &benchmark.extra, point.clone())?,
            options: options.clone(),
        })
    });
    inputs.collect()
}

/// The cycles that one call of a scheme may take, unless `--max-cycles` is given.
pub(super) fn scheme_cycles(folder: &FolderRecord) -> u64 {
    (SCHEME_CYCLES + CYCLES_A_KEY_BYTE * folder.lengths.total()).min(MOST_SCHEME_CYCLES)
}

impl Job {
    /// The number of the folder's function that is timed.
    pub(crate) fn operation(&self) -> usize {
        let chosen = [OPERATION_OPTION, "direction"].map(|option| self.options().word(option));
        let all = self.guest.algorithm.folder.iter().flat_map(|it| it.interface.operations());
        all.into_iter().position(|name| chosen.contains(name)).unwrap_or(0)
    }

    /// Whether the timed function takes its operands from the host, and not from the driver.
    pub(crate) fn needs_exchange(&self) -> bool {
        let algorithm = &self.guest.algorithm;
        algorithm.folder.is_some() && (algorithm.kind == Kind::Operation || self.operation() > 0)
    }

    /// The job that makes these calls, one for each sample. The driver then has no message.
    pub(crate) fn through_exchange(&self, calls: Vec<Call>) -> Self {
        let mut job = Self {
            folder_calls: calls.into(),
            oracle: None,
            inputs: vec![Inputs { options: self.options().clone(), ..Inputs::default() }],
            result_bytes: 0,
            message: Message::Seeded(0),
            ..self.clone()
        };
        job.guest.on_host = None;
        job.binding.calls = exchange_calls();
        job
    }
}
