//! `bench-runner debug`

use bench_inspect::debug::serve_gdb;
use bench_io::formats::json_file::Results;
use bench_io::text::note;
use bench_measure::run::RunResult;
use bench_replay::with_published_figure;
use bench_results::{execution, measurement};

use crate::cli::arguments::{FormatArgs, WorkloadArgs};
use crate::cli::error::{Outcome, Result};

/// Run a benchmark or a program under GDB
///
/// It takes what `run` or `exec` takes, waits on this machine's loopback address, and says how to
/// start GDB with the symbols in place. In GDB, `monitor cycles` reads the clock.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner debug arc4
  bench-runner debug kernel.elf --port 1234")]
pub(crate) struct Args {
    #[command(flatten)]
    workload: WorkloadArgs,

    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N", help_heading = "Host")]
    port: Option<u16>,

    #[command(flatten)]
    format: FormatArgs,
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    let debugged = serve_gdb(&args.workload.workload("debug")?, args.port.unwrap_or(0), note)?;
    if debugged.was_changed {
        note("GDB has changed registers or memory, so these counts may not be those of `run`.");
    }
    match debugged.result {
        RunResult::Measured(run) => {
            let results = &[with_published_figure(*run)];
            args.format.print(Results { results }, || measurement::text(results))
        }
        RunResult::Executed(run) => {
            args.format.print(Results { results: &[&run] }, || execution::text(&run))
        }
    }?;
    Ok(Outcome::Success)
}
