//! A benchmark with nothing left open: checked, its inputs drawn, and its code chosen.

use bench_guest::catalogue::{Algorithm, Kind, KnownAnswer, Options, Value, Variant};

use crate::guest::{ALGORITHM_OPTION, Binding, Request, Slot};
use crate::message::Message;
use crate::oracle::{Inputs, Model, Oracle};
use crate::platform::Platform;
use crate::random::Random;
use crate::{Benchmark, Error, Guest, Result};

const SAMPLE_LIMIT: u32 = 10_000;
const CALL_LIMIT: u32 = 1_000_000;

#[derive(Clone, Debug)]
pub(crate) struct Job {
    pub(crate) guest: Guest,
    pub(crate) variant: Variant,
    pub(crate) changed_options: Options,
    pub(crate) binding: Binding,
    /// What to check the output against.
    pub(crate) oracle: Option<&'static Oracle>,
    /// One for all samples or, where operands are drawn, one for each.
    pub(crate) inputs: Vec<Inputs>,
    /// An operation's right result for each of `inputs`.
    pub(crate) results: Vec<Vec<u8>>,
    /// The length of the digest or tag, or of the longest result.
    pub(crate) result_bytes: u32,
    pub(crate) message: Message,
    pub(crate) samples: u32,
    pub(crate) calls: u32,
    pub(crate) seed: u64,
    pub(crate) platform: Platform,
}

impl Job {
    pub(crate) fn new(benchmark: &Benchmark) -> Result<Self> {
        let Benchmark { guest, samples, calls, seed, .. } = benchmark;
        let algorithm = &*guest.algorithm;
        let refuse = |problem| Error::Usage(format!("{}: {problem}", algorithm.name));
        let message = match (algorithm.kind, &benchmark.message) {
            (Kind::Operation, _) => Message::Seeded(0),
            (Kind::Block, usual @ Message::Usual) => {
                Message::Seeded(usual.len().next_multiple_of(algorithm.block_bytes.into()))
            }
            _ => benchmark.message.clone(),
        };
        benchmark.platform.what_if.unwrap_or_default().check().map_err(Error::Usage)?;
        let variant = variant(benchmark).map_err(refuse)?;
        let options = options(benchmark).map_err(refuse)?;
        check_amounts(benchmark, &options, message.len()).map_err(refuse)?;
        let (inputs, results) = inputs(benchmark, options).map_err(refuse)?;

        let message_bytes = message.len() as u32;
        let request = Request { algorithm, variant, inputs: &inputs[0], message_bytes };
        let binding = guest.library.bind(&request)?;
        let mut changed_options = algorithm.changes(&inputs[0].options);
        // The name says it.
        changed_options.0.remove(ALGORITHM_OPTION);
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
            platform: benchmark.platform.clone(),
        })
    }

    /// One call on a known answer's input, with no oracle.
    pub(crate) fn for_answer(
        guest: &Guest,
        variant: Variant,
        answer: &KnownAnswer,
        options: Options,
        platform: Platform,
    ) -> Result<Self> {
        let message = if options.decrypt() { &answer.output } else { &answer.input };
        let inputs = Inputs::of_answer(answer, options);
        let (algorithm, message_bytes) = (&*guest.algorithm, message.len() as u32);
        let request = Request { algorithm, variant, inputs: &inputs, message_bytes };
        Ok(Self {
            guest: guest.clone(),
            variant,
            changed_options: algorithm.changes(&inputs.options),
            binding: guest.library.bind(&request)?,
            oracle: None,
            inputs: vec![inputs],
            results: Vec::new(),
            result_bytes: answer.result.len() as u32,
            message: Message::Bytes(message[..].into()),
            samples: 1,
            calls: 1,
            seed: 0,
            platform,
        })
    }

    pub(crate) fn options(&self) -> &Options {
        &self.inputs[0].options
    }

    pub(crate) fn message_bytes(&self) -> u32 {
        self.message.len() as u32
    }
}

impl Inputs {
    pub(crate) fn of_answer(answer: &KnownAnswer, mut options: Options) -> Self {
        for (name, text) in [("key-bytes", &answer.key), ("associated-bytes", &answer.extra)] {
            if let Some(length) = options.0.get_mut(name) {
                *length = Value::Number(text.len() as u32);
            }
        }
        Self {
            key: answer.key.clone(),
            iv: answer.iv.clone(),
            extra: answer.extra.clone(),
            options,
        }
    }

