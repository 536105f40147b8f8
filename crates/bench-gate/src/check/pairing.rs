//! Finds each result's record in a baseline, under its own name or under a former one.

use bench_measure::compile::Source;
use bench_measure::run::Workload;
use sha2::{Digest, Sha256};

use super::case::CaseResult;
use super::gate::starts_with_label;
use crate::baseline::{Baseline, Record, normalised};

/// A baseline's records, by what has become of them.
pub(super) struct Pairing<'a> {
    /// For each result, its record.
    pub(super) records: Vec<Option<&'a Record>>,
    /// Those that no result has claimed.
    pub(super) left: Vec<&'a Record>,
}

impl<'a> Pairing<'a> {
    /// A record whose name starts with one of `in_use` has not been renamed.
    pub(super) fn new(results: &[CaseResult], baseline: &'a Baseline, in_use: &[&str]) -> Self {
        let mut left: Vec<_> =
            baseline.benchmark.iter().map(|r| (normalised(&r.name), r)).collect();
        let mut records = Vec::new();
        for name in results.iter().map(|result| normalised(&result.name)) {
            let index = left.iter().position(|(known, _)| *known == name);
            records.push(index.map(|index| left.remove(index).1));
        }
        for (result, record) in results.iter().zip(&mut records).filter(|(_, r)| r.is_none()) {
            let index = left.iter().position(|(name, old)| {
                !in_use.iter().any(|label| starts_with_label(name, label))
                    && was_renamed(result, old)
            });
            *record = index.map(|index| left.remove(index).1);
        }
        Self { records, left: left.into_iter().map(|(_, record)| record).collect() }
    }
}

/// Whether it does the same work with the same image, and only its label differs.
fn was_renamed(result: &CaseResult, old: &Record) -> bool {
    let Ok(now) = &result.record else { return false };
    let Some(rest) = result.name.strip_prefix(&result.case.label) else { return false };
    let Some(old_label) = old.name.trim().strip_suffix(rest) else { return false };
    let image = normalised(&old.image_sha256);
    old.seeds == now.seeds
        && normalised(&old.output_sha256) == now.output_sha256
        && is_a_label(old_label)
        && (image == now.image_sha256 || built_as(result, old_label) == Some(image))
}

/// Options stand between a label and the variant, so they would be taken for a part of the label.
fn is_a_label(text: &str) -> bool {
    !text.contains('=')
}

/// A compiled guest holds its own name, so it has its old hash only under its old name.
fn built_as(result: &CaseResult, name: &str) -> Option<String> {
    let source = Source { name: Some(name.to_owned()), ..result.case.source.as_deref()?.clone() };
    let compiled = match result.case.workload {
        Workload::Benchmark(_) => source.build_guest(),
        Workload::Program(_) => source.build_program(),
    };
    Some(hex::encode(Sha256::digest(compiled.ok()?.image.bytes())))
}
