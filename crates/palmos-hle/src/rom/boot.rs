//! A ROM, and the boards that have been booted from it.

use std::fmt;
use std::sync::{Arc, OnceLock};

use mc68ez328::{Config, Device, Machine};

use super::attendant::Attendant;
use super::{Handheld, RomError, image};
use crate::BootError;

/// A Palm OS ROM. Copies are cheap, and share the work of booting it.
#[derive(Clone)]
pub struct Rom {
    flash: Arc<[u8]>,
    /// Each board at its launcher, by its place among the devices.
    booted: Arc<[OnceLock<Result<Handheld, BootError>>; Device::ALL.len()]>,
}

impl Rom {
    /// Reads a dump, with or without the small ROM.
    pub fn parse(bytes: &[u8]) -> Result<Self, RomError> {
        Ok(Self { flash: image::lay_out(bytes)?.into(), booted: Arc::default() })
    }

    /// Whether this ROM reaches its launcher on the device's board.
    pub fn boots_on(&self, device: Device) -> bool {
        self.booted(device).is_ok()
    }

    /// The device's board as it enters the launcher.
    pub(super) fn booted(&self, device: Device) -> Result<Handheld, BootError> {
        let boot = || {
            let mut handheld = Handheld::power_on(self, device.board())?;
            handheld.finish_setup().map(|()| handheld)
        };
        self.booted[device.board() as usize].get_or_init(boot).clone()
    }
}

impl fmt::Debug for Rom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rom").field("bytes", &self.flash.len()).finish_non_exhaustive()
    }
}

impl Handheld {
    /// A device with empty memory, about to execute its first instruction.
    pub fn power_on(rom: &Rom, device: Device) -> Result<Self, BootError> {
        let mut machine = Machine::new(Config::new(device), rom.flash.clone())?;
        machine.reset()?;
        Ok(Self { machine, attendant: Attendant::default() })
    }
}
