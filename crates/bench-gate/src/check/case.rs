//! One benchmark of a gate, and what comes of measuring it.

use std::sync::Arc;

use bench_guest::catalogue::Catalogue;
use bench_measure::error::Error as MeasureError;
use bench_measure::guest::Guest;
use bench_measure::request::{Benchmark, Job};
use bench_measure::results::ResultName;
use bench_measure::run::{Monitor, measure};
use emu_core::Engine;
use mc68ez328::Device;

use crate::baseline::Record;
use crate::error::{Error, Result};
use crate::metrics::{Limits, MetricLimit};

/// Where a benchmark runs unless its gate says otherwise.
pub(super) const DEFAULT_DEVICES: [Device; 2] = [Device::PalmV, Device::PalmIIIc];

/// One line of a baseline, to be measured.
#[derive(Clone, Debug)]
pub struct Case {
    pub benchmark: Benchmark,
    pub(super) seeds: Vec<u64>,
    pub(super) limits: Limits,
}

/// What came of a case.
#[derive(Debug)]
pub(super) struct CaseResult {
    pub(super) name: String,
    pub(super) limits: Limits,
    pub(super) record: Result<Record, Arc<MeasureError>>,
    /// `None` without a record.
    pub(super) output_checked: Option<bool>,
}

/// Every variant of every built-in guest that has code of its own, on both Palms.
pub(super) fn built_in_cases(limits: Limits) -> Result<Vec<Case>, MeasureError> {
    let mut cases = Vec::new();
    for algorithm in Catalogue::built_in().algorithms() {
        let base = Benchmark::new(Guest::built_in(&algorithm.name)?);
        for variant in algorithm.distinct_variants() {
            cases.extend(DEFAULT_DEVICES.map(|device| Case {
                benchmark: base.clone().variant(variant).device(device),
                seeds: vec![Benchmark::DEFAULT_SEED],
                limits,
            }));
        }
    }
    Ok(cases)
}

impl Case {
    /// The case on this engine, and with these limits in place of the gate's.
    pub fn overridden(mut self, engine: Engine, limits: &[MetricLimit]) -> Self {
        limits.iter().for_each(|limit| limit.apply_to(&mut self.limits));
        Self { benchmark: self.benchmark.engine(engine), ..self }
    }

    /// Fails if the case makes no sense. A guest that goes wrong is a result.
    pub(super) fn measure(&self, monitor: &mut dyn Monitor) -> Result<CaseResult> {
        let jobs = self.seeds.iter().map(|&seed| Job::new(&self.benchmark.clone().seed(seed)));
        let jobs = jobs.collect::<Result<Vec<_>, _>>().map_err(Error::BadCase)?;
        let runs: Result<Vec<_>, _> = jobs.iter().map(|job| measure(job, monitor, None)).collect();
        let name = ResultName::of_job(&jobs[0]).full();
        let output_checked =
            runs.as_ref().ok().map(|runs| runs.iter().all(|run| run.output_checked));
        let record = runs.map(|runs| Record::of(name.clone(), &runs)).map_err(Arc::new);
        Ok(CaseResult { name, limits: self.limits, record, output_checked })
    }
}
