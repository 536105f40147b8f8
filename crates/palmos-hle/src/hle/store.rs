//! The databases in the storage heap, and which of them are open.

use emu_core::Address;

use super::Os;
use super::abi::{Abort, NULL, Outcome};
use super::codes::Code;
use super::heap::{Heap, SYSTEM};
use crate::database::RESOURCE_ATTRIBUTE;
use crate::{Database, Entries, FourCc, SetupError};

pub(super) const READ: u16 = 0x0001;
pub(super) const WRITE: u16 = 0x0002;
const LEAVE_OPEN: u16 = 0x0004;
const EXCLUSIVE: u16 = 0x0008;

/// Look-ups take the host longer with each database.
const MAX_DATABASES: usize = 256;
/// The dynamic heap is full sooner, unless the guest frees the references' chunks.
const MAX_OPENINGS: usize = 10_000;
/// What a database's header and an open reference take in their heaps.
const HEADER_BYTES: u32 = 84;
const REFERENCE_BYTES: u32 = 20;

/// A resource, known by `kind` and `id`, or a record, with `attributes` and `unique_id`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    pub(super) kind: FourCc,
    pub(super) id: u16,
    pub(super) attributes: u8,
    pub(super) unique_id: u32,
    pub(super) handle: Address,
}

#[derive(Clone, Debug)]
pub(super) struct Stored {
    /// Its LocalID.
    pub(super) id: u32,
    pub(super) name: Vec<u8>,
    pub(super) attributes: u16,
    pub(super) version: u16,
    /// The three dates, the modification number, the LocalIDs of the two information blocks, the
    /// type and the creator, in the order of `DmDatabaseInfo`.
    pub(super) details: [u32; 8],
    pub(super) entries: Vec<Entry>,
    pub(super) last_unique_id: u32,
    pub(super) protections: u32,
}

impl Stored {
    pub(super) fn has_resources(&self) -> bool {
        self.attributes & RESOURCE_ATTRIBUTE != 0
    }

    pub(super) fn kind(&self) -> FourCc {
        self.details[6].into()
    }

    pub(super) fn creator(&self) -> FourCc {
        self.details[7].into()
    }

    /// Zero stands for any type or creator.
    pub(super) fn matches(&self, kind: FourCc, creator: FourCc) -> bool {
        let any = FourCc::default();
        [any, self.kind()].contains(&kind) && [any, self.creator()].contains(&creator)
    }

    pub(super) fn position(&self, kind: FourCc, id: u16) -> Option<usize> {
        self.entries.iter().position(|entry| (entry.kind, entry.id) == (kind, id))
    }

