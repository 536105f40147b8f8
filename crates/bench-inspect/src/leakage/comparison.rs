//! The method `compare`: what differs between the runs.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use bench_batch::{Progress, parallel_map};
use bench_measure::guest::Phase;
use bench_measure::instrument::Site;
use bench_measure::run::{Monitor, NoMonitor, RunResult};
use bench_measure::symbols::Symbols;
use emu_core::Address;

use super::evidence::{Evidence, Extremes};
use super::model::Secret;
use super::recorder::{self, Signature};
use super::secrets::Secrets;
use crate::error::Result;

/// How many runs' records are held at once.
const BATCH: usize = 64;

#[derive(Debug)]
pub(super) struct Comparison {
    pub(super) instructions: BTreeMap<Address, Evidence>,
    pub(super) total: Extremes,
    /// Whether every run had the same public inputs.
    pub(super) is_fair: bool,
    pub(super) symbols: Symbols,
    pub(super) result: RunResult,
}

impl Comparison {
    /// Runs each drawn secret, and then each of `constructed`.
    pub(super) fn of(
        secrets: &Secrets,
        constructed: &[&Secret],
        phase: Option<Phase>,
        threads: Option<NonZeroUsize>,
        progress: &Progress,
    ) -> Result<Self> {
        let record = |&(number, constructed): &(u32, Option<&Secret>)| -> Result<_> {
            let (trial, progress): (_, &mut dyn Monitor) = match constructed {
                Some(secret) => (secrets.trial_of(secret.clone())?, &mut NoMonitor),
                None => (secrets.trial(number)?, &mut progress.share()),
            };
            Ok((number, trial.is_fair, recorder::record(trial, phase, progress)?))
        };
        let drawn = (0..secrets.count).map(|number| (number, None));
        let runs: Vec<_> =
            drawn.chain(constructed.iter().map(|&secret| (secret.number, Some(secret)))).collect();
        let (mut instructions, mut total) = (BTreeMap::new(), Extremes::default());
        let (mut are_all_fair, mut last) = (true, None);
        for runs in runs.chunks(BATCH) {
            for outcome in parallel_map(runs, threads, record) {
                let (number, is_fair, recording) = outcome?;
                add(&mut instructions, number, &recording.sites);
                total.include(number, recording.cycles);
                are_all_fair &= is_fair;
                last = Some((recording.symbols, recording.result));
            }
        }
        let (symbols, result) = last.expect("there are at least two secrets");
        Ok(Self { instructions, total, is_fair: are_all_fair, symbols, result })
    }
}

/// Takes in a run, whose sites are sorted.
fn add(instructions: &mut BTreeMap<Address, Evidence>, run: u32, sites: &[Site<Signature>]) {
    for Site { address, instruction, data } in sites {
        let new = || Evidence::new(*address, instruction.clone(), run, *data);
        instructions.entry(*address).or_insert_with(new);
    }
    for (address, evidence) in instructions {
        let found = sites.binary_search_by_key(address, |site| site.address);
        evidence.add(run, found.map_or(&Signature::UNREACHED, |index| &sites[index].data));
    }
}
