//! What a search for leaks finds. The fields are those of `--format json`.

use bench_guest::image::SourceLine;
use serde::Serialize;

/// What the secrets of one workload showed.
#[derive(Clone, Debug, Serialize)]
pub struct Leakage {
    /// What was run, in words.
    pub(crate) title: String,
    /// The guest, with any options that were set; or the program.
    pub name: String,
    pub variant: Option<String>,
    /// What was varied: `key`, `message`, `inputs` or a program's symbol.
    pub(crate) varied: String,
    pub(crate) secrets_tried: u32,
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
    /// Where all inputs vary, only the key or the secret operands.
    #[serde(with = "hex")]
    pub bytes: Vec<u8>,
}
