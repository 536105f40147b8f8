//! `bench-runner trace`

use std::io;

use bench_inspect::trace::{Selection, write_trace};
use bench_measure::error::ValueError;
use bench_measure::request::values;

use crate::cli::arguments::{Format, FormatArgs, PhaseArgs, WorkloadArgs};
use crate::cli::error::{Outcome, Result, UsageError};

/// List each instruction of a benchmark or a program, with its clocks
///
/// It takes what `run` or `exec` takes, and covers the time that they count. Its cycles leave out
/// refresh, LCD DMA and idle time.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner trace arc4 --symbol guest_process --registers | head
  bench-runner trace kernel.elf --from 1000 --to 1200 --bus --os")]
pub(crate) struct Args {
    #[command(flatten)]
    workload: WorkloadArgs,

    #[command(flatten, next_help_heading = "Output")]
    phase: PhaseArgs,

    /// Only the instructions of these functions
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    symbol: Vec<String>,

    /// Start at this cycle
    #[arg(long, value_name = "CYCLE", default_value_t = 0, value_parser = cycle)]
    from: u64,

    /// Stop before this cycle
    #[arg(long, value_name = "CYCLE", value_parser = values::cycles)]
    to: Option<u64>,

    /// Add each read and write on the bus
    #[arg(long)]
    bus: bool,

    /// Add OS calls and interrupts
    #[arg(long)]
    os: bool,

    /// Add the registers that each instruction changes
    #[arg(long)]
    registers: bool,

    #[command(flatten)]
    format: FormatArgs,
}

fn cycle(text: &str) -> Result<u64, ValueError> {
    if text.trim() == "0" { Ok(0) } else { values::cycles(text) }
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    let selection = Selection {
        phase: args.phase.phase(),
        cycles: args.from..args.to.unwrap_or(u64::MAX),
        symbols: args.symbol.iter().map(|name| name.trim().to_owned()).collect(),
        os: args.os,
        bus: args.bus,
        registers: args.registers,
    };
    if selection.cycles.is_empty() {
        return Err(UsageError::EmptyTrace.into());
    }
    let workload = args.workload.workload("trace")?;
    write_trace(
        &workload,
        &selection,
        &mut io::stdout().lock(),
        args.format.format == Format::Json,
    )?;
    Ok(Outcome::Success)
}
