//! Says in words what was run.

use bench_io::text::number::{counted, size};
use bench_measure::guest::Phase;
use bench_measure::results::{ResultName, device_label};
use bench_measure::run::RunResult;

/// The guest with any options that were set, and its variant; or the program.
pub(crate) fn name_and_variant(result: &RunResult) -> (String, Option<String>) {
    match result {
        RunResult::Measured(run) => (ResultName::of(run).label(), Some(run.variant.to_string())),
        RunResult::Executed(run) => (run.program.clone(), None),
    }
}

/// `arc4, paper variant, 2 KB, on palm-v`
pub(crate) fn title(result: &RunResult, phase: Option<Phase>) -> String {
    let run = match result {
        RunResult::Executed(run) => {
            return format!("{}, on {}", run.program, device_label(&run.device, run.what_if));
        }
        RunResult::Measured(run) => run,
    };
    let parts = [
        Some(format!("{}, {} variant", ResultName::of(run).label(), run.variant)),
        (run.bytes > 0).then(|| size(run.bytes)),
        (run.calls > 1).then(|| counted(run.calls, "call")),
        (run.samples.len() > 1).then(|| format!("the sum of {} samples", run.samples.len())),
        phase.map(|phase| {
            if phase == Phase::Setup { "set-up only" } else { "bulk work only" }.into()
        }),
        (!run.output_checked)
            .then(|| if run.verified { "output not checked" } else { "output unverified" }.into()),
        Some(format!("on {}", device_label(&run.device, run.what_if))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
