//! The test behind a gate's `constant-time = true`.

use bench_batch::Progress;
use bench_measure::request::Benchmark;
use bench_measure::run::Workload;

use super::layout::leak_summary;
use super::model::{Method, Search};
use super::search::examine;
use super::secrets::Secrets;
use crate::error::{Error, Result, SelectionError};

/// They are needed only where the code declassifies something, or where the secret is typed.
const SECRETS: u32 = 8;

/// One sentence on the workload's leaks, if it has any.
pub fn describe_leaks(workload: Workload, vary: Option<&str>) -> Result<Option<String>> {
    let seed = match &workload {
        Workload::Benchmark(benchmark) => benchmark.seed,
        Workload::Program(_) => Benchmark::DEFAULT_SEED,
    };
    let by = |method| Secrets::new(workload.clone(), vary, method, seed, SECRETS);
    let secrets = match by(Method::Flow) {
        Err(Error::Selection(SelectionError::FlowOfTypedText)) => by(Method::Compare),
        secrets => secrets,
    }?;
    let progress = Progress::new(secrets.planned_runs());
    Ok(leak_summary(&examine(&secrets, &Search::default(), &progress)?))
}
