//! `bench-runner run`

use std::path::{Path, PathBuf};

use bench_batch::{Progress, parallel_map};
use bench_gate::compare::Comparison;
use bench_gate::layout::Layout;
use bench_io::files::{self, AtomicFile};
use bench_io::formats::json_file::{self, Results};
use bench_measure::request::{Benchmark, Job};
use bench_measure::results::Measurement;
use bench_measure::run::{Invocation, NoMonitor, measure};
use bench_replay::with_published_figure;
use bench_results::execution;
use bench_results::measurement::{self, Runs};
use bench_results::sweep::plot;

use crate::cli::arguments::{BenchmarkArgs, CiFormatArgs, JobsArgs, Renderings, Take};
use crate::cli::console::report_error;
use crate::cli::error::{Outcome, Result, UsageError};
use crate::cli::overwrite;

/// Measure benchmarks, and check their output
///
/// Names, --variant, --device, --clock and --size each take several values, and every combination
/// is measured.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner run ssc2 --clock 16mhz
  bench-runner run ssc2 arc4 seal --clock 16mhz,20mhz --size 2KB,50KB
  bench-runner run arc4 seal --size 1KB..1MB --plot sweep.svg
  bench-runner run --gate bench-gate.toml my-aes
  bench-runner run arc4 --key 0102030405 --input plain.txt --output cipher.bin")]
pub(crate) struct Args {
    #[command(flatten)]
    benchmarks: BenchmarkArgs,

    #[command(flatten)]
    jobs: JobsArgs,

    #[command(flatten)]
    format: CiFormatArgs,

    /// Write the raw ciphertext, digest or result here; a tag follows its ciphertext
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,

    /// Draw the cost of a byte against the size, as SVG; it takes several sizes
    #[arg(long, value_name = "FILE", conflicts_with = "output", help_heading = "Output")]
    plot: Option<PathBuf>,
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    check_outputs(args)?;
    let outcomes = match &args.output {
        Some(path) => vec![Ok(measure_into(args, path)?)],
        None => match args.benchmarks.entries(&args.benchmarks.names, Take::All)? {
            None => measure_all(args, args.benchmarks.benchmarks_of(&args.benchmarks.names)?)?,
            Some(entries) if entries.programs.is_empty() => measure_all(args, entries.benchmarks)?,
            Some(entries) if entries.benchmarks.is_empty() => {
                return execute_all(args, &entries.programs);
            }
            Some(_) => return Err(UsageError::MixedEntries.into()),
        },
    };
    let (mut results, mut errors) = (Vec::new(), Vec::new());
    for outcome in outcomes {
        outcome.map_or_else(
            |error| errors.push(error),
            |result| results.push(with_published_figure(result)),
        );
    }
    if !results.is_empty() {
        show(args, &results)?;
    }
    errors.dedup_by_key(|error| error.to_string());
    let last = errors.pop();
    errors.iter().for_each(report_error);
    last.map_or(Ok(Outcome::Success), Err)
}

/// Worth repeating once sources are built or a gate is read, as they bring further inputs.
fn check_outputs(args: &Args) -> Result<()> {
    let written = args.output.iter().chain(&args.plot).chain(args.format.files());
    overwrite::check(written, args.benchmarks.files())
}

fn show(args: &Args, results: &[Measurement]) -> Result<()> {
    let runs = Runs::new(results);
    let warning = |run: &Measurement| (!run.output_checked).then(|| measurement::verdict(run));
    args.format.write(&Renderings {
        table: runs.text(),
        json: json_file::to_string(&runs),
        markdown: measurement::document(results).markdown(false),
        comparison: &Comparison::of_runs(results, warning),
    })?;
    Ok(args.plot.iter().try_for_each(|path| files::write(path, plot(results)))?)
}

fn measure_into(args: &Args, path: &Path) -> Result<Measurement> {
    let benchmark = args.benchmarks.single("--output")?;
    check_outputs(args)?;
    let mut output = AtomicFile::new(path)?;
    let measurement = benchmark.run_with(&mut Progress::new(1).share(), Some(&mut output))?;
    output.commit()?;
    Ok(measurement)
}

/// Entries that are programs have the results of `exec`.
fn execute_all(args: &Args, programs: &[Invocation]) -> Result<Outcome> {
    if args.plot.is_some() {
        return Err(UsageError::ProgramEntry("--plot").into());
    }
    check_outputs(args)?;
    let results = parallel_map(programs, args.jobs.jobs, |program| program.execute(&mut NoMonitor));
    let results = results.into_iter().collect::<Result<Vec<_>, _>>()?;
    let comparison = &Comparison::of_executions(&results);
    let layout = Layout { sides: ["", "now"], unchanged: true };
    args.format.write(&Renderings {
        table: results.iter().map(execution::text).collect::<Vec<_>>().join("\n"),
        json: json_file::to_string(Results { results: &results }),
        ..Renderings::of_comparison(comparison, "Programs", layout)
    })?;
    Ok(Outcome::Success)
}

/// A mistake in any request is reported before the first run starts.
fn measure_all(args: &Args, asked_for: Vec<Benchmark>) -> Result<Vec<Result<Measurement>>> {
    check_outputs(args)?;
    let mut benchmarks = Vec::new();
    for benchmark in asked_for {
        benchmarks.extend(benchmark.each_operation()?);
    }
    let jobs = parallel_map(&benchmarks, args.jobs.jobs, Job::new);
    let jobs = jobs.into_iter().collect::<Result<Vec<_>, _>>()?;
    if args.plot.is_some()
        && jobs.iter().all(|job| job.message.length() == jobs[0].message.length())
    {
        return Err(UsageError::PlotOfOneSize.into());
    }
    let plot_type = args.plot.as_deref().and_then(Path::extension);
    if plot_type.is_some_and(|extension| !extension.eq_ignore_ascii_case("svg")) {
        return Err(UsageError::PlotNotSvg.into());
    }
    let progress = Progress::new(jobs.len());
    Ok(parallel_map(&jobs, args.jobs.jobs, |job| Ok(measure(job, &mut progress.share(), None)?)))
}
