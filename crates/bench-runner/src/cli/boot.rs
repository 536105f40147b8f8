//! `bench-runner boot`

use std::path::PathBuf;
use std::time::Duration;

use mc68ez328::{Device, Picture};
use palmos_hle::Handheld;
use serde::Serialize;

use super::arguments::{Format, FormatArgs};
use super::{Outcome, outputs, print, print_json};
use crate::platform::{RomFile, read_database};
use crate::report::Results;
use crate::report::number::grouped;
use crate::steps::{self, Script, Step};
use crate::{Error, Result, files};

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
pub(super) struct Args {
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
    #[arg(long = "do", value_name = "STEPS", value_parser = steps::script)]
    scripts: Vec<Script>,

    /// How long to run after the last step
    #[arg(long, value_name = "N", default_value = "5", value_parser = steps::seconds)]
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

/// What a boot came to.
#[derive(Debug, Serialize)]
struct Boot {
    device: &'static str,
    os_rom_sha256: String,
    reached_launcher: bool,
    display_on: bool,
    clock_hz: u32,
    cycles: u64,
    instructions: u64,
    serial_bytes: usize,
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    outputs::check(
        args.screenshot.iter().chain(&args.serial_out),
        args.install.iter().chain([&args.rom]),
    )?;
    let file = RomFile::read(&args.rom)?;
    let databases = args.install.iter().map(|path| read_database(path));
    let databases = databases.collect::<Result<Vec<_>>>()?;
    let failed = |error| Error::file(&args.rom, file.explain(args.device, error));

    let mut handheld = Handheld::power_on(&file.rom, args.device).map_err(failed)?;
    for database in &databases {
        handheld
            .install(database)
            .map_err(|error| Error::failed(file.explain(args.device, error)))?;
    }
    if !args.no_setup {
        handheld.finish_setup().map_err(failed)?;
    }
    let mut serial = Vec::new();
    let steps = args.scripts.iter().flat_map(|script| &script.0);
    // The first application needs time to draw itself before it is worked.
    let first = Step::Wait(Duration::from_secs(if args.no_setup { 0 } else { 2 }));
    for step in [&first].into_iter().chain(steps).chain([&Step::Wait(args.seconds)]) {
        match step {
            Step::Tap(point) => handheld.tap(*point).map_err(failed)?,
            Step::Press(key) => handheld.press(*key).map_err(failed)?,
            Step::Wait(duration) => handheld.wait(*duration).map_err(failed)?,
            Step::Send(bytes) => handheld.machine_mut().send_serial(bytes),
        }
        serial.extend(handheld.machine_mut().receive_serial());
    }

    let (machine, screen) = (handheld.machine(), handheld.machine().screen());
    // Setup notices a ROM that runs blind on the wrong board. Without it, only the dark screen tells.
    if args.no_setup
        && screen.is_none()
        && let Some(problem) = file.wrong_board(args.device)
    {
        return Err(Error::file(&args.rom, problem));
    }
    if let Some(path) = &args.serial_out {
        files::write(path, &serial)?;
    }
    if let Some(path) = &args.screenshot {
        let dark = "the display is off, so there is no screenshot: the device has not yet \
                    started, or has gone to sleep; change --seconds";
        files::write(path, png(screen.as_ref().ok_or_else(|| Error::failed(dark))?)?)?;
    }
    let boot = Boot {
        device: args.device.name(),
        os_rom_sha256: file.sha256,
        reached_launcher: !args.no_setup,
        display_on: screen.is_some(),
        clock_hz: machine.clock().0,
        cycles: machine.now().0,
        instructions: machine.instructions(),
        serial_bytes: serial.len(),
    };
    match args.format.format {
        Format::Table => print(&text(&boot)),
        Format::Json => print_json(Results { results: &[boot] }),
    }?;
    Ok(Outcome::Success)
}

fn text(boot: &Boot) -> String {
    format!(
        "ROM {:.12} {} on {} at {} Hz.\n{} instructions in {} cycles; the display is {}; \
         {} bytes were sent to the serial port.\n",
        boot.os_rom_sha256,
        if boot.reached_launcher { "reached its launcher" } else { "ran" },
        boot.device,
        grouped(boot.clock_hz),
        grouped(boot.instructions),
        grouped(boot.cycles),
        if boot.display_on { "on" } else { "off" },
        grouped(boot.serial_bytes as u64),
    )
}

fn png(picture: &Picture) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width, picture.height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header().map_err(Error::failed)?;
    writer.write_image_data(picture.pixels.as_flattened()).map_err(Error::failed)?;
    writer.finish().map_err(Error::failed)?;
    Ok(bytes)
}
