//! Boots a ROM, takes some steps, and sees what the device does.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bench_io::files::FileError;
use bench_io::text::number::grouped;
use bench_measure::device::{RomFile, read_database};
use mc68ez328::{Device, Picture};
use palmos_hle::{BootError, Handheld};
use serde::Serialize;

use super::steps::Step;
use crate::error::{Error, Result};

/// What to boot, and what to do with it.
#[derive(Debug)]
pub struct BootRequest<'a> {
    pub rom: &'a Path,
    pub device: Device,
    pub install: &'a [PathBuf],
    /// Whether to tap through Setup before the steps.
    pub finishes_setup: bool,
    pub steps: Vec<Step>,
}

/// A device after its last step.
#[derive(Debug)]
pub struct Booted {
    pub summary: BootSummary,
    /// All that it sent to its serial port.
    pub serial: Vec<u8>,
    screen: Option<Picture>,
}

/// What a boot came to. The fields are those of `--format json`.
#[derive(Debug, Serialize)]
pub struct BootSummary {
    device: &'static str,
    os_rom_sha256: String,
    reached_launcher: bool,
    display_on: bool,
    clock_hz: u32,
    cycles: u64,
    instructions: u64,
    serial_bytes: usize,
}

impl BootRequest<'_> {
    /// Boots the ROM, and takes the steps.
    pub fn run(&self) -> Result<Booted> {
        let Self { device, finishes_setup, .. } = *self;
        let file = RomFile::read(self.rom)?;
        let databases = self.install.iter().map(|path| read_database(path));
        let databases = databases.collect::<Result<Vec<_>, _>>()?;
        let failed = |error| Error::Rom(FileError::new(self.rom, file.explain(device, error)));

        let mut handheld = Handheld::power_on(&file.rom, device).map_err(failed)?;
        for database in &databases {
            handheld
                .install(database)
                .map_err(|error| Error::Install(file.explain(device, error)))?;
        }
        if finishes_setup {
            handheld.finish_setup().map_err(failed)?;
        }
        let serial = self.take_steps(&mut handheld).map_err(failed)?;

        let (machine, screen) = (handheld.machine(), handheld.machine().screen());
        // Setup notices a ROM that runs blind on the wrong board. Without it, only the dark screen
        // tells.
        if !finishes_setup
            && screen.is_none()
            && let Some(problem) = file.wrong_board(device)
        {
            return Err(Error::Rom(FileError::new(self.rom, problem)));
        }
        let summary = BootSummary {
            device: device.name(),
            os_rom_sha256: file.sha256,
            reached_launcher: finishes_setup,
            display_on: screen.is_some(),
            clock_hz: machine.clock().0,
            cycles: machine.now().0,
            instructions: machine.instructions(),
            serial_bytes: serial.len(),
        };
        Ok(Booted { summary, serial, screen })
    }

    /// Returns what the device sent to its serial port meanwhile.
    fn take_steps(&self, handheld: &mut Handheld) -> Result<Vec<u8>, BootError> {
        // The first application needs time to draw itself before it is worked.
        let first = Step::Wait(Duration::from_secs(if self.finishes_setup { 2 } else { 0 }));
        let mut serial = Vec::new();
        for step in [&first].into_iter().chain(&self.steps) {
            match step {
                Step::Tap(point) => handheld.tap(*point)?,
                Step::Press(key) => handheld.press(*key)?,
                Step::Wait(duration) => handheld.wait(*duration)?,
                Step::Send(bytes) => handheld.machine_mut().send_serial(bytes),
            }
            serial.extend(handheld.machine_mut().receive_serial());
        }
        Ok(serial)
    }
}

impl BootSummary {
    /// The summary for a terminal.
    pub fn text(&self) -> String {
        format!(
            "ROM {:.12} {} on {} at {} Hz.\n{} instructions in {} cycles; the display is {}; \
             {} bytes were sent to the serial port.\n",
            self.os_rom_sha256,
            if self.reached_launcher { "reached its launcher" } else { "ran" },
            self.device,
            grouped(self.clock_hz),
            grouped(self.instructions),
            grouped(self.cycles),
            if self.display_on { "on" } else { "off" },
            grouped(self.serial_bytes as u64),
        )
    }
}

impl Booted {
    /// The screen as a PNG file.
    pub fn screenshot(&self) -> Result<Vec<u8>> {
        let picture = self.screen.as_ref().ok_or(Error::DisplayOff)?;
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, picture.width, picture.height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(picture.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}
