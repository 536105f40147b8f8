//! A real Palm OS ROM, to run in place of the HLE.

use std::path::Path;

use bench_io::files;
use mc68ez328::Device;
use palmos_hle::Rom;
use sha2::{Digest, Sha256};

use crate::error::{Error, Result, StartError};

/// A Palm OS ROM, and what identifies it in a result.
#[derive(Clone, Debug)]
pub struct RomFile {
    pub rom: Rom,
    pub sha256: String,
}

impl RomFile {
    /// Reads a dump of a device's flash.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path)?;
        let rom = Rom::parse(&bytes).map_err(|error| Error::file(path, error))?;
        Ok(Self { rom, sha256: hex::encode(Sha256::digest(&bytes)) })
    }

    /// Why the ROM failed to start on `device`: that the board is wrong if it is, or else `error`.
    pub fn explain(&self, device: Device, error: impl Into<StartError>) -> StartError {
        self.wrong_board(device).unwrap_or_else(|| error.into())
    }

    /// The error, if this ROM boots on other boards only. Finding out means booting them all.
    pub fn wrong_board(&self, device: Device) -> Option<StartError> {
        if self.rom.boots_on(device) {
            return None;
        }
        let boards = Device::ALL.iter().copied().filter(|&other| other == other.board());
        let fitting: Vec<_> = boards.filter(|&board| self.rom.boots_on(board)).collect();
        (!fitting.is_empty()).then(|| StartError::WrongBoard { board: device.board(), fitting })
    }
}
