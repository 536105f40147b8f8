//! What is secret, and the run for each value of it.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use bench_guest::catalogue::Kind;
use bench_guest::image::Variable;
use bench_io::text::suggestion;
use bench_measure::error::Error as MeasureError;
use bench_measure::request::{Benchmark, Job, Message, PalmText, Step};
use bench_measure::run::{Invocation, Program, Workload};
use bench_oracle::{Inputs, Random};
use bench_taint::CLASSIFY_MARKER;
use emu_core::Address;

use super::model::{Method, Secret};
use crate::error::{Error, Result, SecretError, SelectionError};

/// Secrets are held in memory, and reported in full.
const MOST_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Varied {
    /// These bytes of it. An operation may have public numbers beside them.
    Key(Range<usize>),
    Message,
    /// All that is drawn from the seed.
    Inputs,
    /// A program's variable.
    Symbol {
        name: String,
        address: Address,
        size: u32,
    },
    /// What a program itself declares secret.
    Marked,
    /// An operation whose operands are all public.
    Nothing,
    /// The letters and digits of an application's `type` steps.
    Typed,
}

/// Secret `n` is what `--seed` plus `n` draws. Where one was given, that is secret 0.
#[derive(Debug)]
pub struct Secrets {
    workload: Workload,
    seed: u64,
    pub(super) varied: Varied,
    pub(super) count: u32,
    /// The one that was asked for, if this secret allows it.
    pub(super) method: Method,
    /// What a program declared secret in its first run.
    pub(super) marked: OnceLock<Vec<u8>>,
}

impl Secrets {
    /// `vary` is `key`, `message` or `inputs`, or a program's symbol.
    pub fn new(
        workload: Workload,
        vary: Option<&str>,
        method: Method,
        seed: u64,
        count: u32,
    ) -> Result<Self> {
        let varied = match &workload {
            Workload::Benchmark(benchmark) => {
                of_benchmark(benchmark, &Job::new(benchmark)?, vary, method).map_err(|problem| {
                    SelectionError::Secret { guest: benchmark.guest.name().to_owned(), problem }
                })
            }
            Workload::Program(invocation) if invocation.program.is_application() => {
                of_application(invocation, vary, method)
            }
            Workload::Program(invocation) => of_program(&invocation.program, vary, method),
        }?;
        let method = match (&varied, method) {
            (Varied::Marked | Varied::Nothing, _) => Method::Flow,
            (Varied::Typed, Method::Flow) => return Err(SelectionError::FlowOfTypedText.into()),
            (Varied::Typed, _) => Method::Compare,
            _ => method,
        };
        Ok(Self { workload, seed, varied, count, method, marked: OnceLock::new() })
    }

    /// The runs that are made whatever is found.
    pub(super) fn planned_runs(&self) -> usize {
        match self.method {
            Method::Both => self.count as usize + 1,
            Method::Flow => 1,
            Method::Compare => self.count as usize,
        }
    }

    /// The run of a secret that is drawn from the seed.
    pub(super) fn trial(&self, number: u32) -> Result<Trial> {
        let seed = self.seed.wrapping_add(number.into());
        let (mut workload, mut is_fair) = (self.workload.clone(), true);
        let bytes = match (&mut workload, &self.varied) {
            (_, Varied::Symbol { size, .. }) => Random::new(seed, "key").bytes(*size as usize),
            (_, Varied::Marked) => match self.marked.get() {
                Some(own) if number > 0 => Random::new(seed, "key").bytes(own.len()),
                own => own.cloned().unwrap_or_default(),
            },
            (_, Varied::Nothing) => Vec::new(),
            (Workload::Benchmark(benchmark), Varied::Key(part)) => {
                let key;
                (key, is_fair) = vary_key(benchmark, part, number, seed)?;
                key
            }
            (Workload::Benchmark(benchmark), Varied::Message) => {
                vary_message(benchmark, number, seed)?
            }
            (Workload::Benchmark(benchmark), Varied::Inputs) => {
                benchmark.seed = seed;
                Job::new(benchmark)?.inputs.swap_remove(0).key
            }
            (Workload::Program(invocation), Varied::Typed) => vary_typed(invocation, number, seed),
            _ => unreachable!("the secret was chosen for the workload"),
        };
        Ok(self.with(workload, Secret { number, seed, construction: None, bytes }, is_fair))
    }

    /// Whether the code gets the secret's own bytes. A scheme's are only a seed, and one seed is as
    /// good as another.
    pub(super) fn can_be_made_up(&self) -> bool {
        let is_seeded = matches!(&self.workload, Workload::Benchmark(it) if it.has_seeded_secret());
        !is_seeded || self.varied == Varied::Message
    }

