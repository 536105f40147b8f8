//! The emulated device, and what is on it before any guest.

use std::path::Path;
use std::sync::Arc;

use mc68ez328::Device;
use palmos_hle::{Database, Rom, Settings, System};
use sha2::{Digest, Sha256};

use crate::{Error, Hardware, Result, files};

#[derive(Clone, Debug, Default)]
pub(crate) struct Platform {
    pub(crate) settings: Settings,
    pub(crate) databases: Vec<Arc<Database>>,
    /// The real Palm OS, in place of the HLE.
    pub(crate) rom: Option<RomFile>,
    /// The changes in `settings` that a result compares with the real device.
    pub(crate) what_if: Option<Hardware>,
    /// For the whole run, in place of the default limits.
    pub(crate) max_cycles: Option<u64>,
}

impl Platform {
    /// A fresh system, about to run the first instruction of `application`.
    pub(crate) fn launch(
        &self,
        application: &Database,
        others: &[Database],
        parameters: Option<&[u8]>,
    ) -> Result<System> {
        let device = self.settings.machine.device;
        let mut system = match &self.rom {
            Some(file) => System::with_rom(self.settings, &file.rom)
                .map_err(|error| Error::failed(file.explain(device, error)))?,
            None => System::new(self.settings).map_err(Error::failed)?,
        };
        self.install(&mut system)?;
        for database in others.iter().chain([application]) {
            system.install(database).map_err(Error::failed)?;
        }
        system.launch(&application.name, parameters).map_err(Error::failed)?;
        Ok(system)
    }

    pub(crate) fn install(&self, system: &mut System) -> Result<()> {
        self.databases
            .iter()
            .try_for_each(|database| system.install(database))
            .map_err(Error::failed)
    }
}

/// Reads a PRC or PDB file.
pub(crate) fn read_database(path: &Path) -> Result<Database> {
    Database::parse(&files::read(path)?).map_err(|error| Error::file(path, error))
}

/// A Palm OS ROM, and what identifies it in a result.
#[derive(Clone, Debug)]
pub(crate) struct RomFile {
    pub(crate) rom: Rom,
    pub(crate) sha256: String,
}

impl RomFile {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path)?;
        let rom = Rom::parse(&bytes).map_err(|error| Error::file(path, error))?;
        Ok(Self { rom, sha256: hex::encode(Sha256::digest(&bytes)) })
    }

    /// What to say of a failure to start on `device`: that the board is wrong, if it is.
    pub(crate) fn explain(&self, device: Device, error: impl ToString) -> String {
        self.wrong_board(device).unwrap_or_else(|| error.to_string())
    }

    /// The complaint, if this ROM boots on other boards only. Finding out means booting them all.
    pub(crate) fn wrong_board(&self, device: Device) -> Option<String> {
        if self.rom.boots_on(device) {
            return None;
        }
        let boards = Device::ALL.iter().filter(|&&other| other == other.board());
        let fitting = boards.filter(|&&board| self.rom.boots_on(board));
        let flags: Vec<_> = fitting.map(|board| format!("--device {board}")).collect();
        let (board, remedy) = (device.board(), flags.join(" or "));
        (!flags.is_empty())
            .then(|| format!("the ROM does not start on the {board} board: give {remedy}"))
    }
}
