//! `bench-runner compare`

use std::path::PathBuf;

use bench_gate::compare::{Comparison, SavedResult};
use bench_gate::layout::Layout;

use crate::cli::arguments::CiFormatArgs;
use crate::cli::error::{Outcome, Result};
use crate::cli::overwrite;

/// Set two saved results side by side
///
/// Each is the JSON of `run`, `build` or `exec`, or a baseline. Results are paired by name or, if
/// the files share none and are of one length, in order. It only reports; `check` is the gate.
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:
  bench-runner run arc4 --format json > a.json
  bench-runner run arc4 --set link=bundled --format json > b.json
  bench-runner compare a.json b.json")]
pub(crate) struct Args {
    /// The earlier result
    a: PathBuf,

    /// The later one
    b: PathBuf,

    #[command(flatten)]
    format: CiFormatArgs,
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    overwrite::check(args.format.files(), [&args.a, &args.b])?;
    let comparison =
        Comparison::between(&SavedResult::read(&args.a)?, &SavedResult::read(&args.b)?);
    let title = format!("From A, {}, to B, {}", args.a.display(), args.b.display());
    args.format.write_comparison(
        &comparison,
        &title,
        Layout { sides: ["A", "B"], unchanged: true },
    )?;
    Ok(Outcome::Success)
}