    /// What goes into a buffer of the script; nothing, for those that hold no input.
    pub(crate) fn text(&self, slot: Slot) -> &[u8] {
        match slot {
            Slot::Key => &self.key,
            Slot::Iv => &self.iv,
            Slot::Extra => &self.extra,
            _ => &[],
        }
    }
}

fn variant(benchmark: &Benchmark) -> Result<Variant, String> {
    let variants = benchmark.guest.variants();
    match benchmark.variant.or(variants.first().copied()).unwrap_or_default() {
        variant if variants.contains(&variant) => Ok(variant),
        variant => {
            let names: Vec<_> = variants.iter().map(Variant::to_string).collect();
            Err(format!("there is no {variant} variant, only {}", names.join(" and ")))
        }
    }
}

/// The defaults, then the lengths of what was given, then what was set.
fn options(benchmark: &Benchmark) -> Result<Options, String> {
    let algorithm = &benchmark.guest.algorithm;
    let mut options = algorithm.default_options();
    let given =
        [("key-bytes", "key", &benchmark.key), ("associated-bytes", "data", &benchmark.extra)];
    for (name, what, text) in given {
        let (Some(spec), Some(text)) = (algorithm.options.get(name), text) else { continue };
        let length = Value::Number(text.len() as u32);
        if !spec.allows(&length) {
            return Err(format!("the {what} has {length} bytes, but must have {}", spec.choices()));
        }
        options.0.insert(name.into(), length);
    }
    let options = options.with(&benchmark.options);
    match algorithm.refusal(&options) {
        Some(refusal) => Err(format!("{} is refused: {}", refusal.when, refusal.because)),
        None => Ok(options),
    }
}

fn check_amounts(benchmark: &Benchmark, options: &Options, length: u64) -> Result<(), String> {
    let (block, mode) = (u64::from(benchmark.guest.algorithm.block_bytes), options.word("mode"));
    if length > Message::LIMIT {
        Err(format!("a message has at most {} GB", Message::LIMIT >> 30))
    } else if !(1..=SAMPLE_LIMIT).contains(&benchmark.samples) {
        Err(format!("take 1 to {SAMPLE_LIMIT} samples"))
    } else if !(1..=CALL_LIMIT).contains(&benchmark.calls) {
        Err(format!("make 1 to {CALL_LIMIT} calls a sample"))
    } else if matches!(mode, "ecb" | "cbc") && !length.is_multiple_of(block) {
        Err(format!(
            "{mode} takes whole blocks of {block} bytes, and {length} bytes end in a partial \
             block; pad the message to {}, or use --mode cfb",
            length.next_multiple_of(block)
        ))
    } else {
        Ok(())
    }
}

/// The inputs and, for an operation with an oracle, the right results.
fn inputs(benchmark: &Benchmark, options: Options) -> Result<(Vec<Inputs>, Vec<Vec<u8>>), String> {
    let algorithm: &Algorithm = &benchmark.guest.algorithm;
    let draw = |purpose, length: u32| Random::new(benchmark.seed, purpose).bytes(length as usize);
    let complete = |key, extra| -> Result<Inputs, String> {
        Ok(Inputs {
            key: given_or("key", &benchmark.key, key)?,
            iv: given_or("IV", &benchmark.iv, draw("iv", algorithm.iv_bytes))?,
            extra: given_or("extra input", &benchmark.extra, extra)?,
            options: options.clone(),
        })
    };
    let model = benchmark.guest.oracle.map(|oracle| oracle.model);
    let Some(Model::Operation { operands, result }) = model else {
        let key = draw("key", algorithm.key_length(&options));
        let extra = draw("extra", options.number("associated-bytes"));
        return Ok((vec![complete(key, extra)?], Vec::new()));
    };
    let mut random = Random::new(benchmark.seed, "operands");
    let samples = (0..benchmark.samples).map(|_| {
        let drawn = operands(&options, &mut random)?;
        let inputs = complete(drawn.key, drawn.extra)?;
        result(&inputs).map(|result| (inputs, result))
    });
    samples.collect()
}

fn given_or(what: &str, given: &Option<Vec<u8>>, drawn: Vec<u8>) -> Result<Vec<u8>, String> {
    match given {
        None => Ok(drawn),
        Some(given) if given.len() == drawn.len() => Ok(given.clone()),
        Some(_) if drawn.is_empty() => Err(format!("it takes no {what}")),
        Some(given) => Err(format!(
            "the {what} has {} bytes, but must have {} ({} hexadecimal digits)",
            given.len(),
            drawn.len(),
            2 * drawn.len()
        )),
    }
}
