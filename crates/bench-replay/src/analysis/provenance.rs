//! What a reader needs to cite a report and to reproduce it.

use std::collections::{BTreeMap, BTreeSet};

use bench_measure::run::timing_model_hash;
use serde::Serialize;

use crate::error::Result;
use crate::simulation::{Binary, Originals, Records};

/// The commit that the program was built from. Only the program's own crate knows it.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Commit {
    pub hash: &'static str,
    /// Whether the sources differed from the commit.
    pub modified: bool,
}

/// The fields are those of `--format json`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Provenance {
    /// The command that gives the same results.
    pub(crate) command: String,
    /// Null if the sources came with no record of it.
    pub(crate) commit: Option<Commit>,
    /// The fingerprint that baselines also hold.
    pub(crate) timing_model: String,
    /// Our images that ran.
    pub(crate) guests: Vec<Program>,
    /// The authors' files that were found.
    pub(crate) originals: Vec<Original>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Program {
    /// The benchmarks that ran in this image.
    pub(crate) benchmarks: BTreeSet<String>,
    pub(crate) sha256: String,
    pub(crate) compiler: String,
    pub(crate) flags: String,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Original {
    pub(crate) file: &'static str,
    pub(crate) sha256: String,
}

impl Provenance {
    /// That of a report on `records`.
    pub fn new(
        command: String,
        commit: Option<Commit>,
        records: &Records,
        originals: &Originals,
    ) -> Result<Self> {
        let mut guests = BTreeMap::new();
        for Binary { benchmark, sha256, built_with } in records.binaries() {
            // An author's library does not say how it was built.
            let Some((compiler, flags)) = built_with else { continue };
            let program = Program { benchmarks: BTreeSet::new(), sha256, compiler, flags };
            guests.entry(program.sha256.clone()).or_insert(program).benchmarks.insert(benchmark);
        }
        let mut guests: Vec<_> = guests.into_values().collect();
        guests.sort_by(|a, b| (&a.benchmarks, &a.flags).cmp(&(&b.benchmarks, &b.flags)));
        let originals =
            originals.found().map(|(file, _, sha256)| Original { file, sha256: sha256.into() });
        let (originals, timing_model) = (originals.collect(), timing_model_hash()?);
        Ok(Self { command, commit, timing_model, guests, originals })
    }
}
