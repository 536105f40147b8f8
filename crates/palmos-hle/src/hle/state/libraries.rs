//! The table of system libraries, and the installations in progress.

use emu_core::Address;

pub(crate) const SLOTS: u16 = 64;
/// The size of `SysLibTblEntryType`, which starts with the address of the dispatch table.
pub(crate) const ENTRY_BYTES: u32 = 16;
pub(crate) const LIBRARY_TABLE_BYTES: u32 = SLOTS as u32 * ENTRY_BYTES;

/// The database from which `SysLibLoad` installs a library.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Source {
    pub(crate) id: u32,
    pub(crate) open: Address,
    pub(crate) code: Address,
}

/// An installation that waits for the library's entry point to return.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Installation {
    pub(crate) reference: u16,
    pub(crate) reference_out: Address,
    pub(crate) source: Option<Source>,
    pub(crate) sp: Address,
    pub(crate) resume_at: Address,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Libraries {
    pub(crate) table: Address,
    pub(crate) installing: Vec<Installation>,
}

impl Libraries {
    pub(crate) fn entry(&self, reference: u16) -> Address {
        self.table + ENTRY_BYTES * u32::from(reference)
    }
}