    /// The run of a secret that was made up. It fails if that is no valid operand.
    pub(super) fn trial_of(&self, secret: Secret) -> Result<Trial> {
        let mut workload = self.workload.clone();
        if let Workload::Benchmark(benchmark) = &mut workload {
            match self.varied {
                Varied::Message => benchmark.message = Message::Bytes(secret.bytes[..].into()),
                _ => benchmark.key = Some(secret.bytes.clone()),
            }
            if self.varied == Varied::Inputs {
                benchmark.seed = secret.seed;
            }
            Job::new(benchmark)?;
        }
        Ok(self.with(workload, secret, true))
    }

    fn with(&self, mut workload: Workload, secret: Secret, is_fair: bool) -> Trial {
        if let (Workload::Program(invocation), 1..) = (&mut workload, secret.number) {
            **invocation = invocation.without_screenshots();
        }
        let address = match self.varied {
            Varied::Symbol { address, .. } => Some(address),
            _ => None,
        };
        Trial { workload, secret, address, is_fair }
    }

    /// Which of a secret's bytes are secret.
    pub(super) fn part_of(&self, secret: &Secret) -> Range<usize> {
        match &self.varied {
            Varied::Key(part) => part.clone(),
            _ => 0..secret.bytes.len(),
        }
    }

    /// The names and the first `length` bytes of what the secret may be compared with, the likeliest first.
    pub(super) fn public_inputs(&self, length: usize) -> Result<Vec<(String, Vec<u8>)>> {
        let mut inputs = match &self.workload {
            Workload::Benchmark(benchmark) => {
                let mut job = Job::new(benchmark)?;
                let mut message = vec![0; job.message.length().min(length as u64) as usize];
                job.message.open(job.seed)?.read_exact(&mut message).map_err(Error::Message)?;
                let Inputs { key, iv, extra, .. } = job.inputs.swap_remove(0);
                let other = match self.varied {
                    Varied::Message => ("the key", key),
                    _ => ("the message", message),
                };
                let inputs = [other, ("the IV", iv), ("the extra input", extra)];
                inputs.map(|(name, bytes)| (name.to_owned(), bytes)).into()
            }
            Workload::Program(invocation) => {
                let others = invocation.program.variables().into_iter();
                let others = others.filter(|other| other.name != self.varied.to_string());
                Vec::from_iter(others.map(|other| (other.name.to_owned(), other.contents.to_vec())))
            }
        };
        inputs.retain(|(_, bytes)| bytes.iter().any(|&byte| byte != 0));
        // The linker's labels, which start with an underscore, may share a variable's address.
        inputs.sort_by_key(|(name, bytes)| (name.starts_with('_'), bytes.len().abs_diff(length)));
        inputs.iter_mut().for_each(|(_, bytes)| bytes.truncate(length));
        Ok(inputs)
    }
}

/// Replaces each scheme whose operation has not been chosen by those of them that have a secret.
pub fn each_with_a_secret(workloads: Vec<Workload>) -> Result<Vec<Workload>> {
    let mut all = Vec::new();
    for workload in workloads {
        match workload {
            Workload::Benchmark(benchmark) if !benchmark.has_no_secret() => {
                let each = benchmark.each_operation()?.into_iter();
                all.extend(each.filter(|it| !it.has_no_secret()).map(Workload::from));
            }
            other => all.push(other),
        }
    }
    Ok(all)
}

/// Returns the key, and whether its public part is that of secret 0. A private key fits no
/// modulus but its own.
fn vary_key(
    benchmark: &mut Benchmark,
    part: &Range<usize>,
    number: u32,
    seed: u64,
) -> Result<(Vec<u8>, bool)> {
    if let Some(drawn) = benchmark.vary_secret(seed) {
        return Ok((drawn, true));
    }
    let first = Job::new(benchmark)?.inputs.swap_remove(0);
    let drawn = Benchmark { key: None, seed, options: first.options, ..benchmark.clone() };
    let mut key = first.key;
    let drawn = if number == 0 { key.clone() } else { Job::new(&drawn)?.inputs.swap_remove(0).key };
    key[part.clone()].copy_from_slice(&drawn[part.clone()]);
    benchmark.key = Some(key.clone());
    if key == drawn || Job::new(benchmark).is_ok() {
        return Ok((key, true));
    }
    benchmark.key = Some(drawn.clone());
    Ok((drawn, false))
}

fn vary_message(benchmark: &mut Benchmark, number: u32, seed: u64) -> Result<Vec<u8>> {
    let first = Job::new(benchmark)?.message;
    let mut bytes = vec![0; first.length() as usize];
    let source = if number == 0 { first } else { Message::Seeded(first.length()) };
    source.open(seed)?.read_exact(&mut bytes).map_err(Error::Message)?;
    benchmark.message = Message::Bytes(bytes[..].into());
    Ok(bytes)
}

/// Digits stay digits, and letters keep their case.
fn vary_typed(invocation: &mut Invocation, number: u32, seed: u64) -> Vec<u8> {
    let (mut random, mut secret) = (Random::new(seed, "key"), Vec::new());
    let mut another = |typed: char| {
        let (first, count) = match typed {
            '0'..='9' if number > 0 => (b'0', 10),
            'a'..='z' if number > 0 => (b'a', 26),
            'A'..='Z' if number > 0 => (b'A', 26),
            _ => return typed,
        };
        char::from(first + random.bytes(1)[0] % count)
    };
    for step in &mut invocation.interaction.steps {
        if let Step::Type(text) = step {
            let varied = PalmText::new(text.as_str().chars().map(&mut another).collect());
            *text = varied.expect("only ASCII has changed");
            secret.extend(text.bytes());
        }
    }
    secret
}

