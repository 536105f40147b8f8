//! `bench-runner check`

use std::path::{Path, PathBuf};

use bench_batch::Progress;
use bench_gate::check::{Gate, GateRun};
use bench_gate::compare::Status;
use bench_gate::layout::Layout;
use bench_gate::{Baseline, MetricLimit};
use bench_inspect::leakage::describe_leaks;
use bench_inspect::profile::Profile;
use bench_io::files::STANDARD_INPUT;
use bench_io::text::warn;
use bench_measure::results::FunctionCycles;
use bench_measure::run::Workload;

use crate::cli::arguments::{CiFormatArgs, EngineArgs, JobsArgs, Renderings};
use crate::cli::error::{Error, Outcome, Result};
use crate::cli::overwrite;

/// Fail if any count has grown since the baseline
///
/// Exits 3 on a regression, a changed output or a forbidden timing leak, and 1 if the baseline or a
/// benchmark is missing.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner check --update
  bench-runner check --limit cycles=0.5% --report junit=cycles.xml
  bench-runner check my-aes 'arc4 palm-v' --explain")]
pub(crate) struct Args {
    /// The entries to check [default: all]; the first may instead be the gate file
    #[arg(value_name = "GATE|NAME")]
    names: Vec<PathBuf>,

    /// The benchmarks [default: bench-gate.toml or, without it, every built-in guest on both Palms]
    #[arg(long, value_name = "FILE")]
    gate: Option<PathBuf>,

    /// The recorded counts
    #[arg(long, value_name = "FILE", default_value = "bench-baseline.toml")]
    baseline: PathBuf,

    /// Record the counts, in place of checking them
    #[arg(long)]
    update: bool,

    /// Name the functions that take more cycles; with --update, record them for every entry
    #[arg(long)]
    explain: bool,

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
    overwrite::check(args.format.files(), gate_and_names(args).0.iter().chain([&args.baseline]))?;
    if args.update {
        return update(args);
    }
    for metric in MetricLimit::contradicted(&args.limit) {
        warn(&format!("--limit gives {metric} several limits; the last is taken"));
    }
    let baseline = Baseline::read(&args.baseline)?;
    let failing = if args.fail_on_improvement { Status::Improved } else { Status::Regressed };
    let mut run = measure(args)?;
    if args.explain {
        run.profile_growth(&baseline, &functions);
    }
    let comparison = run.against(&baseline, failing)?;
    let has_failed = comparison.has_failed();
    let title = if has_failed { "The cycle gate fails" } else { "The cycle gate passes" };
    args.format.write_comparison(&comparison, title, LAYOUT)?;

    match comparison.unchecked() {
        0 => Ok(if has_failed { Outcome::Found } else { Outcome::Success }),
        count => Err(Error::Unchecked { count, baseline: args.baseline.clone() }),
    }
}

/// The reports are written even if the baseline is not.
fn update(args: &Args) -> Result<Outcome> {
    let path = &args.baseline;
    let (old, mut run) = (Baseline::to_be_replaced(path)?, measure(args)?);
    run.profile_for_update(old.as_ref(), args.explain, &functions);
    let recorded = run.baseline(old.as_ref()).and_then(|baseline| baseline.write(path));
    let title = match recorded {
        Ok(()) => format!("Recorded in {}", path.display()),
        Err(_) => "Nothing is recorded".to_owned(),
    };
    let changes = run.changes_from(old.as_ref(), args.explain);
    let renderings = Renderings::of_comparison(&changes, &title, LAYOUT);
    match recorded {
        // On a terminal, the error says all that the table would.
        Err(_) if args.format.is_table() => args.format.write_reports(&renderings)?,
        _ => args.format.write(&renderings)?,
    }
    Ok(recorded.map(|()| Outcome::Success)?)
}

fn functions(workload: &Workload) -> Vec<FunctionCycles> {
    let profile = Profile::of(workload, None, &mut Progress::new(1).share());
    profile.map(|profile| profile.function_cycles()).unwrap_or_default()
}

fn gate_and_names(args: &Args) -> (Option<PathBuf>, &[PathBuf]) {
    match (&args.gate, &args.names[..]) {
        (Some(gate), names) => (Some(gate.clone()), names),
        (None, [first, names @ ..]) if is_gate_file(first) => (Some(first.clone()), names),
        (None, names) => {
            (Some(Gate::DEFAULT_FILE.into()).filter(|path: &PathBuf| path.exists()), names)
        }
    }
}

/// A gate file may have any name, but an entry may be called after its own file.
fn is_gate_file(path: &Path) -> bool {
    let is_entry = || {
        let gate = Gate::read(Some(Gate::DEFAULT_FILE.as_ref()));
        gate.is_ok_and(|gate| gate.lists(&path.to_string_lossy()))
    };
    let is_path = path.components().count() > 1 || path.exists() && !path.is_dir();
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        || path == Path::new(STANDARD_INPUT)
        || is_path && !is_entry()
}

fn measure(args: &Args) -> Result<GateRun> {
    let (engine, (path, names)) = (args.engine.engine()?, gate_and_names(args));
    let gate = Gate::open(path.as_deref())?;
    overwrite::check(args.format.files(), [])?;
    let names: Vec<_> = names.iter().map(|name| name.display().to_string()).collect();
    let mut selection = if names.is_empty() { gate.whole()? } else { gate.named(&names)? };
    selection.cases.iter_mut().for_each(|case| case.override_with(engine, &args.limit));
    let mut run = GateRun::measure(selection, args.jobs.jobs)?;
    run.find_leaks(&|workload, vary| Ok(describe_leaks(workload, vary)?));
    Ok(run)
}
