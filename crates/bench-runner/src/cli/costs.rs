//! `bench-runner costs`

use std::path::PathBuf;

use super::{Outcome, print_verbatim};
use crate::platform::RomFile;
use crate::{Error, Result};

/// Measure what Palm OS's calls and interrupts cost on a ROM, as CSV
///
/// This is the table that runs without --rom are charged from.
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:
  bench-runner costs --rom palmv.rom")]
pub(super) struct Args {
    /// A dump of a Palm V's flash
    #[arg(long, value_name = "FILE")]
    rom: PathBuf,
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    let table = RomFile::read(&args.rom)?.rom.measure_costs();
    print_verbatim(&table.map_err(|error| Error::file(&args.rom, error))?)?;
    Ok(Outcome::Success)
}
