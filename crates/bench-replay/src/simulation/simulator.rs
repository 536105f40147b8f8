//! Simulates a batch of runs.

use bench_batch::{Runner, Task};
use bench_measure::error::Error as MeasureError;
use bench_measure::instrument::cycles_by_mnemonic;
use bench_measure::request::{Benchmark, Job};
use bench_measure::run::Monitor;
use emu_core::Engine;

use super::mix::Mix;
use super::originals::Originals;
use super::records::{Binary, Record};
use crate::error::{Error, Result};
use crate::paper::{Phase, RunSpec};

/// The record of each task, in order.
pub fn simulate(
    tasks: &[Task<RunSpec>],
    originals: &Originals,
    engine: Engine,
    runner: &Runner,
) -> Result<Vec<Record>> {
    runner.run(tasks, |run, progress| {
        let benchmark = originals.benchmark(run)?.engine(engine);
        record(benchmark, run.profile, progress).map_err(|cause| match cause {
            MeasureError::Request(_) => Error::Measure(cause),
            _ => Error::RunFailed { command: run.to_string(), cause: Box::new(cause) },
        })
    })
}

fn record(
    benchmark: Benchmark,
    profile: Option<Phase>,
    monitor: &mut dyn Monitor,
) -> Result<Record, MeasureError> {
    let phase = match profile {
        None => return Ok(Record::Measurement(Box::new(benchmark.run_with(monitor, None)?))),
        Some(Phase::Whole) => None,
        Some(Phase::Setup) => Some(bench_measure::guest::Phase::Setup),
        Some(Phase::Bulk) => Some(bench_measure::guest::Phase::Bulk),
    };
    let job = Job::new(&benchmark)?;
    let built_with = job.code().image.as_ref().and_then(|image| image.built_with());
    let binary = Binary {
        benchmark: job.guest.name().to_owned(),
        sha256: job.code().sha256.clone(),
        built_with: built_with.map(|(compiler, flags)| (compiler.to_owned(), flags.to_owned())),
    };
    Ok(Record::Profile(Mix::of(&cycles_by_mnemonic(&benchmark.into(), phase, monitor)?), binary))
}
