//! The emulated device, and what is on it before any guest.

use std::path::Path;
use std::sync::Arc;

use bench_io::files;
use emu_core::AluTiming;
use mc68ez328::Config;
use palmos_hle::{Database, Settings, System};

use super::hardware::Hardware;
use super::rom::RomFile;
use crate::error::{Error, Result};

/// A device with its OS and its files, before any guest is put on it.
#[derive(Clone, Debug, Default)]
pub struct Platform {
    pub settings: Settings,
    pub databases: Vec<Arc<Database>>,
    /// The real Palm OS, in place of the HLE.
    pub rom: Option<RomFile>,
    /// The changes in `settings` that a result compares with the real device.
    pub what_if: Option<Hardware>,
    /// For the whole run, in place of the default limits.
    pub max_cycles: Option<u64>,
}

impl Platform {
    /// The machine under the HLE, with nothing installed.
    pub fn new(machine: Config) -> Self {
        Self { settings: Settings::new(machine), ..Self::default() }
    }

    /// The device with these changes, in place of any earlier ones.
    pub fn with_hardware(mut self, hardware: Hardware) -> Self {
        let machine = &mut self.settings.machine;
        let real = Config::new(machine.device);
        machine.ram_wait_states = hardware.ram_waits.or(real.ram_wait_states);
        machine.rom_wait_states = hardware.rom_waits.or(real.rom_wait_states);
        machine.lcd_line_clocks = if hardware.lcd_off { Some(0) } else { real.lcd_line_clocks };
        machine.lcd_bits_per_pixel = hardware.display_bits;
        self.settings.alu_timing = AluTiming::new(hardware.shift_clocks, hardware.multiply_clocks);
        Self { what_if: (hardware != Hardware::default()).then_some(hardware), ..self }
    }

    /// The same device without any what-if hardware.
    pub(crate) fn real(&self) -> Self {
        self.clone().with_hardware(Hardware::default())
    }

    /// The same device with more memory than it ever had, and so under the HLE.
    pub(crate) fn extended(&self) -> Self {
        let mut platform = Self { rom: None, ..self.clone() };
        platform.settings.machine.extended_memory = true;
        platform
    }

    /// A fresh system, about to run the first instruction of `application`.
    pub fn launch(
        &self,
        application: &Database,
        others: &[Database],
        parameters: Option<&[u8]>,
    ) -> Result<System> {
        let device = self.settings.machine.device;
        let mut system = match &self.rom {
            Some(file) => System::with_rom(self.settings, &file.rom)
                .map_err(|error| Error::run(file.explain(device, error)))?,
            None => System::new(self.settings).map_err(Error::run)?,
        };
        self.install(&mut system)?;
        for database in others.iter().chain([application]) {
            system.install(database).map_err(Error::run)?;
        }
        system.launch(&application.name, parameters).map_err(Error::run)?;
        Ok(system)
    }

    pub(crate) fn install(&self, system: &mut System) -> Result<()> {
        self.databases.iter().try_for_each(|database| system.install(database)).map_err(Error::run)
    }
}

/// Reads a PRC or PDB file.
pub fn read_database(path: &Path) -> Result<Database> {
    Database::parse(&files::read(path)?).map_err(|error| Error::file(path, error))
}
