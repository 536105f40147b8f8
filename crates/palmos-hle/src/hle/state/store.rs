//! The databases in the storage heap, and which of them are open.

use emu_core::Address;

use crate::FourCc;
use crate::database::RESOURCE_ATTRIBUTE;
use crate::hle::abort::{Misuse, Outcome};
use crate::hle::codes::Code;
use crate::hle::value::NULL;

pub(crate) const READ: u16 = 0x0001;
pub(crate) const WRITE: u16 = 0x0002;

/// A resource, known by `kind` and `id`, or a record, with `attributes` and `unique_id`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entry {
    pub(crate) kind: FourCc,
    pub(crate) id: u16,
    pub(crate) attributes: u8,
    pub(crate) unique_id: u32,
    pub(crate) handle: Address,
}

#[derive(Clone, Debug)]
pub(crate) struct StoredDatabase {
    /// Its LocalID.
    pub(crate) id: u32,
    pub(crate) name: Vec<u8>,
    pub(crate) attributes: u16,
    pub(crate) version: u16,
    /// The three dates, the modification number, the LocalIDs of the two information blocks, the
    /// type and the creator, in the order of `DmDatabaseInfo`.
    pub(crate) details: [u32; 8],
    pub(crate) entries: Vec<Entry>,
    pub(crate) last_unique_id: u32,
    pub(crate) protections: u32,
}

impl StoredDatabase {
    pub(crate) fn has_resources(&self) -> bool {
        self.attributes & RESOURCE_ATTRIBUTE != 0
    }

    pub(crate) fn kind(&self) -> FourCc {
        self.details[6].into()
    }

    pub(crate) fn creator(&self) -> FourCc {
        self.details[7].into()
    }

    /// Raises the modification number.
    pub(crate) fn count_changes(&mut self, changes: u32) {
        self.details[3] = self.details[3].wrapping_add(changes);
    }

    /// Zero stands for any type or creator.
    pub(crate) fn matches(&self, kind: FourCc, creator: FourCc) -> bool {
        let any = FourCc::default();
        [any, self.kind()].contains(&kind) && [any, self.creator()].contains(&creator)
    }

    pub(crate) fn position(&self, kind: FourCc, id: u16) -> Option<usize> {
        self.entries.iter().position(|entry| (entry.kind, entry.id) == (kind, id))
    }

    /// The handle of a resource.
    pub(crate) fn resource(&self, kind: FourCc, id: u16) -> Option<Address> {
        self.position(kind, id).map(|index| self.entries[index].handle)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct OpenDatabase {
    pub(crate) reference: Address,
    pub(crate) id: u32,
    pub(crate) mode: u16,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Store {
    pub(crate) databases: Vec<StoredDatabase>,
    /// The newest comes last.
    pub(crate) open: Vec<OpenDatabase>,
    /// What `DmGetLastErr` returns.
    pub(crate) last_error: u16,
}

/// The LocalID of a movable chunk. That of a fixed chunk is its address, which is even.
pub(crate) fn local_id(handle: Address) -> u32 {
    if handle == NULL { 0 } else { handle.0 | 1 }
}

pub(crate) fn handle_of(local_id: u32) -> Address {
    Address(local_id & !1)
}

impl Store {
    pub(crate) fn by_id(&mut self, id: u32) -> Result<&mut StoredDatabase, Code> {
        self.databases.iter_mut().find(|stored| stored.id == id).ok_or(Code::DmCantFind)
    }

    pub(crate) fn by_name(&self, name: &[u8]) -> Option<&StoredDatabase> {
        self.databases.iter().find(|stored| stored.name == name)
    }

    /// The highest version with this type and creator.
    pub(crate) fn newest(&self, kind: FourCc, creator: FourCc) -> Option<&StoredDatabase> {
        let matching = self.databases.iter().filter(|stored| stored.matches(kind, creator));
        matching.max_by_key(|stored| stored.version)
    }

    pub(crate) fn opening(&self, reference: Address) -> Outcome<OpenDatabase> {
        let found = self.open.iter().find(|open| open.reference == reference).copied();
        Ok(found.ok_or(Misuse::DatabaseNotOpen(reference))?)
    }

    pub(crate) fn by_reference(&mut self, reference: Address) -> Outcome<&mut StoredDatabase> {
        let id = self.opening(reference)?.id;
        Ok(self.by_id(id)?)
    }

    /// The open resource databases, newest first.
    pub(crate) fn open_for_resources(&self) -> impl Iterator<Item = &StoredDatabase> {
        let stored =
            |open: &OpenDatabase| self.databases.iter().find(|stored| stored.id == open.id);
        self.open.iter().rev().filter_map(stored).filter(|stored| stored.has_resources())
    }

    pub(crate) fn openings(&self, id: u32) -> impl Iterator<Item = &OpenDatabase> {
        self.open.iter().filter(move |open| open.id == id)
    }
}
