//! Applies each method to each workload, and gathers the result.

use std::collections::BTreeSet;

use bench_batch::Progress;

use super::comparison::Comparison;
use super::findings::findings;
use super::flow::{Analysis, Frames};
use super::model::{Leakage, Method, Search};
use super::secrets::{Secrets, Varied};
use crate::error::{Result, SelectionError};
use crate::title::{name_and_variant, title};

/// Searches each workload for leaks, with its secrets side by side on several threads.
pub fn find_leaks(all: &[Secrets], search: &Search) -> Result<Vec<Leakage>> {
    if search.lists_addresses && all.iter().any(|secrets| secrets.method == Method::Compare) {
        return Err(SelectionError::AddressesWithoutFlow.into());
    }
    let progress = Progress::new(all.iter().map(Secrets::planned_runs).sum());
    all.iter().map(|secrets| examine(secrets, search, &progress)).collect()
}

pub(super) fn examine(secrets: &Secrets, search: &Search, progress: &Progress) -> Result<Leakage> {
    let follow = || Analysis::of(secrets, search, &mut progress.share());
    let analysis = (secrets.method != Method::Compare).then(follow).transpose()?;
    let analysis = analysis.as_ref();
    let compare = || {
        let constructed = analysis.iter().flat_map(|analysis| {
            let leads = analysis.leads.values().filter_map(|lead| lead.evidence.witnesses());
            let numbers: BTreeSet<_> = leads.chain(analysis.total.witnesses()).flatten().collect();
            numbers.into_iter().filter(|&it| it >= secrets.count).map(|it| &analysis.followed[&it])
        });
        let constructed: Vec<_> = constructed.collect();
        Comparison::of(secrets, &constructed, search.phase, search.threads, progress)
    };
    let comparison = (secrets.method != Method::Flow).then(compare).transpose()?;

    let (symbols, result, total, secrets_tried) = match (&comparison, analysis) {
        (Some(it), _) => (&it.symbols, &it.result, it.total, secrets.count),
        (None, Some(it)) => {
            (&it.symbols, &it.result, it.total, it.followed.len() as u32 - it.constructed())
        }
        (None, None) => unreachable!("each method is one of the two, or both"),
    };
    let frames = Frames::new(symbols);
    let findings = findings(analysis, comparison.as_ref(), search, &frames);
    let untimed = analysis.iter().flat_map(|analysis| analysis.leads.values());
    let unfollowed = untimed.filter(|lead| !lead.first.is_timed && search.phase.is_some());

    let witnesses =
        findings.iter().filter_map(|finding| finding.witnesses).chain(total.witnesses());
    let witnesses: BTreeSet<_> = witnesses.flatten().collect();
    let secret = |number| match analysis.and_then(|analysis| analysis.followed.get(&number)) {
        Some(secret) => Ok(secret.clone()),
        None => Ok(secrets.trial(number)?.secret),
    };
    let varied = match &secrets.varied {
        Varied::Nothing if analysis.is_some_and(|analysis| analysis.classifies) => &Varied::Marked,
        varied => varied,
    };
    let (name, variant) = name_and_variant(result);
    Ok(Leakage {
        title: title(result, search.phase),
        name,
        variant,
        varied: varied.to_string(),
        has_no_secret: *varied == Varied::Nothing,
        method: secrets.method,
        secrets_tried,
        secrets_constructed: analysis.map_or(0, Analysis::constructed),
        declassifies: analysis.is_some_and(|analysis| analysis.declassifies),
        unfollowed: unfollowed.map(|lead| frames.at(lead.blame).place).collect(),
        leaks: !findings.is_empty(),
        total_varies: total.witnesses().is_some(),
        total: total.spread,
        total_witnesses: total.witnesses(),
        findings,
        secrets: witnesses.into_iter().map(secret).collect::<Result<_>>()?,
    })
}
