//! A gate's cases, measured, and the baseline that they make.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use bench_batch::{Progress, parallel_map};

use super::case::CaseResult;
use super::explain::Profiler;
use super::gate::{Selection, Unbuilt};
use super::pairing::Pairing;
use crate::baseline::{Baseline, Record, normalised};
use crate::error::{Error, Result};

/// A profile is interpreted, so an update takes one unasked only for a run of at most this length.
const QUICK_TO_PROFILE: u64 = 500_000_000;

/// All that the cases came to.
#[derive(Debug)]
pub struct GateRun {
    /// Sorted by name.
    pub(super) results: Vec<CaseResult>,
    pub(super) unbuilt: Vec<Unbuilt>,
    /// The labels of all entries, if only some were run.
    pub(super) part_of: Option<Vec<String>>,
    pub(super) gate: Option<PathBuf>,
    is_built_in: bool,
    pub(super) threads: Option<NonZeroUsize>,
}

impl GateRun {
    /// Measures the cases side by side, on up to `threads` threads.
    pub fn measure(selection: Selection, threads: Option<NonZeroUsize>) -> Result<Self> {
        let Selection { cases, unbuilt, part_of, gate, is_built_in } = selection;
        let progress = Progress::new(cases.len());
        let results = parallel_map(&cases, threads, |case| case.measure(&mut progress.share()));
        let mut results = results.into_iter().collect::<Result<Vec<_>>>()?;
        results.sort_by_key(|result| normalised(&result.name));
        match results.windows(2).find(|pair| normalised(&pair[0].name) == normalised(&pair[1].name))
        {
            Some(pair) => Err(Error::DuplicateCase(pair[0].name.clone())),
            None => Ok(Self { results, unbuilt, part_of, gate, is_built_in, threads }),
        }
    }

    pub(super) fn pair_with<'a>(&self, baseline: &'a Baseline) -> Pairing<'a> {
        let others = self.part_of.iter().flatten();
        let in_use = others.chain(self.unbuilt.iter().map(|entry| &entry.label));
        Pairing::new(&self.results, baseline, &Vec::from_iter(in_use.map(String::as_str)))
    }

    /// Profiles what takes more cycles than it did, so that the verdict can explain it.
    pub fn profile_growth(&mut self, baseline: &Baseline, profiler: Profiler) {
        let records = self.pair_with(baseline).records;
        self.profile(profiler, |index, now| {
            records[index].is_some_and(|old| now.metrics().cycles > old.metrics().cycles)
        });
    }

    /// Finds the functions for a new baseline: those of the gate file's own entries that are quick
    /// to profile or, with `everything`, of all. What has not changed keeps its old ones.
    pub fn profile_for_update(
        &mut self,
        old: Option<&Baseline>,
        everything: bool,
        profiler: Profiler,
    ) {
        for now in self.results.iter_mut().filter_map(|result| result.record.as_mut().ok()) {
            now.keep_functions_of(old.and_then(|old| old.find(&now.name)));
        }
        let is_listed = !self.is_built_in;
        self.profile(profiler, |_, now| {
            let is_usual = is_listed && now.metrics().cycles <= QUICK_TO_PROFILE;
            (everything || is_usual) && now.functions().is_empty()
        });
    }

    fn profile(&mut self, profiler: Profiler, is_wanted: impl Fn(usize, &Record) -> bool) {
        let wanted = self.results.iter().enumerate().map(|(index, result)| {
            let is_wanted = result.record.as_ref().is_ok_and(|now| is_wanted(index, now));
            is_wanted.then(|| result.case.workload(result.worst_seed))
        });
        let wanted: Vec<_> = wanted.collect();
        let profiles =
            parallel_map(&wanted, self.threads, |workload| workload.as_ref().map(profiler));
        for (result, functions) in self.results.iter_mut().zip(profiles) {
            if let (Ok(now), Some(functions)) = (&mut result.record, functions) {
                now.set_functions(functions);
            }
        }
    }

    /// The new baseline. There is none unless every case gave a result. A run of only some entries
    /// keeps the other records of `old`.
    pub fn baseline(&self, old: Option<&Baseline>) -> Result<Baseline> {
        if let Some(entry) = self.unbuilt.first() {
            return Err(Error::NotRecorded(entry.error.clone()));
        }
        let records = self.results.iter().map(|result| result.record.clone());
        let mut records = records.collect::<Result<Vec<_>, _>>().map_err(Error::NotRecorded)?;
        let Some(old) = old.filter(|_| self.part_of.is_some()) else {
            return Baseline::new(records);
        };
        let kept = self.pair_with(old).left;
        if kept.is_empty() {
            return Baseline::new(records);
        }
        records.extend(kept.into_iter().cloned());
        // The records that are kept are still those of the emulator that made them.
        let (bench_runner, timing_model) = (old.bench_runner.clone(), old.timing_model.clone());
        Ok(Baseline { bench_runner, timing_model, ..Baseline::new(records)? })
    }
}
