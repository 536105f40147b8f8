//! `bench-runner exec`

use std::path::PathBuf;

use bench_batch::parallel_map;
use bench_io::formats::json_file::Results;
use bench_measure::device::{Platform, RomFile};
use bench_measure::run::{Invocation, NoMonitor, Program};
use bench_results::execution;

use crate::cli::arguments::{
    FormatArgs, InteractionArgs, JobsArgs, PlatformArgs, check_screenshots,
};
use crate::cli::error::{Outcome, Result};

/// Run an ELF program or a PRC application, and count its cycles
///
/// An ELF file is loaded at its link addresses, and its entry point is called as a subroutine.
/// With --rom, an application runs under the real Palm OS until it ends or the last step is taken.
/// Without steps, the run ends when the application waits for input.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner exec kernel.elf --device ideal
  bench-runner exec App.prc --install MathLib.prc
  bench-runner exec App.prc --rom palmv.rom --do 'tap 80,150; until Done' --screenshot done.png")]
pub(crate) struct Args {
    /// The program
    file: PathBuf,

    #[command(flatten)]
    platform: PlatformArgs,

    /// Run an application under the real Palm OS in this ROM, from the same device
    #[arg(long, value_name = "FILE", help_heading = "Device")]
    rom: Option<PathBuf>,

    #[command(flatten)]
    interaction: InteractionArgs,

    #[command(flatten)]
    jobs: JobsArgs,

    #[command(flatten)]
    format: FormatArgs,
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    let (program, platforms) = (Program::from_file(&args.file)?, args.platform.platforms()?);
    let inputs = args.platform.install.iter().chain(&args.rom).chain([&args.file]);
    let interaction = args.interaction.interaction([], inputs)?;
    check_screenshots(&interaction, platforms.len())?;
    let rom = args.rom.as_deref().map(RomFile::read).transpose()?;
    let results = parallel_map(&platforms, args.jobs.jobs, |platform| {
        let platform = Platform { rom: rom.clone(), ..platform.clone() };
        let invocation = Invocation::new(program.clone(), platform);
        invocation.with_interaction(interaction.clone()).execute(&mut NoMonitor)
    });
    let results = results.into_iter().collect::<Result<Vec<_>, _>>()?;
    let text = || results.iter().map(execution::text).collect::<Vec<_>>().join("\n");
    args.format.print(Results { results: &results }, text)?;
    Ok(Outcome::Success)
}
