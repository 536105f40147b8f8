//! Finds an application by name, through the data manager's own calls.

use std::ops::Range;

use emu_core::Address;
use mc68ez328::FLASH_BASE;

use super::Handheld;
use super::calls::Argument::{Long, Out, Word};
use super::calls::{CARD, NULL};
use super::found::{Chunk, FoundApplication};
use crate::{BootError, FourCc, charset};

const PREFERENCE_PANEL: FourCc = FourCc(*b"panl");
/// The resource with the name that the launcher shows.
const ICON_NAME: (FourCc, u16) = (FourCc(*b"tAIN"), 1000);
const NAME_BYTES: usize = 32;
const READ_ONLY: u16 = 1;

impl Handheld {
    /// Goes by the database's name, and then by the launcher's. The search runs on a copy of the
    /// device, and so takes no time. An application must be about to ask for an event.
    pub(super) fn find_application(&self, name: &str) -> Result<FoundApplication, BootError> {
        let all = self.clone().applications()?;
        let is_named = |other: &str| other.trim().to_lowercase() == name.to_lowercase();
        let found = (all.iter().find(|(names, _)| names[0] == name))
            .or_else(|| all.iter().find(|(names, _)| is_named(&names[0])))
            .or_else(|| all.iter().find(|(names, _)| is_named(&names[1])));
        found.map(|&(_, found)| found).ok_or_else(|| {
            let mut known: Vec<_> = all.iter().map(|([name, _], _)| name.clone()).collect();
            known.sort();
            known.dedup();
            BootError::UnknownApplication { name: name.to_owned(), known }
        })
    }

    /// Where its main code lies just now. It starts with the entry point.
    pub(super) fn code_of(&self, application: &FoundApplication) -> Range<Address> {
        let Chunk { handle, address, size } = application.code;
        let start = if address < FLASH_BASE { self.address_of(handle) } else { address };
        start..start + size
    }

    /// Each with its database's name and the launcher's. It leaves chunks allocated and locked.
    fn applications(mut self) -> Result<Vec<([String; 2], FoundApplication)>, BootError> {
        let buffer = self.call("MemPtrNew", &[Long(NAME_BYTES as u32)])?.non_null()?;
        let mut all = Vec::new();
        for index in 0..self.call("DmNumDatabases", &[CARD])?.d0 as u16 {
            let id = self.call("DmGetDatabase", &[CARD, Word(index)])?.d0;
            let mut arguments = [NULL; 13];
            arguments[..3].copy_from_slice(&[CARD, Long(id), Long(buffer)]);
            arguments[11] = Out;
            let kind = FourCc::from(self.call("DmDatabaseInfo", &arguments)?.out[0]);
            if ![FourCc::APPLICATION, PREFERENCE_PANEL].contains(&kind) {
                continue;
            }
            let open = self.call("DmOpenDatabase", &[CARD, Long(id), Word(READ_ONLY)])?.a0;
            if open == 0 {
                continue;
            }
            let icon_name = self.resource(ICON_NAME)?.map_or(Address(buffer), |name| name.address);
            let names = [Address(buffer), icon_name].map(|name| {
                charset::decode_printable(charset::until_zero(&self.read::<NAME_BYTES>(name)))
            });
            all.extend(
                self.resource((FourCc::CODE, 1))?
                    .map(|code| (names, FoundApplication { id, code })),
            );
            self.call("DmCloseDatabase", &[Long(open)])?;
        }
        Ok(all)
    }

    /// Of the database that was opened last.
    fn resource(&mut self, (kind, id): (FourCc, u16)) -> Result<Option<Chunk>, BootError> {
        let handle = self.call("DmGet1Resource", &[Long(kind.into()), Word(id)])?.a0;
        if handle == 0 {
            return Ok(None);
        }
        let address = Address(self.call("MemHandleLock", &[Long(handle)])?.non_null()?);
        let size = self.call("MemHandleSize", &[Long(handle)])?.d0;
        Ok(Some(Chunk { handle, address, size }))
    }
}
