//! `bench-runner costs`

use std::path::PathBuf;

use bench_measure::device::RomFile;
use bench_measure::error::Error as MeasureError;
use mc68ez328::Device;

use crate::cli::console::print_verbatim;
use crate::cli::error::{Outcome, Result};

/// Measure what Palm OS's calls and interrupts cost on a ROM, as CSV
///
/// This is the table that runs without --rom are charged from.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner costs --rom palmv.rom
  bench-runner costs --rom iiic.rom --device palm-iiic")]
pub(crate) struct Args {
    /// A dump of the device's flash
    #[arg(long, value_name = "FILE")]
    rom: PathBuf,

    /// The device that the ROM is from: palm-v, palm-vx, palm-iiix or palm-iiic
    #[arg(long, default_value_t)]
    device: Device,
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    let file = RomFile::read(&args.rom)?;
    let failed = |error| MeasureError::file(&args.rom, file.explain(args.device, error));
    print_verbatim(&file.rom.measure_costs_on(args.device).map_err(failed)?)?;
    Ok(Outcome::Success)
}
