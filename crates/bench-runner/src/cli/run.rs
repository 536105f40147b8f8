//! `bench-runner run`

use std::path::{Path, PathBuf};

use super::arguments::{BenchmarkArgs, Format, FormatArgs, JobsArgs};
use super::progress::Progress;
use super::{Outcome, complain, print, print_json};
use crate::files::Draft;
use crate::job::Job;
use crate::measure::measure;
use crate::report::{self, Results};
use crate::{Measurement, Result, batch};

/// Measure benchmarks, and check their output
///
/// Names, --variant, --device, --clock and --size each take several values, and every combination
/// is measured.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner run ssc2 --clock 16mhz
  bench-runner run ssc2 arc4 seal --clock 16mhz,20mhz --size 2KB,50KB
  bench-runner run arc4 --key 0102030405 --input plain.txt --output cipher.bin")]
pub(super) struct Args {
    #[command(flatten)]
    benchmarks: BenchmarkArgs,

    #[command(flatten)]
    jobs: JobsArgs,

    #[command(flatten)]
    format: FormatArgs,

    /// Write the raw ciphertext, digest or result here; a tag follows its ciphertext
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    let outcomes = match &args.output {
        Some(path) => vec![Ok(measure_into(args, path)?)],
        None => measure_all(args)?,
    };
    let (mut results, mut errors) = (Vec::new(), Vec::new());
    for outcome in outcomes {
        outcome.map_or_else(|error| errors.push(error), |result| results.push(result));
    }
    if !results.is_empty() {
        match args.format.format {
            Format::Table => print(&report::measurement::text(&results)),
            Format::Json => print_json(Results { results: &results }),
        }?;
    }
    errors.dedup_by_key(|error| error.to_string());
    let last = errors.pop();
    errors.iter().for_each(complain);
    last.map_or(Ok(Outcome::Success), Err)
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
    let progress = Progress::new(jobs.len());
    Ok(batch::map(&jobs, args.jobs.jobs, |job| measure(job, &mut progress.share(), None)))
}
