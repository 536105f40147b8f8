//! `bench-runner compare`

use std::path::PathBuf;

use super::ci_format::CiFormatArgs;
use super::{Outcome, outputs};
use crate::Result;
use crate::comparison::Comparison;
use crate::report::comparison::Layout;
use crate::saved::Saved;

/// Set two saved results side by side
///
/// Each is the JSON of `run`, `build` or `exec`, or a baseline. Results are paired by name or, if
/// the files share none and are of one length, in order. It only reports; `check` is the gate.
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:
  bench-runner run arc4 --format json > a.json
  bench-runner run arc4 --set link=bundled --format json > b.json
  bench-runner compare a.json b.json")]
pub(super) struct Args {
    /// The earlier result
    a: PathBuf,

    /// The later one
    b: PathBuf,

    #[command(flatten)]
    format: CiFormatArgs,
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    outputs::check(args.format.files(), [&args.a, &args.b])?;
    let comparison = Comparison::between(&Saved::read(&args.a)?, &Saved::read(&args.b)?);
    let title = format!("From A, {}, to B, {}", args.a.display(), args.b.display());
    args.format.write_comparison(
        &comparison,
        &title,
        Layout { sides: ["A", "B"], unchanged: true },
    )?;
    Ok(Outcome::Success)
}
