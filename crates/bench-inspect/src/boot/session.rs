//! Boots a ROM, takes some steps, and sees what the device does.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bench_io::files::FileError;
use bench_io::text::number::grouped;
use bench_measure::device::{RomFile, read_database};
use bench_measure::request::{Interaction, Step};
use bench_measure::run::{ActionEnd, Operated, Operator};
use mc68ez328::{Device, Machine, Picture};
use palmos_hle::{Action, BootError, Handheld};
use serde::Serialize;

use crate::error::{Error, Result};

/// What to boot, and what to do with it.
#[derive(Debug)]
pub struct BootRequest<'a> {
    pub rom: &'a Path,
    pub device: Device,
    pub install: &'a [PathBuf],
    /// Whether to tap through Setup before the steps.
    pub finishes_setup: bool,
    pub interaction: Interaction,
    /// How long it runs after the last step.
    pub duration: Duration,
}

/// A device after its last step.
#[derive(Debug)]
pub struct Booted {
    pub summary: BootSummary,
    /// All that it sent to its serial port.
    pub serial: Vec<u8>,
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
    /// The text that was drawn after Setup.
    output: String,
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
        let mut worked = Worked { handheld, serial: Vec::new(), explain: &failed };
        let mut operator = Operator::new(self.interaction.step_limit);
        // The first application needs time to draw itself before it is worked.
        let first = Step::Wait(Duration::from_secs(if finishes_setup { 2 } else { 0 }));
        let last = Step::Wait(self.duration);
        let mut steps = [&first].into_iter().chain(&self.interaction.steps).chain([&last]);
        steps.try_for_each(|step| operator.take(step, &mut worked))?;

        let (machine, screen) = (worked.handheld.machine(), worked.handheld.machine().screen());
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
            os_rom_sha256: file.sha256.clone(),
            reached_launcher: finishes_setup,
            display_on: screen.is_some(),
            clock_hz: machine.clock().0,
            cycles: machine.now().0,
            instructions: machine.instructions(),
            serial_bytes: worked.serial.len(),
            output: worked.output(),
        };
        if let Some(path) = &self.interaction.screenshot {
            operator.save_screen(path, &mut worked)?;
        }
        Ok(Booted { summary, serial: worked.serial })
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

/// A device that keeps what it sends to its serial port.
struct Worked<'a> {
    handheld: Handheld,
    serial: Vec<u8>,
    explain: &'a dyn Fn(BootError) -> Error,
}

impl Operated for Worked<'_> {
    type Error = Error;

    fn machine(&mut self) -> &mut Machine {
        self.handheld.machine_mut()
    }

    fn output(&self) -> String {
        self.handheld.output()
    }

    fn perform(&mut self, action: Action, limit: Duration) -> Result<ActionEnd> {
        let is_done = self.handheld.perform(action, limit).map_err(|error| match error {
            BootError::UnknownApplication { .. } => Error::Launch(error),
            _ => (self.explain)(error),
        })?;
        self.serial.extend(self.handheld.machine_mut().receive_serial());
        Ok(if is_done { ActionEnd::Done } else { ActionEnd::TimeUp })
    }

    fn screen_at_rest(&self, limit: Duration) -> Option<Picture> {
        let mut copy = self.handheld.clone();
        // The device itself will meet any failure in its turn.
        copy.perform(Action::AwaitRest { polling: limit }, limit).ok();
        copy.machine().screen()
    }
}
