//! Creates, opens and deletes databases, with their chunks in the heaps.

use emu_core::Address;

use crate::hle::Os;
use crate::hle::codes::Code;
use crate::hle::state::heap::{Heap, SYSTEM};
use crate::hle::state::store::{Entry, OpenDatabase, StoredDatabase, WRITE, handle_of, local_id};
use crate::{Database, Entries, SetupError};

const LEAVE_OPEN: u16 = 0x0004;
const EXCLUSIVE: u16 = 0x0008;

/// Look-ups take the host longer with each database.
const MAX_DATABASES: usize = 256;
/// The dynamic heap is full sooner, unless the guest frees the references' chunks.
const MAX_OPENINGS: usize = 10_000;
/// What a database's header and an open reference take in their heaps.
const HEADER_BYTES: u32 = 84;
const REFERENCE_BYTES: u32 = 20;

impl Os {
    /// A new movable chunk in storage.
    pub(crate) fn new_storage(&mut self, size: u32) -> Result<Address, Code> {
        let handle = self.heaps.new_movable(self.machine.ram_mut(), Heap::Storage, size, SYSTEM);
        handle.ok_or(Code::DmMemError)
    }

    /// As [`new_storage`](Self::new_storage), for a guest, which cannot have an empty chunk.
    pub(crate) fn new_entry(&mut self, size: u32) -> Result<Address, Code> {
        if size == 0 { Err(Code::DmMemError) } else { self.new_storage(size) }
    }

    /// The contents of a movable chunk.
    pub(crate) fn contents(&self, handle: Address) -> Option<&[u8]> {
        let chunk = self.heaps.by_handle(handle)?;
        self.machine.bytes(chunk.address, chunk.size as usize)
    }

    fn copy_to_storage(&mut self, data: &[u8]) -> Result<Address, Code> {
        let handle = self.new_storage(data.len() as u32)?;
        let address = self.heaps.by_handle(handle).expect("it is new").address;
        self.write_own(address, data);
        Ok(handle)
    }

    pub(crate) fn install_database(&mut self, database: &Database) -> Result<(), SetupError> {
        let name = database.check_within(self.heaps.chunk_limit as usize)?;
        if let Some(id) = self.store.by_name(&name).map(|old| old.id) {
            self.delete_database(id).map_err(|_| SetupError::InUse(database.name.clone()))?;
        }
        self.create_database(name, database).map_err(|_| SetupError::StorageFull {
            name: database.name.clone(),
            device: self.machine.config().device,
        })
    }

    /// Copies a database into storage, whole or not at all.
    pub(crate) fn create_database(&mut self, name: Vec<u8>, from: &Database) -> Result<(), Code> {
        if self.store.databases.len() == MAX_DATABASES {
            return Err(Code::DmMemError);
        }
        let id = local_id(self.new_storage(HEADER_BYTES)?);
        let [created, modified, backed_up] = from.dates;
        let (changes, kind, creator) = (from.modification_number, from.kind, from.creator);
        let mut stored = StoredDatabase {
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

    fn copy_entries(&mut self, from: &Database, to: &mut StoredDatabase) -> Result<(), Code> {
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

    pub(crate) fn delete_database(&mut self, id: u32) -> Result<(), Code> {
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

    pub(crate) fn open_database(&mut self, id: u32, mode: u16) -> Result<Address, Code> {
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
        self.store.open.push(OpenDatabase { reference, id, mode });
        Ok(reference)
    }

    pub(crate) fn close_database(&mut self, reference: Address) {
        self.store.open.retain(|open| open.reference != reference);
        self.heaps.free(reference);
    }

    /// Closes the databases that an application has not asked to leave open.
    pub(crate) fn close_application_databases(&mut self) {
        for open in self.store.open.clone().iter().filter(|open| open.mode & LEAVE_OPEN == 0) {
            self.close_database(open.reference);
        }
    }
}
