//! A search for leaks, and what it finds. The fields of that are those of `--format json`.

use std::num::NonZeroUsize;

use bench_guest::image::SourceLine;
use bench_measure::guest::Phase;
use serde::Serialize;

/// What is looked at, in every workload.
#[derive(Clone, Copy, Debug, Default)]
pub struct Search {
    pub phase: Option<Phase>,
    /// Whether an access through a secret address is a finding.
    pub lists_addresses: bool,
    pub threads: Option<NonZeroUsize>,
}

/// What the secrets of one workload showed.
#[derive(Clone, Debug, Serialize)]
pub struct Leakage {
    /// What was run, in words.
    pub(crate) title: String,
    /// The guest, with any options that were set; or the program.
    pub name: String,
    pub variant: Option<String>,
    /// What was varied: `key`, `message`, `inputs`, a program's symbol, `marked data` or `nothing`.
    pub(crate) varied: String,
    /// A program's variable may be called `nothing` too.
    #[serde(skip)]
    pub(crate) has_no_secret: bool,
    pub(crate) method: Method,
    /// Those drawn from the seed.
    pub(crate) secrets_tried: u32,
    /// Those made up in the search for witnesses.
    pub(crate) secrets_constructed: u32,
    /// Whether the code declared secret data public.
    pub(crate) declassifies: bool,
    /// The instructions outside `--phase` at which the secret steered. What they chose was not followed.
    pub(crate) unfollowed: Vec<String>,
    pub leaks: bool,
    pub(crate) total_varies: bool,
    /// The cycles of all instructions and OS calls.
    pub(crate) total: Spread,
    /// Two secrets with the least and the most of those, if they differ.
    pub(crate) total_witnesses: Option<[u32; 2]>,
    /// Causes come before their effects, and then the widest spread first.
    pub(crate) findings: Vec<Finding>,
    /// Those that are witnesses.
    pub secrets: Vec<Secret>,
}

/// How leaks are looked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// The data flow decides, and the comparison adds what the leaks lead to.
    #[default]
    Both,
    /// Follows the secret through the instructions.
    Flow,
    /// Compares runs with different secrets.
    Compare,
}

/// How an instruction depends on the secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Dependence {
    /// How long it takes, or the OS call that it makes.
    Clocks,
    /// Where it leads.
    Branch,
    /// Only where it reads or writes.
    Address,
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
    #[serde(flatten)]
    pub(crate) figures: Figures,
    pub(crate) status: Status,
    /// The numbers of two secrets that it tells apart, if it is shown.
    pub(crate) witnesses: Option<[u32; 2]>,
    /// What the secret decides there, if the data flow led to it.
    pub(crate) cause: Option<String>,
    /// Whether it is in the timed work. One that comes before is listed if it steers.
    pub(crate) timed: bool,
    /// The instruction, and then the calls that led to it. The method `compare` has only the first.
    pub(crate) stack: Vec<Frame>,
    /// The first frame outside the SDK's runtime.
    pub(crate) blame: Frame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    /// Two secrets were found with which it behaves differently.
    Shown,
    /// The secret reaches it, but no such two were found.
    Possible,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Figures {
    /// Of one execution.
    pub(crate) clocks: Spread,
    /// In one run.
    pub(crate) executions: Spread,
    /// In one run.
    pub(crate) cycles: Spread,
}

/// An instruction on the call stack.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Frame {
    pub(crate) address: u32,
    pub(crate) place: String,
    pub(crate) source: Vec<SourceLine>,
}

impl Frame {
    pub(crate) fn function(&self) -> &str {
        self.place.rsplit_once('+').map_or(&self.place, |(function, _)| function)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Spread {
    pub(crate) least: u64,
    pub(crate) most: u64,
}

impl Spread {
    pub(super) const EMPTY: Self = Self { least: u64::MAX, most: 0 };

    #[inline]
    pub(super) fn include(&mut self, value: u64) {
        *self = Self { least: self.least.min(value), most: self.most.max(value) };
    }

    pub(crate) fn width(self) -> u64 {
        self.most.saturating_sub(self.least)
    }
}

/// One of the secrets that were tried.
#[derive(Clone, Debug, Serialize)]
pub struct Secret {
    /// Counted from 0.
    pub(crate) number: u32,
    /// What it was drawn from, unless it was given.
    pub seed: u64,
    /// How it was made up, if it was not drawn: `all zeros`, `equal to guess`.
    pub(crate) construction: Option<String>,
    /// Where all inputs vary, only the key or the secret operands.
    #[serde(with = "hex")]
    pub bytes: Vec<u8>,
}
