//! `bench-runner run`

use std::path::{Path, PathBuf};

use super::arguments::{BenchmarkArgs, JobsArgs};
use super::ci_format::{CiFormatArgs, Forms};
use super::progress::Progress;
use super::{Outcome, complain, outputs};
use crate::comparison::{Comparison, Metrics, Row};
use crate::files::{self, Draft};
use crate::job::Job;
use crate::measure::measure;
use crate::report::{self, measurement::Runs};
use crate::{Error, Measurement, Result, batch, sweep};

/// Measure benchmarks, and check their output
///
/// Names, --variant, --device, --clock and --size each take several values, and every combination
/// is measured.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner run ssc2 --clock 16mhz
  bench-runner run ssc2 arc4 seal --clock 16mhz,20mhz --size 2KB,50KB
  bench-runner run arc4 seal --size 1KB..1MB --plot sweep.svg
  bench-runner run arc4 --key 0102030405 --input plain.txt --output cipher.bin")]
pub(super) struct Args {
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
    let written = args.output.iter().chain(&args.plot).chain(args.format.files());
    outputs::check(written, args.benchmarks.files())?;
    let outcomes = match &args.output {
        Some(path) => vec![Ok(measure_into(args, path)?)],
        None => measure_all(args)?,
    };
    let (mut results, mut errors) = (Vec::new(), Vec::new());
    for outcome in outcomes {
        outcome.map_or_else(|error| errors.push(error), |result| results.push(result));
    }
    if !results.is_empty() {
        show(args, &results)?;
    }
    errors.dedup_by_key(|error| error.to_string());
    let last = errors.pop();
    errors.iter().for_each(complain);
    last.map_or(Ok(Outcome::Success), Err)
}

fn show(args: &Args, results: &[Measurement]) -> Result<()> {
    let series = sweep::series(results);
    let fits = series.iter().map(sweep::Series::fit).collect();
    let runs = Runs { results, fits, crossings: sweep::crossings(&series) };
    let rows = results.iter().map(|it| Row {
        notes: Vec::from_iter((!it.verified).then(|| report::measurement::verdict(it))),
        ..Row::measured(it.identity().name(), Metrics::of(it))
    });
    args.format.write(&Forms {
        table: report::measurement::text(results)
            + &report::sweep::text(&runs.fits, &runs.crossings),
        json: report::json(&runs),
        markdown: report::measurement::document(results).markdown(false),
        comparison: &Comparison { results: rows.collect(), notes: Vec::new() },
    })?;
    args.plot.iter().try_for_each(|path| files::write(path, report::sweep::plot(&series)))
}

fn measure_into(args: &Args, path: &Path) -> Result<Measurement> {
    let benchmark = args.benchmarks.single("--output")?;
    let mut draft = Draft::new(path)?;
    let measurement = benchmark.run_with(&mut Progress::new(1).share(), Some(&mut draft))?;
    draft.commit()?;
    Ok(measurement)
}

/// A mistake in any request is reported before the first run starts.
fn measure_all(args: &Args) -> Result<Vec<Result<Measurement>>> {
    let jobs = batch::map(&args.benchmarks.benchmarks()?, args.jobs.jobs, Job::new);
    let jobs = jobs.into_iter().collect::<Result<Vec<_>>>()?;
    if args.plot.is_some() && jobs.iter().all(|job| job.message.len() == jobs[0].message.len()) {
        return Err(Error::Usage("--plot needs several sizes, such as --size 16..16KB".into()));
    }
    let plot_type = args.plot.as_deref().and_then(Path::extension);
    if plot_type.is_some_and(|it| !it.eq_ignore_ascii_case("svg")) {
        return Err(Error::Usage("--plot draws SVG; name a file that ends in .svg".into()));
    }
    let progress = Progress::new(jobs.len());
    Ok(batch::map(&jobs, args.jobs.jobs, |job| measure(job, &mut progress.share(), None)))
}
