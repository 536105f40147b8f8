//! `bench-runner list`

use bench_measure::error::Error as MeasureError;
use bench_results::catalogue::Listing;

use crate::cli::arguments::FormatArgs;
use crate::cli::error::{Outcome, Result};

/// Show the built-in benchmarks, or the options of some
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:\n  bench-runner list\n  bench-runner list ssc2")]
pub(crate) struct Args {
    /// Benchmarks to show in full
    #[arg(value_name = "NAME")]
    names: Vec<String>,

    #[command(flatten)]
    format: FormatArgs,
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    let listing = Listing::of(&args.names).map_err(MeasureError::from)?;
    args.format.print(&listing, || listing.text())?;
    Ok(Outcome::Success)
}
