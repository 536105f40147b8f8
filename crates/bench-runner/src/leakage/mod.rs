//! Runs a guest on many secrets, and finds the instructions that tell them apart. Nothing here
//! prints.

mod comparison;
mod recorder;
mod secrets;

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use bench_guest::image::SourceLine;
use emu_core::Address;
use serde::Serialize;

use crate::guest::Phase;
use crate::measure::Monitor;
use crate::subject::Subject;
use crate::{Result, batch};
use comparison::Comparison;

pub(crate) use secrets::Secrets;

/// How many runs' records are held at once.
const BATCH: usize = 64;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Leakage {
    /// What was run, in words.
    pub(crate) title: String,
    /// The guest, with any options that were set; or the program.
    pub(crate) name: String,
    pub(crate) variant: Option<String>,
    /// What was varied: `key`, `message`, `inputs` or a program's symbol.
    pub(crate) varied: String,
    pub(crate) secrets_tried: u32,
    pub(crate) leaks: bool,
    pub(crate) total_varies: bool,
    /// The cycles of all instructions and OS calls.
    pub(crate) total: Spread,
    /// Two secrets with the least and the most of those, if they differ.
    pub(crate) total_witnesses: Option<[u32; 2]>,
    /// Causes come before their effects, and then the widest spread first.
    pub(crate) findings: Vec<Finding>,
    /// Those that are witnesses.
    pub(crate) secrets: Vec<Secret>,
}

/// How an instruction depends on the secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Dependence {
    /// How long it takes, or the OS call that it makes.
    Clocks,
    /// Where it leads.
    Branch,
    /// Only how often it is reached.
    Execution,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Finding {
    pub(crate) depends: Dependence,
    pub(crate) address: u32,
    /// `guest_setup+0x1C`
    pub(crate) place: String,
    pub(crate) text: String,
    /// Its own line, then each line into which that was inlined.
    pub(crate) source: Vec<SourceLine>,
    /// Of one execution.
    pub(crate) clocks: Spread,
    /// In one run.
    pub(crate) executions: Spread,
    /// In one run.
    pub(crate) cycles: Spread,
    /// The numbers of two secrets that it tells apart.
    pub(crate) witnesses: [u32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Spread {
    pub(crate) least: u64,
    pub(crate) most: u64,
}

impl Spread {
    const EMPTY: Self = Self { least: u64::MAX, most: 0 };

    #[inline]
    fn include(&mut self, value: u64) {
        *self = Self { least: self.least.min(value), most: self.most.max(value) };
    }

    pub(crate) fn width(self) -> u64 {
        self.most.saturating_sub(self.least)
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Secret {
    /// Counted from 0.
    pub(crate) number: u32,
    /// What it was drawn from, unless it was given.
    pub(crate) seed: u64,
    /// Where all inputs vary, only the key or the secret operands.
    #[serde(with = "hex")]
    pub(crate) bytes: Vec<u8>,
}

/// `monitor` makes what follows the progress of one run.
pub(crate) fn examine<M: Monitor>(
    secrets: &Secrets,
    phase: Option<Phase>,
    jobs: Option<NonZeroUsize>,
    monitor: impl Fn() -> M + Sync,
) -> Result<Leakage> {
    let record = |&number: &u32| recorder::record(secrets.trial(number)?, phase, &mut monitor());
    let numbers: Vec<_> = (0..secrets.count).collect();
    let mut comparison = Comparison::default();
    let mut last = None;
    for numbers in numbers.chunks(BATCH) {
        for recording in batch::map(numbers, jobs, record) {
            let recording = recording?;
            comparison.add(&recording.sites, recording.cycles);
            last = Some((recording.symbols, recording.ending));
        }
    }
    let (symbols, ending) = last.expect("there are at least two secrets");

    let (total, total_witnesses) = comparison.total();
    let findings = comparison.into_findings(&symbols);
    let witnesses = findings.iter().map(|it| it.witnesses).chain(total_witnesses);
    let witnesses: BTreeSet<_> = witnesses.flatten().collect();
    let (name, variant) = ending.name_and_variant();
    Ok(Leakage {
        title: ending.title(phase),
        name,
        variant,
        varied: secrets.varied.to_string(),
        secrets_tried: secrets.count,
        leaks: !findings.is_empty(),
        total_varies: total_witnesses.is_some(),
        total,
        total_witnesses,
        findings,
        secrets: witnesses
            .into_iter()
            .map(|it| Ok(secrets.trial(it)?.secret))
            .collect::<Result<_>>()?,
    })
}

/// One run.
#[derive(Debug)]
struct Trial {
    subject: Subject,
    secret: Secret,
    /// Where a program gets the secret.
    address: Option<Address>,
}
