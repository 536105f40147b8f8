//! `bench-runner exec`

use std::path::PathBuf;

use bench_batch::parallel_map;
use bench_io::formats::json_file::Results;
use bench_measure::run::{NoMonitor, Program};
use bench_results::execution;

use crate::cli::arguments::{FormatArgs, JobsArgs, PlatformArgs};
use crate::cli::error::{Outcome, Result};

/// Run an ELF program or a PRC application to its end, and count its cycles
///
/// An ELF file is loaded at its link addresses, and its entry point is called as a subroutine.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner exec kernel.elf --device ideal
  bench-runner exec App.prc --install MathLib.prc")]
pub(crate) struct Args {
    /// The program
    file: PathBuf,

    #[command(flatten)]
    platform: PlatformArgs,

    #[command(flatten)]
    jobs: JobsArgs,

    #[command(flatten)]
    format: FormatArgs,
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    let (program, platforms) = (Program::from_file(&args.file)?, args.platform.platforms()?);
    let results = parallel_map(&platforms, args.jobs.jobs, |platform| {
        program.execute(platform, &mut NoMonitor)
    });
    let results = results.into_iter().collect::<Result<Vec<_>, _>>()?;
    let text = || results.iter().map(execution::text).collect::<Vec<_>>().join("\n");
    args.format.print(Results { results: &results }, text)?;
    Ok(Outcome::Success)
}