    /// The handle of a resource.
    pub(super) fn resource(&self, kind: FourCc, id: u16) -> Option<Address> {
        self.position(kind, id).map(|index| self.entries[index].handle)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Open {
    pub(super) reference: Address,
    pub(super) id: u32,
    pub(super) mode: u16,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Store {
    pub(super) databases: Vec<Stored>,
    /// The newest comes last.
    pub(super) open: Vec<Open>,
    /// What `DmGetLastErr` returns.
    pub(super) last_error: u16,
}

/// The LocalID of a movable chunk. That of a fixed chunk is its address, which is even.
pub(super) fn local_id(handle: Address) -> u32 {
    if handle == NULL { 0 } else { handle.0 | 1 }
}

pub(super) fn handle_of(local_id: u32) -> Address {
    Address(local_id & !1)
}

impl Store {
    pub(super) fn by_id(&mut self, id: u32) -> Result<&mut Stored, Code> {
        self.databases.iter_mut().find(|stored| stored.id == id).ok_or(Code::DmCantFind)
    }

    pub(super) fn by_name(&self, name: &[u8]) -> Option<&Stored> {
        self.databases.iter().find(|stored| stored.name == name)
    }

    /// The highest version with this type and creator.
    pub(super) fn newest(&self, kind: FourCc, creator: FourCc) -> Option<&Stored> {
        let matching = self.databases.iter().filter(|stored| stored.matches(kind, creator));
        matching.max_by_key(|stored| stored.version)
    }

    pub(super) fn opening(&self, reference: Address) -> Outcome<Open> {
        let found = self.open.iter().find(|open| open.reference == reference).copied();
        found.ok_or_else(|| Abort::Misuse(format!("{reference} is no open database")))
    }

    pub(super) fn by_reference(&mut self, reference: Address) -> Outcome<&mut Stored> {
        let id = self.opening(reference)?.id;
        Ok(self.by_id(id)?)
    }

    /// The open resource databases, newest first.
    pub(super) fn open_for_resources(&self) -> impl Iterator<Item = &Stored> {
        let stored = |open: &Open| self.databases.iter().find(|stored| stored.id == open.id);
        self.open.iter().rev().filter_map(stored).filter(|stored| stored.has_resources())
    }

    pub(super) fn openings(&self, id: u32) -> impl Iterator<Item = &Open> {
        self.open.iter().filter(move |open| open.id == id)
    }
}

impl Os {
    /// A new movable chunk in storage.
    pub(super) fn new_storage(&mut self, size: u32) -> Result<Address, Code> {
        let handle = self.heaps.new_movable(self.machine.ram_mut(), Heap::Storage, size, SYSTEM);
        handle.ok_or(Code::DmMemError)
    }

    /// The contents of a movable chunk.
    pub(super) fn contents(&self, handle: Address) -> Option<&[u8]> {
        let chunk = self.heaps.by_handle(handle)?;
        self.machine.bytes(chunk.address, chunk.size as usize)
    }

    fn copy_to_storage(&mut self, data: &[u8]) -> Result<Address, Code> {
        let handle = self.new_storage(data.len() as u32)?;
        let address = self.heaps.by_handle(handle).expect("it is new").address;
        self.write_own(address, data);
        Ok(handle)
    }

    pub(super) fn install_database(&mut self, database: &Database) -> Result<(), SetupError> {
        let name = database.check()?;
        if let Some(id) = self.store.by_name(&name).map(|old| old.id) {
            self.delete_database(id).map_err(|_| SetupError::InUse(database.name.clone()))?;
        }
        self.create_database(name, database).map_err(|_| SetupError::StorageFull {
            name: database.name.clone(),
            device: self.machine.config().device,
        })
    }

    /// Copies a database into storage, whole or not at all.
    pub(super) fn create_database(&mut self, name: Vec<u8>, from: &Database) -> Result<(), Code> {
        if self.store.databases.len() == MAX_DATABASES {
            return Err(Code::DmMemError);
        }
        let id = local_id(self.new_storage(HEADER_BYTES)?);
        let [created, modified, backed_up] = from.dates;
        let (changes, kind, creator) = (from.modification_number, from.kind, from.creator);
        let mut stored = Stored {
            id,
            name,
            attributes: from.stored_attributes(),
            version: from.version,
            details: [created, modified, backed_up, changes, 0, 0, kind.into(), creator.into()],
            entries: Vec::new(),
            last_unique_id: 0,
            protections: 0,
        };
        let copied = self.copy_entries(from, &mut stored);
        self.store.databases.push(stored);
        copied.or_else(|code| self.delete_database(id).and(Err(code)))
    }

    fn copy_entries(&mut self, from: &Database, to: &mut Stored) -> Result<(), Code> {
        for (block, id) in [&from.app_info, &from.sort_info].into_iter().zip(&mut to.details[4..]) {
            if !block.is_empty() {
                *id = local_id(self.copy_to_storage(block)?);
            }
        }
        for resource in from.resources() {
            let (kind, id, handle) =
                (resource.kind, resource.id, self.copy_to_storage(&resource.data)?);
            to.entries.push(Entry { kind, id, handle, ..Entry::default() });
        }
        if let Entries::Records(records) = &from.entries {
            for record in records {
                let (attributes, unique_id) = (record.attributes, record.unique_id);
                let handle = self.copy_to_storage(&record.data)?;
                to.entries.push(Entry { attributes, unique_id, handle, ..Entry::default() });
                to.last_unique_id = to.last_unique_id.max(unique_id);
            }
        }
        Ok(())
    }

    pub(super) fn delete_database(&mut self, id: u32) -> Result<(), Code> {
        if self.store.openings(id).next().is_some() {
            return Err(Code::DmDatabaseOpen);
        }
        let stored = self.store.by_id(id)?;
        if stored.protections > 0 {
            return Err(Code::DmDatabaseProtected);
        }
        let blocks = [id, stored.details[4], stored.details[5]].map(handle_of);
        for handle in stored.entries.iter().map(|entry| entry.handle).chain(blocks) {
            self.heaps.free_handle(handle);
        }
        self.store.databases.retain(|stored| stored.id != id);
        Ok(())
    }

    pub(super) fn open_database(&mut self, id: u32, mode: u16) -> Result<Address, Code> {
        const READ_ONLY_ATTRIBUTE: u16 = 0x0002;
        if self.store.by_id(id)?.attributes & READ_ONLY_ATTRIBUTE != 0 && mode & WRITE != 0 {
            return Err(Code::DmReadOnly);
        }
        for other in self.store.openings(id) {
            if (other.mode | mode) & EXCLUSIVE != 0 {
                return Err(Code::DmDatabaseOpen);
            } else if other.mode & mode & WRITE != 0 {
                return Err(Code::DmAlreadyOpenForWrites);
            }
        }
        if self.store.open.len() == MAX_OPENINGS {
            return Err(Code::DmMemError);
        }
        let ram = self.machine.ram_mut();
        let reference = self.heaps.new_fixed(ram, Heap::Dynamic, REFERENCE_BYTES, SYSTEM);
        let reference = reference.ok_or(Code::DmMemError)?;
        self.store.open.push(Open { reference, id, mode });
        Ok(reference)
    }

    pub(super) fn close_database(&mut self, reference: Address) {
        self.store.open.retain(|open| open.reference != reference);
        self.heaps.free(reference);
    }

    /// Closes the databases that an application has not asked to leave open.
    pub(super) fn close_application_databases(&mut self) {
        for open in self.store.open.clone().iter().filter(|open| open.mode & LEAVE_OPEN == 0) {
            self.close_database(open.reference);
        }
    }
}
