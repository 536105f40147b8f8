//! One benchmark of a gate, and what comes of measuring it.

use std::path::Path;
use std::sync::Arc;

use bench_measure::compile::Source;
use bench_measure::error::Error as MeasureError;
use bench_measure::request::{Benchmark, Job};
use bench_measure::results::{ResultName, platform_label};
use bench_measure::run::{Monitor, Workload, measure};
use emu_core::Engine;

use crate::baseline::Record;
use crate::error::{EntryError, Error, Result};
use crate::metrics::{Limits, MetricLimit};

/// One line of a baseline, to be measured.
#[derive(Clone, Debug)]
pub struct Case {
    pub(super) workload: Workload,
    /// Its entry's name.
    pub(super) label: String,
    /// What it was compiled from.
    pub(super) source: Option<Arc<Source>>,
    /// A program has none.
    pub(super) seeds: Vec<u64>,
    pub(super) limits: Limits,
    pub(super) checks_output: bool,
    pub(super) demands_constant_time: bool,
    /// What is secret, as for `leakage --vary`.
    pub(super) vary: Option<String>,
}

/// What came of a case.
#[derive(Debug)]
pub(super) struct CaseResult {
    pub(super) case: Case,
    pub(super) name: String,
    pub(super) record: Result<Record, Arc<EntryError>>,
    /// `None` without a record, and for a program.
    pub(super) output_checked: Option<bool>,
    /// Of several seeds, the one that took the most cycles.
    pub(super) worst_seed: Option<u64>,
    /// How it fails a demand for constant time.
    pub(super) leak: Option<String>,
}

impl Case {
    /// Puts it on this engine, with these limits in place of the gate's.
    pub fn override_with(&mut self, engine: Engine, limits: &[MetricLimit]) {
        limits.iter().for_each(|limit| limit.apply_to(&mut self.limits));
        self.workload.platform_mut().settings.engine = engine;
    }

    /// What it runs, with this seed or else its first.
    pub fn workload(&self, seed: Option<u64>) -> Workload {
        match (&self.workload, seed.or(self.seeds.first().copied())) {
            (Workload::Benchmark(benchmark), Some(seed)) => benchmark.clone().seed(seed).into(),
            (workload, _) => workload.clone(),
        }
    }

    /// The name of its entry.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The name of its result.
    pub fn name(&self) -> Result<String> {
        Ok(match &self.workload {
            Workload::Benchmark(benchmark) => ResultName::of_job(&job(benchmark)?).full(),
            Workload::Program(invocation) => {
                format!("{} {}", self.label, platform_label(&invocation.platform))
            }
        })
    }

    /// Fails if the case makes no sense. A guest that goes wrong is a result.
    pub(super) fn measure(&self, monitor: &mut dyn Monitor) -> Result<CaseResult> {
        let result = |name, record: Result<Record, MeasureError>| CaseResult {
            case: self.clone(),
            name,
            record: record.map_err(|error| Arc::new(error.into())),
            output_checked: None,
            worst_seed: None,
            leak: None,
        };
        let benchmark = match &self.workload {
            Workload::Benchmark(benchmark) => benchmark,
            Workload::Program(invocation) => {
                let (name, code_bytes) = (self.name()?, invocation.program.code_bytes());
                let record = invocation.execute(monitor).map(|run| {
                    Record::of_execution(name.clone(), &run, code_bytes, self.checks_output)
                });
                return Ok(result(name, record));
            }
        };
        let jobs = self.seeds.iter().map(|&seed| job(&benchmark.clone().seed(seed)));
        let jobs = jobs.collect::<Result<Vec<_>>>()?;
        let runs: Result<Vec<_>, _> = jobs.iter().map(|job| measure(job, monitor, None)).collect();
        let name = ResultName::of_job(&jobs[0]).full();
        let measured = runs.as_ref().ok();
        let output_checked = measured.map(|runs| runs.iter().all(|run| run.output_checked));
        let worst = measured.and_then(|runs| runs.iter().rev().max_by_key(|run| run.cycles));
        let worst_seed = worst.map(|run| run.provenance.seed).filter(|_| self.seeds.len() > 1);
        let record = runs.map(|runs| Record::of(name.clone(), &runs));
        Ok(CaseResult { output_checked, worst_seed, ..result(name, record) })
    }
}

impl CaseResult {
    /// The command that profiles it, quoted for a shell. Without a gate file it is a built-in guest.
    pub(super) fn profile_command(&self, gate: Option<&Path>) -> Option<String> {
        let mut words = vec!["bench-runner".to_owned(), "profile".to_owned()];
        let mut flag = |name: &str, value: String| match value.starts_with('-') {
            true => words.push(format!("--{name}={value}")),
            false => words.extend([format!("--{name}"), value]),
        };
        self.worst_seed.into_iter().for_each(|seed| flag("seed", seed.to_string()));
        let name = match (gate, &self.case.workload) {
            (Some(gate), _) => {
                flag("gate", gate.display().to_string());
                &self.name
            }
            (None, Workload::Benchmark(benchmark)) => {
                flag("variant", benchmark.variant?.to_string());
                flag("device", benchmark.platform.settings.machine.device.name().to_owned());
                &self.case.label
            }
            (None, Workload::Program(_)) => return None,
        };
        words.extend(name.starts_with('-').then(|| "--".to_owned()));
        words.push(name.clone());
        shlex::try_join(words.iter().map(String::as_str)).ok()
    }
}

fn job(benchmark: &Benchmark) -> Result<Job> {
    Job::new(benchmark).map_err(Error::BadCase)
}
