//! What is secret, and the run for each value of it.

use std::fmt;

use bench_guest::catalogue::Kind;
use bench_guest::image::Symbol;
use bench_io::text::suggestion;
use bench_measure::request::{Benchmark, Job, Message, PalmText, Step};
use bench_measure::run::{Invocation, Program, Workload};
use bench_oracle::Random;
use emu_core::Address;

use super::model::Secret;
use crate::error::{Error, Result, SecretError, SelectionError};

/// Secrets are held in memory, and reported in full.
const MOST_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Varied {
    Key,
    Message,
    /// All that is drawn from the seed.
    Inputs,
    /// A program's variable.
    Symbol(Symbol),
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
}

impl Secrets {
    /// `vary` is `key`, `message` or `inputs`, or a program's symbol.
    pub fn new(workload: Workload, vary: Option<&str>, seed: u64, count: u32) -> Result<Self> {
        let varied = match &workload {
            Workload::Benchmark(benchmark) => {
                of_benchmark(benchmark, &Job::new(benchmark)?, vary).map_err(|problem| {
                    SelectionError::Secret { guest: benchmark.guest.name().to_owned(), problem }
                })
            }
            Workload::Program(invocation) if invocation.program.is_application() => {
                of_application(invocation, vary)
            }
            Workload::Program(invocation) => of_program(&invocation.program, vary),
        };
        Ok(Self { workload, seed, varied: varied?, count })
    }

    pub(super) fn trial(&self, number: u32) -> Result<Trial> {
        let seed = self.seed.wrapping_add(number.into());
        let (mut workload, mut address) = (self.workload.clone(), None);
        let bytes = match (&mut workload, &self.varied) {
            (_, Varied::Symbol(symbol)) => {
                address = Some(Address(symbol.address));
                Random::new(seed, "key").bytes(symbol.size as usize)
            }
            (Workload::Benchmark(benchmark), Varied::Key) => vary_key(benchmark, number, seed)?,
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
        Ok(Trial { workload, secret: Secret { number, seed, bytes }, address })
    }
}

fn vary_key(benchmark: &mut Benchmark, number: u32, seed: u64) -> Result<Vec<u8>> {
    let first = Job::new(benchmark)?.inputs.swap_remove(0);
    let drawn = Benchmark { key: None, seed, options: first.options, ..benchmark.clone() };
    let key = if number == 0 { first.key } else { Job::new(&drawn)?.inputs.swap_remove(0).key };
    benchmark.key = Some(key.clone());
    Ok(key)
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
    if number > 0 {
        *invocation = invocation.without_screenshots();
    }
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

fn of_application(invocation: &Invocation, vary: Option<&str>) -> Result<Varied, SelectionError> {
    let can_vary = |step: &Step| matches!(step, Step::Type(text) if text.bytes().iter().any(u8::is_ascii_alphanumeric));
    let is_meant = vary.is_none_or(|name| name.trim().eq_ignore_ascii_case("typed"));
    let has_secret = is_meant && invocation.interaction.steps.iter().any(can_vary);
    has_secret.then_some(Varied::Typed).ok_or(SelectionError::NothingTyped)
}

fn of_benchmark(
    benchmark: &Benchmark,
    job: &Job,
    vary: Option<&str>,
) -> Result<Varied, SecretError> {
    let has_key = !job.inputs[0].key.is_empty();
    let varied = match vary.map(|name| name.trim().to_lowercase()).as_deref() {
        Some("key") => Varied::Key,
        Some("message") => Varied::Message,
        Some("inputs") => Varied::Inputs,
        Some(other) => return Err(SecretError::Unknown(other.to_owned())),
        // A private key fits no modulus but its own.
        None if benchmark.guest.algorithm.kind == Kind::Operation => Varied::Inputs,
        None if has_key => Varied::Key,
        None => Varied::Message,
    };
    let is_given = benchmark.key.is_some() || !matches!(job.message, Message::Seeded(_));
    match (&varied, job.message.length()) {
        (Varied::Key, _) if !has_key => Err(SecretError::NoKey),
        (Varied::Message, 0) => Err(SecretError::NoMessage),
        (Varied::Message, length) if length > MOST_BYTES => Err(SecretError::MessageTooLong),
        (Varied::Inputs, _) if is_given => Err(SecretError::InputsGiven),
        _ => Ok(varied),
    }
}

fn of_program(program: &Program, vary: Option<&str>) -> Result<Varied, SelectionError> {
    let variables = || program.symbols().iter().filter(|symbol| symbol.is_data && symbol.size > 0);
    if variables().next().is_none() {
        return Err(SelectionError::NoVariables);
    }
    let name = vary.ok_or(SelectionError::NoVariableNamed)?.trim();
    match variables().find(|symbol| symbol.name == name) {
        Some(symbol) if u64::from(symbol.size) <= MOST_BYTES => Ok(Varied::Symbol(symbol.clone())),
        Some(_) => Err(SelectionError::VariableTooLarge(name.to_owned())),
        None => {
            let hint = suggestion(name, variables().map(|symbol| &*symbol.name));
            Err(SelectionError::UnknownVariable { name: name.to_owned(), hint })
        }
    }
}

impl fmt::Display for Varied {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Key => "key",
            Self::Message => "message",
            Self::Inputs => "inputs",
            Self::Typed => "typed text",
            Self::Symbol(symbol) => &symbol.name,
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
}