/// Whether the secret is to be what the code itself declares so.
fn marks_its_own(program: &Program, vary: Option<&str>, method: Method) -> bool {
    vary.is_none() && method != Method::Compare && program.contains(&CLASSIFY_MARKER.to_be_bytes())
}

fn of_application(
    invocation: &Invocation,
    vary: Option<&str>,
    method: Method,
) -> Result<Varied, SelectionError> {
    if marks_its_own(&invocation.program, vary, method) {
        return Ok(Varied::Marked);
    }
    let can_vary = |step: &Step| matches!(step, Step::Type(text) if text.bytes().iter().any(u8::is_ascii_alphanumeric));
    let is_meant = vary.is_none_or(|name| name.trim().eq_ignore_ascii_case("typed"));
    let has_secret = is_meant && invocation.interaction.steps.iter().any(can_vary);
    has_secret.then_some(Varied::Typed).ok_or(SelectionError::NothingTyped)
}

fn of_benchmark(
    benchmark: &Benchmark,
    job: &Job,
    vary: Option<&str>,
    method: Method,
) -> Result<Varied, SecretError> {
    let whole = 0..if benchmark.has_no_secret() { 0 } else { job.inputs[0].key.len() };
    let part = match job.oracle {
        Some(oracle) if method != Method::Compare => oracle.secret_part(&job.inputs[0]),
        _ => whole.clone(),
    };
    let (has_key, is_operation) = (!whole.is_empty(), job.guest.algorithm.kind == Kind::Operation);
    let varied = match vary.map(|name| name.trim().to_lowercase()).as_deref() {
        Some("key") => Varied::Key(if part.is_empty() { whole } else { part }),
        Some("message") => Varied::Message,
        Some("inputs") => Varied::Inputs,
        Some(other) => return Err(SecretError::Unknown(other.to_owned())),
        None if is_operation && method == Method::Compare && benchmark.scheme().is_none() => {
            Varied::Inputs
        }
        None if is_operation && part.is_empty() => Varied::Nothing,
        None if has_key => Varied::Key(part),
        None => Varied::Message,
    };
    let is_given = benchmark.key.is_some() || !matches!(job.message, Message::Seeded(_));
    match (&varied, job.message.length()) {
        (Varied::Key(_), _) if !has_key => Err(SecretError::NoKey),
        (Varied::Message, 0) => Err(SecretError::NoMessage),
        (Varied::Message, length) if length > MOST_BYTES => Err(SecretError::MessageTooLong),
        (Varied::Inputs, _) if is_given => Err(SecretError::InputsGiven),
        _ => Ok(varied),
    }
}

fn of_program(
    program: &Program,
    vary: Option<&str>,
    method: Method,
) -> Result<Varied, SelectionError> {
    if marks_its_own(program, vary, method) {
        return Ok(Varied::Marked);
    }
    let variables = program.variables();
    if variables.is_empty() {
        return Err(SelectionError::NoVariables);
    }
    let name = vary.ok_or(SelectionError::NoVariableNamed)?.trim();
    match variables.iter().find(|variable| variable.name == name) {
        Some(&Variable { address, size, .. }) if u64::from(size) <= MOST_BYTES => {
            Ok(Varied::Symbol { name: name.to_owned(), address: Address(address), size })
        }
        Some(_) => Err(SelectionError::VariableTooLarge(name.to_owned())),
        None => {
            let hint = suggestion(name, variables.iter().map(|variable| variable.name));
            Err(SelectionError::UnknownVariable { name: name.to_owned(), hint })
        }
    }
}

impl fmt::Display for Varied {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Key(_) => "key",
            Self::Message => "message",
            Self::Inputs => "inputs",
            Self::Typed => "typed text",
            Self::Symbol { name, .. } => name,
            Self::Marked => "marked data",
            Self::Nothing => "nothing",
        })
    }
}

/// One run.
#[derive(Debug)]
pub(crate) struct Trial {
    pub(super) workload: Workload,
    pub(super) secret: Secret,
    /// Where a program gets the secret.
    pub(super) address: Option<Address>,
    /// Whether its public inputs are those of secret 0.
    pub(super) is_fair: bool,
}

impl Trial {
    /// Names the secret in an error that it may have caused.
    pub(super) fn blame(&self, cause: MeasureError) -> Error {
        match cause {
            MeasureError::Fault(_) | MeasureError::WrongOutput(_) => {
                let Secret { number, seed, .. } = self.secret;
                Error::Trial { number, seed, cause: Box::new(cause) }
            }
            _ => cause.into(),
        }
    }
}
