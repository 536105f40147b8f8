//! `bench-runner boot`

use std::path::PathBuf;
use std::time::Duration;

use bench_inspect::boot::BootRequest;
use bench_io::files;
use bench_io::formats::json_file::Results;
use bench_measure::request::parse_seconds;
use mc68ez328::Device;

use crate::cli::arguments::{FormatArgs, InteractionArgs};
use crate::cli::error::{Outcome, Result};

/// Boot a Palm OS ROM to its launcher, work it, and save its screen
///
/// Setup is tapped through first. All times are emulated.
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  bench-runner boot --rom palmv.rom --screenshot launcher.png
  bench-runner boot --rom iiic.rom --device palm-iiic --screenshot colour.png
  bench-runner boot --rom palmv.rom --do 'launch Calculator; tap 20,60' --screenshot calc.png")]
pub(crate) struct Args {
    /// A dump of the device's flash
    #[arg(long, value_name = "FILE")]
    rom: PathBuf,

    /// The device that the ROM is from: palm-v, palm-vx, palm-iiix or palm-iiic
    #[arg(long, default_value_t)]
    device: Device,

    /// A PRC or PDB file to put on the device
    #[arg(long, value_name = "FILE")]
    install: Vec<PathBuf>,

    /// Leave Setup to --do
    #[arg(long)]
    no_setup: bool,

    /// How long to run after the last step
    #[arg(long, value_name = "N", default_value = "5", value_parser = parse_seconds)]
    seconds: Duration,

    #[command(flatten)]
    interaction: InteractionArgs,

    /// Save what the device sent to its serial port
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    serial_out: Option<PathBuf>,

    #[command(flatten)]
    format: FormatArgs,
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    let inputs = args.install.iter().chain([&args.rom]);
    let request = BootRequest {
        rom: &args.rom,
        device: args.device,
        install: &args.install,
        finishes_setup: !args.no_setup,
        interaction: args.interaction.interaction(&args.serial_out, inputs)?,
        duration: args.seconds,
    };
    let booted = request.run()?;
    if let Some(path) = &args.serial_out {
        files::write(path, &booted.serial)?;
    }
    args.format.print(Results { results: &[&booted.summary] }, || booted.summary.text())?;
    Ok(Outcome::Success)
}
