//! `bench-runner check`

use std::path::PathBuf;

use super::arguments::{EngineArgs, JobsArgs};
use super::ci_format::CiFormatArgs;
use super::progress::Progress;
use super::{Outcome, outputs};
use crate::comparison::{Limit, Status};
use crate::gate::{self, Baseline, Findings};
use crate::report::comparison::Layout;
use crate::report::number::counted;
use crate::{Error, Result, batch};

const DEFAULT_GATE: &str = "bench-gate.toml";

/// Fail if any count has grown since the baseline
///
/// Exits 3 on a regression or a changed output, and 1 if the baseline or a benchmark is missing.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner check --update
  bench-runner check --limit cycles=0.5% --report junit=cycles.xml")]
pub(super) struct Args {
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
    #[arg(long, value_name = "METRIC=AMOUNT", value_parser = limit, value_delimiter = ',')]
    limit: Vec<(usize, Limit)>,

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

fn limit(text: &str) -> Result<(usize, Limit), String> {
    let (metric, amount) =
        text.split_once('=').ok_or("write METRIC=AMOUNT, such as cycles=0.5%")?;
    Limit::parse(metric, amount)
}

const LAYOUT: Layout = Layout { sides: ["baseline", "now"], unchanged: false };

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    outputs::check(args.format.files(), gate_file(args).iter().chain([&args.baseline]))?;
    if args.update {
        return update(args);
    }
    let baseline = Baseline::read(&args.baseline)?;
    let failing = if args.fail_on_improvement { Status::Improved } else { Status::Regressed };
    let comparison = measure(args)?.against(&baseline, failing)?;
    let has_failed = comparison.results.iter().any(|row| row.failed);
    let title = if has_failed { "The cycle gate fails" } else { "The cycle gate passes" };
    args.format.write_comparison(&comparison, title, LAYOUT)?;

    match comparison.results.iter().filter(|row| row.status >= Status::Missing).count() {
        0 => Ok(if has_failed { Outcome::Found } else { Outcome::Success }),
        count => Err(Error::Failed(format!(
            "{} missing or without a result, so not checked against {}",
            counted(count as u64, "benchmark"),
            args.baseline.display()
        ))),
    }
}

fn update(args: &Args) -> Result<Outcome> {
    let path = &args.baseline;
    let (old, findings) = (Baseline::outgoing(path)?, measure(args)?);
    findings.baseline()?.write(path)?;
    let title = format!("Recorded in {}", path.display());
    args.format.write_comparison(&findings.changes_from(old.as_ref()), &title, LAYOUT)?;
    Ok(Outcome::Success)
}

fn gate_file(args: &Args) -> Option<PathBuf> {
    args.gate.clone().or(Some(PathBuf::from(DEFAULT_GATE)).filter(|path| path.exists()))
}

fn measure(args: &Args) -> Result<Findings> {
    let (engine, mut cases) = (args.engine.engine()?, gate::cases(gate_file(args).as_deref())?);
    for case in &mut cases {
        case.benchmark.platform.settings.engine = engine;
        args.limit.iter().for_each(|&(metric, limit)| case.limits[metric] = Some(limit));
    }
    let progress = Progress::new(cases.len());
    let findings = batch::map(&cases, args.jobs.jobs, |case| case.measure(&mut progress.share()));
    Findings::new(findings.into_iter().collect::<Result<_>>()?)
}
