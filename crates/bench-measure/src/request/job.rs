//! A benchmark with nothing left open: checked, its inputs drawn, and its code chosen.

use std::sync::Arc;

use bench_guest::catalogue::{
    Algorithm, Kind, KnownAnswer, OPERATION_OPTION, Options, Value, Variant,
};
use bench_oracle::folder::{Call, SEED_BYTES};
use bench_oracle::{Inputs, Model, Oracle, Random};

use super::benchmark::Benchmark;
use super::folder;
use super::message::Message;
use crate::device::Platform;
use crate::error::{JobError, MessageTooLong, ModeHint, RequestError, Result};
use crate::guest::{ALGORITHM_OPTION, Binding, Code, Guest, Request};

const SAMPLE_LIMIT: u32 = 10_000;
const CALL_LIMIT: u32 = 1_000_000;

/// The default limits of one library call: several times the slowest built-in guest's need.
pub(crate) const CALL_CYCLES: u64 = 1_000_000_000;
const CYCLES_A_BYTE: u64 = 1_000_000;
const OPERATION_CYCLES: u64 = 200_000_000_000;

/// One measurement, ready to run.
#[derive(Clone, Debug)]
pub struct Job {
    pub guest: Guest,
    pub variant: Variant,
    pub(crate) changed_options: Options,
    pub(crate) binding: Binding,
    /// What to check the output against.
    pub oracle: Option<&'static Oracle>,
    /// One for all samples or, for an operation, one for each.
    pub inputs: Vec<Inputs>,
    /// An operation's right result for each of `inputs`.
    pub results: Vec<Vec<u8>>,
    /// The length of the digest or tag, or of the longest result.
    pub result_bytes: u32,
    pub message: Message,
    pub samples: u32,
    pub calls: u32,
    pub seed: u64,
    /// What a scheme draws its secret from, if not from the same seed as its public operands.
    pub(crate) other_secret: Option<[u8; SEED_BYTES]>,
    /// Each sample's timed call, once the host has made a folder's operands.
    pub(crate) folder_calls: Arc<[Call]>,
    pub platform: Platform,
}

impl Job {
    /// Fails if the benchmark makes no sense. Nothing is run.
    pub fn new(benchmark: &Benchmark) -> Result<Self> {
        let Benchmark { guest, samples, calls, seed, .. } = benchmark;
        let algorithm = &*guest.algorithm;
        let refuse = |problem| RequestError::Job { guest: algorithm.name.clone(), problem };
        let message = match (algorithm.kind, &benchmark.message) {
            (Kind::Operation, _) => benchmark.operation_message(),
            (Kind::Block, usual @ Message::Usual) => {
                Message::Seeded(usual.length().next_multiple_of(algorithm.block_bytes.into()))
            }
            _ => benchmark.message.clone(),
        };
        benchmark.platform.what_if.unwrap_or_default().check().map_err(RequestError::Hardware)?;
        let variant = variant(benchmark).map_err(refuse)?;
        let options = options(benchmark).map_err(refuse)?;
        check_amounts(benchmark, &options, message.length()).map_err(refuse)?;
        let (inputs, results) = inputs(benchmark, options).map_err(refuse)?;

        let message_bytes = message.length() as u32;
        let request = Request { algorithm, variant, inputs: &inputs[0], message_bytes };
        let binding = guest.bind(&request)?;
        let mut changed_options = algorithm.changes(&inputs[0].options);
        // The name says it.
        changed_options.0.remove(ALGORITHM_OPTION);
        if benchmark.scheme().is_some() {
            let operation = Value::Word(inputs[0].options.word(OPERATION_OPTION).into());
            changed_options.0.insert(OPERATION_OPTION.into(), operation);
        }
        let longest_result = results.iter().map(|result| result.len() as u32).max();
        Ok(Self {
            guest: guest.clone(),
            variant,
            changed_options,
            oracle: guest.oracle.filter(|_| binding.defect.is_none()),
            binding,
            inputs,
            results,
            result_bytes: longest_result.unwrap_or(algorithm.result_bytes),
            message,
            samples: *samples,
            calls: *calls,
            seed: *seed,
            other_secret: benchmark.other_secret,
            folder_calls: Arc::default(),
            platform: benchmark.platform.clone(),
        })
    }

    /// One call on a test vector's input, with no oracle.
    pub(crate) fn for_vector(
        guest: &Guest,
        variant: Variant,
        vector: &KnownAnswer,
        options: Options,
        platform: Platform,
    ) -> Result<Self> {
        let message = if options.decrypt() { &vector.output } else { &vector.input };
        let inputs = Inputs::of_vector(vector, options);
        let (algorithm, message_bytes) = (&*guest.algorithm, message.len() as u32);
        let request = Request { algorithm, variant, inputs: &inputs, message_bytes };
        let mut without_host = guest.clone();
        without_host.on_host = None;
        Ok(Self {
            guest: without_host,
            variant,
            changed_options: algorithm.changes(&inputs.options),
            binding: guest.bind(&request)?,
            oracle: None,
            inputs: vec![inputs],
            results: Vec::new(),
            result_bytes: vector.result.len() as u32,
            message: Message::Bytes(message[..].into()),
            samples: 1,
            calls: 1,
            seed: 0,
            other_secret: None,
            folder_calls: Arc::default(),
            platform,
        })
    }

    /// The code that it runs.
    pub fn code(&self) -> &Code {
        &self.binding.code
    }

    pub(crate) fn options(&self) -> &Options {
        &self.inputs[0].options
    }

