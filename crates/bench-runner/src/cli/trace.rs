//! `bench-runner trace`

use std::io::{self, BufWriter};

use super::Outcome;
use super::arguments::{BenchmarkArgs, Format, FormatArgs};
use super::subjects::PhaseArgs;
use crate::report::trace::Stream;
use crate::trace::{Selection, trace};
use crate::values;
use crate::{Error, Result};

/// List each instruction of a benchmark or a program, with its clocks
///
/// It takes what `run` or `exec` takes, and covers the time that they count. Its cycles leave out
/// refresh, LCD DMA and idle time.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner trace arc4 --symbol guest_process --registers | head
  bench-runner trace kernel.elf --from 1000 --to 1200 --bus --os")]
pub(super) struct Args {
    #[command(flatten)]
    subject: BenchmarkArgs,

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

fn cycle(text: &str) -> Result<u64, String> {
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
        return Err(Error::Usage("--to must come after --from".into()));
    }
    let subject = args.subject.subject("trace")?;
    let out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let mut stream = Stream::new(out, args.format.format == Format::Json);
    let traced = trace(&subject, &selection, &mut stream);
    // What led up to a fault is still wanted.
    let finished = if traced.is_ok() || stream.has_begun() { stream.finish() } else { Ok(()) };
    traced.and(finished.map_err(Error::writing)).map(|()| Outcome::Success)
}
