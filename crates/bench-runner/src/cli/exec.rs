//! `bench-runner exec`

use std::path::PathBuf;

use super::arguments::{Format, FormatArgs, JobsArgs, PlatformArgs};
use super::{Outcome, print, print_json};
use crate::measure::Unwatched;
use crate::program::Program;
use crate::report::{Results, execution};
use crate::{Result, batch};

/// Run an ELF program or a PRC application to its end, and count its cycles
///
/// An ELF file is loaded at its link addresses, and its entry point is called as a subroutine.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner exec kernel.elf --device ideal
  bench-runner exec App.prc --install MathLib.prc")]
pub(super) struct Args {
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
    let results = batch::map(&platforms, args.jobs.jobs, |it| program.execute(it, &mut Unwatched));
    let results = results.into_iter().collect::<Result<Vec<_>>>()?;
    match args.format.format {
        Format::Table => print(&results.iter().map(execution::text).collect::<Vec<_>>().join("\n")),
        Format::Json => print_json(Results { results: &results }),
    }?;
    Ok(Outcome::Success)
}