    pub(crate) fn mode_hint(&self) -> ModeHint {
        let mode = self.options().word("mode");
        let may_be_lacking = !self.guest.is_built_in() && !matches!(mode, "" | "ecb");
        ModeHint(may_be_lacking.then(|| mode.to_owned()))
    }

    /// The default limit of one call, which is given this much of the message.
    pub(crate) fn cycle_limit(&self, length: u32) -> u64 {
        let algorithm = &self.guest.algorithm;
        let inputs = self.folder_calls.first().into_iter().flat_map(|call| &call.inputs);
        let length = u64::from(length) + inputs.map(|input| input.len() as u64).sum::<u64>();
        match (algorithm.kind, &algorithm.folder) {
            (Kind::Operation, None) => OPERATION_CYCLES,
            (Kind::Operation, Some(record)) => {
                folder::scheme_cycles(record) + CYCLES_A_BYTE * length
            }
            (_, None) => CALL_CYCLES + CYCLES_A_BYTE * length,
            (_, Some(_)) => folder::REFERENCE_SLOWNESS * (CALL_CYCLES + CYCLES_A_BYTE * length),
        }
    }

    pub(crate) fn message_bytes(&self) -> u32 {
        self.message.length() as u32
    }
}

fn variant(benchmark: &Benchmark) -> Result<Variant, JobError> {
    let variants = benchmark.guest.variants();
    match benchmark.variant.or(variants.first().copied()).unwrap_or_default() {
        variant if variants.contains(&variant) => Ok(variant),
        wanted => Err(JobError::NoVariant { wanted, available: variants }),
    }
}

/// The defaults, then the lengths of what was given, then what was set.
fn options(benchmark: &Benchmark) -> Result<Options, JobError> {
    let algorithm = &benchmark.guest.algorithm;
    let mut options = algorithm.default_options();
    let given =
        [("key-bytes", "key", &benchmark.key), ("associated-bytes", "data", &benchmark.extra)];
    for (name, input, text) in given {
        let (Some(spec), Some(text)) = (algorithm.options.get(name), text) else { continue };
        let length = Value::Number(text.len() as u32);
        if !spec.allows(&length) {
            return Err(JobError::LengthNotOffered {
                input,
                found: text.len(),
                choices: spec.choices(),
            });
        }
        options.0.insert(name.into(), length);
    }
    let options = options.with(&benchmark.options);
    match algorithm.refusal(&options) {
        Some(refusal) => Err(JobError::RefusedOptions {
            options: refusal.when.clone(),
            reason: refusal.because.clone(),
        }),
        None => Ok(options),
    }
}

fn check_amounts(benchmark: &Benchmark, options: &Options, length: u64) -> Result<(), JobError> {
    let (block, mode) = (u64::from(benchmark.guest.algorithm.block_bytes), options.word("mode"));
    if length > Message::LIMIT {
        Err(MessageTooLong { limit: Message::LIMIT }.into())
    } else if !(1..=SAMPLE_LIMIT).contains(&benchmark.samples) {
        Err(JobError::SampleCount { most: SAMPLE_LIMIT })
    } else if !(1..=CALL_LIMIT).contains(&benchmark.calls) {
        Err(JobError::CallCount { most: CALL_LIMIT })
    } else if matches!(mode, "ecb" | "cbc") && !length.is_multiple_of(block) {
        Err(JobError::PartialBlock { mode: mode.to_owned(), block, length })
    } else {
        Ok(())
    }
}

/// The inputs and, for an operation with an oracle, the right results.
fn inputs(
    benchmark: &Benchmark,
    options: Options,
) -> Result<(Vec<Inputs>, Vec<Vec<u8>>), JobError> {
    if let Some(record) = benchmark.scheme() {
        return Ok((folder::scheme_inputs(benchmark, record, &options)?, Vec::new()));
    }
    let algorithm: &Algorithm = &benchmark.guest.algorithm;
    let [mut keys, mut ivs, mut extras] =
        ["key", "iv", "extra"].map(|purpose| Random::new(benchmark.seed, purpose));
    let mut complete = |key, extra| -> Result<Inputs, JobError> {
        Ok(Inputs {
            key: given_or("key", &benchmark.key, key)?,
            iv: given_or("IV", &benchmark.iv, ivs.bytes(algorithm.iv_bytes as usize))?,
            extra: given_or("extra input", &benchmark.extra, extra)?,
            options: options.clone(),
        })
    };
    let model = benchmark.guest.oracle.map(|oracle| oracle.model);
    let Some(Model::Operation { operands, result, .. }) = model else {
        let draws = if algorithm.kind == Kind::Operation { benchmark.samples } else { 1 };
        let inputs = (0..draws).map(|_| {
            let key = keys.bytes(algorithm.key_length(&options) as usize);
            complete(key, extras.bytes(options.number("associated-bytes") as usize))
        });
        return Ok((inputs.collect::<Result<_, _>>()?, Vec::new()));
    };
    let mut random = Random::new(benchmark.seed, "operands");
    let samples = (0..benchmark.samples).map(|_| {
        let drawn = operands(&options, &mut random)?;
        let inputs = complete(drawn.key, drawn.extra)?;
        let expected = result(&inputs)?;
        Ok((inputs, expected))
    });
    samples.collect()
}

pub(super) fn given_or(
    input: &'static str,
    given: &Option<Vec<u8>>,
    drawn: Vec<u8>,
) -> Result<Vec<u8>, JobError> {
    match given {
        None => Ok(drawn),
        Some(given) if given.len() == drawn.len() => Ok(given.clone()),
        Some(_) if drawn.is_empty() => Err(JobError::UnwantedInput { input }),
        Some(given) => {
            Err(JobError::WrongLength { input, found: given.len(), wanted: drawn.len() })
        }
    }
}
