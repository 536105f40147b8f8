//! `bench-runner check`

use std::path::PathBuf;

use bench_gate::check::{GateRun, cases};
use bench_gate::compare::Status;
use bench_gate::layout::Layout;
use bench_gate::{Baseline, MetricLimit};

use crate::cli::arguments::{CiFormatArgs, EngineArgs, JobsArgs};
use crate::cli::error::{Error, Outcome, Result};
use crate::cli::overwrite;

const DEFAULT_GATE: &str = "bench-gate.toml";

/// Fail if any count has grown since the baseline
///
/// Exits 3 on a regression or a changed output, and 1 if the baseline or a benchmark is missing.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner check --update
  bench-runner check --limit cycles=0.5% --report junit=cycles.xml")]
pub(crate) struct Args {
    /// The benchmarks [default: bench-gate.toml or, without it, every built-in guest on both Palms]
    #[arg(value_name = "GATE")]
    gate: Option<PathBuf>,

    /// The recorded counts
    #[arg(long, value_name = "FILE", default_value = "bench-baseline.toml")]
    baseline: PathBuf,

    /// Record the counts, in place of checking them
    #[arg(long)]
    update: bool,

    /// Let cycles, stack, heap or code move by a count or a share, whatever the gate says
    #[arg(long, value_name = "METRIC=AMOUNT", value_delimiter = ',')]
    limit: Vec<MetricLimit>,

    /// Fail on an improvement too, so that the baseline keeps up
    #[arg(long, conflicts_with = "update")]
    fail_on_improvement: bool,

    #[command(flatten)]
    engine: EngineArgs,

    #[command(flatten)]
    jobs: JobsArgs,

    #[command(flatten)]
    format: CiFormatArgs,
}

const LAYOUT: Layout = Layout { sides: ["baseline", "now"], unchanged: false };

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    overwrite::check(args.format.files(), gate_file(args).iter().chain([&args.baseline]))?;
    if args.update {
        return update(args);
    }
    let baseline = Baseline::read(&args.baseline)?;
    let failing = if args.fail_on_improvement { Status::Improved } else { Status::Regressed };
    let comparison = measure(args)?.against(&baseline, failing)?;
    let has_failed = comparison.has_failed();
    let title = if has_failed { "The cycle gate fails" } else { "The cycle gate passes" };
    args.format.write_comparison(&comparison, title, LAYOUT)?;

    match comparison.unchecked() {
        0 => Ok(if has_failed { Outcome::Found } else { Outcome::Success }),
        count => Err(Error::Unchecked { count, baseline: args.baseline.clone() }),
    }
}

fn update(args: &Args) -> Result<Outcome> {
    let path = &args.baseline;
    let (old, run) = (Baseline::to_be_replaced(path)?, measure(args)?);
    run.baseline()?.write(path)?;
    let title = format!("Recorded in {}", path.display());
    args.format.write_comparison(&run.changes_from(old.as_ref()), &title, LAYOUT)?;
    Ok(Outcome::Success)
}

fn gate_file(args: &Args) -> Option<PathBuf> {
    args.gate.clone().or(Some(PathBuf::from(DEFAULT_GATE)).filter(|path| path.exists()))
}

fn measure(args: &Args) -> Result<GateRun> {
    let (engine, cases) = (args.engine.engine()?, cases(gate_file(args).as_deref())?);
    let cases: Vec<_> =
        cases.into_iter().map(|case| case.overridden(engine, &args.limit)).collect();
    Ok(GateRun::measure(&cases, args.jobs.jobs)?)
}
