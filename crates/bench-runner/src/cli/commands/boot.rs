//! `bench-runner boot`

use std::path::PathBuf;
use std::time::Duration;

use bench_inspect::boot::{BootRequest, Step, Steps, parse_seconds, parse_steps};
use bench_io::files;
use bench_io::formats::json_file::Results;
use mc68ez328::Device;

use crate::cli::arguments::FormatArgs;
use crate::cli::error::{Outcome, Result};
use crate::cli::overwrite;

/// Boot a Palm OS ROM to its launcher, work it, and save its screen
///
/// Setup is tapped through first. All times are emulated.
#[derive(clap::Args, Debug)]
#[command(after_help = "Steps for --do:
  tap X,Y       in pixels from the top left; the writing area is rows 160 to 219
  press KEY     datebook, address, todo, memo, up, down, power, contrast or hotsync
  wait SECONDS
  send FILE     its bytes, to the serial port

Examples:
  bench-runner boot --rom palmv.rom --screenshot launcher.png
  bench-runner boot --rom iiic.rom --device palm-iiic --screenshot colour.png
  bench-runner boot --rom palmv.rom --do 'tap 76,28; tap 20,60' --screenshot calc.png")]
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

    /// Steps to take, separated by semicolons
    #[arg(long = "do", value_name = "STEPS", value_parser = parse_steps)]
    scripts: Vec<Steps>,

    /// How long to run after the last step
    #[arg(long, value_name = "N", default_value = "5", value_parser = parse_seconds)]
    seconds: Duration,

    /// Save the screen at the end as a PNG
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    screenshot: Option<PathBuf>,

    /// Save what the device sent to its serial port
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    serial_out: Option<PathBuf>,

    #[command(flatten)]
    format: FormatArgs,
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    overwrite::check(
        args.screenshot.iter().chain(&args.serial_out),
        args.install.iter().chain([&args.rom]),
    )?;
    let steps = args.scripts.iter().flat_map(|steps| steps.0.iter().cloned());
    let request = BootRequest {
        rom: &args.rom,
        device: args.device,
        install: &args.install,
        finishes_setup: !args.no_setup,
        steps: steps.chain([Step::Wait(args.seconds)]).collect(),
    };
    let booted = request.run()?;
    if let Some(path) = &args.serial_out {
        files::write(path, &booted.serial)?;
    }
    if let Some(path) = &args.screenshot {
        files::write(path, booted.screenshot()?)?;
    }
    args.format.print(Results { results: &[&booted.summary] }, || booted.summary.text())?;
    Ok(Outcome::Success)
}
