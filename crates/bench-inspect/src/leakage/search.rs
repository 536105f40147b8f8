//! Tries every secret, and gathers what differs.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use bench_batch::{Progress, parallel_map};
use bench_measure::guest::Phase;

use super::comparison::Comparison;
use super::model::Leakage;
use super::recorder;
use super::secrets::Secrets;
use crate::error::Result;
use crate::title::{name_and_variant, title};

/// How many runs' records are held at once.
const BATCH: usize = 64;

/// Searches each workload for leaks, with its secrets side by side on up to `threads` threads.
pub fn find_leaks(
    all: &[Secrets],
    phase: Option<Phase>,
    threads: Option<NonZeroUsize>,
) -> Result<Vec<Leakage>> {
    let progress = Progress::new(all.iter().map(|secrets| secrets.count as usize).sum());
    all.iter().map(|secrets| examine(secrets, phase, threads, &progress)).collect()
}

fn examine(
    secrets: &Secrets,
    phase: Option<Phase>,
    threads: Option<NonZeroUsize>,
    progress: &Progress,
) -> Result<Leakage> {
    let record =
        |&number: &u32| recorder::record(secrets.trial(number)?, phase, &mut progress.share());
    let numbers: Vec<_> = (0..secrets.count).collect();
    let mut comparison = Comparison::default();
    let mut last = None;
    for numbers in numbers.chunks(BATCH) {
        for recording in parallel_map(numbers, threads, record) {
            let recording = recording?;
            comparison.add(&recording.sites, recording.cycles);
            last = Some((recording.symbols, recording.result));
        }
    }
    let (symbols, result) = last.expect("there are at least two secrets");

    let (total, total_witnesses) = comparison.total();
    let findings = comparison.into_findings(&symbols);
    let witnesses = findings.iter().map(|finding| finding.witnesses).chain(total_witnesses);
    let witnesses: BTreeSet<_> = witnesses.flatten().collect();
    let (name, variant) = name_and_variant(&result);
    Ok(Leakage {
        title: title(&result, phase),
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
            .map(|number| Ok(secrets.trial(number)?.secret))
            .collect::<Result<_>>()?,
    })
}
