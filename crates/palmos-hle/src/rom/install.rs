//! Installs and launches through the data manager's and the system manager's own calls.

use emu_core::Address;

use super::Handheld;
use super::calls::Argument::{self, Byte, Data, Long, Text, Word};
use super::calls::{AT_END, CALL_TIMEOUT, CARD, ILLEGAL, NULL, READ_WRITE, reached};
use crate::database::{BUSY_ATTRIBUTE, OPEN_ATTRIBUTE};
use crate::{BootError, Database, Entries, SetupError};

const SYSTEM_OWNER: Argument = Word(0);
pub(super) const NORMAL_LAUNCH: Argument = Word(0);

/// A database in storage.
#[derive(Clone, Debug)]
pub(super) struct StoredDatabase {
    pub(super) id: u32,
    /// One for each resource or record. An empty entry may have none.
    pub(super) handles: Vec<Option<u32>>,
}

impl Handheld {
    /// Puts a database into storage, in place of any with the same name. This waits for an
    /// application to ask for an event, as Setup does all the time.
    pub fn install(&mut self, database: &Database) -> Result<(), SetupError> {
        self.store(database).map(drop)
    }

    pub(super) fn store(&mut self, database: &Database) -> Result<StoredDatabase, SetupError> {
        let name = database.check()?;
        self.await_events()?;
        let old = self.call("DmFindDatabase", &[CARD, Text(&name)])?.d0;
        if old != 0 && self.call("DmDeleteDatabase", &[CARD, Long(old)])?.ok().is_err() {
            return Err(SetupError::InUse(database.name.clone()));
        }

        let (creator, kind) = (Long(database.creator.into()), Long(database.kind.into()));
        let arguments = [CARD, Text(&name), creator, kind, Byte(database.has_resources().into())];
        self.call("DmCreateDatabase", &arguments)?.ok()?;
        let id = self.call("DmFindDatabase", &[CARD, Text(&name)])?.d0;
        let open = Long(self.call("DmOpenDatabase", &[CARD, Long(id), READ_WRITE])?.non_null()?);
        let filled = self.fill(id, open, database);
        self.call("DmCloseDatabase", &[open])?.ok()?;
        if filled.is_err() {
            self.call("DmDeleteDatabase", &[CARD, Long(id)])?;
        }
        Ok(StoredDatabase { id, handles: filled? })
    }

    /// Only Palm OS may say that a database is open, or that a record is busy.
    fn fill(
        &mut self,
        id: u32,
        open: Argument,
        database: &Database,
    ) -> Result<Vec<Option<u32>>, SetupError> {
        let mut handles = Vec::new();
        for resource in database.resources() {
            let key = [open, Long(resource.kind.into()), Word(resource.id)];
            handles.push(self.new_chunk("DmNewResource", &key, &resource.data, database)?);
        }
        if let Entries::Records(records) = &database.entries {
            for record in records {
                let place = [open, AT_END];
                let Some(handle) = self.new_chunk("DmNewRecord", &place, &record.data, database)?
                else {
                    continue;
                };
                let attributes = Data(&[0, record.attributes & !BUSY_ATTRIBUTE]);
                let index = Word(handles.len() as u16);
                self.call("DmReleaseRecord", &[open, index, Byte(0)])?.ok()?;
                let unique_id = Data(&record.unique_id.to_be_bytes());
                self.call("DmSetRecordInfo", &[open, index, attributes, unique_id])?.ok()?;
                handles.push(Some(handle));
            }
        }

        let mut block_id = |data| -> Result<[u8; 4], SetupError> {
            Ok(match self.new_chunk("DmNewHandle", &[open], data, database)? {
                Some(handle) => self.call("MemHandleToLocalID", &[Long(handle)])?.d0.to_be_bytes(),
                None => [0; 4],
            })
        };
        let (app_info, sort_info) = (block_id(&database.app_info)?, block_id(&database.sort_info)?);
        let attributes = database.stored_attributes() & !OPEN_ATTRIBUTE;
        let [created, modified, backed_up] = database.dates.map(u32::to_be_bytes);
        let fields: [&[u8]; 8] = [
            &attributes.to_be_bytes(),
            &database.version.to_be_bytes(),
            &created,
            &modified,
            &backed_up,
            &database.modification_number.to_be_bytes(),
            &app_info,
            &sort_info,
        ];
        let arguments = [&[CARD, Long(id), NULL][..], &fields.map(Data), &[NULL, NULL]].concat();
        self.call("DmSetDatabaseInfo", &arguments)?.ok()?;
        Ok(handles)
    }

    /// Makes a storage chunk with a call whose last argument is the size, and fills it. Palm OS
    /// has no empty chunks.
    fn new_chunk(
        &mut self,
        call: &str,
        arguments: &[Argument],
        data: &[u8],
        database: &Database,
    ) -> Result<Option<u32>, SetupError> {
        if data.is_empty() {
            return Ok(None);
        }
        let returned = self.call(call, &[arguments, &[Long(data.len() as u32)]].concat())?;
        let device = self.machine.config().device;
        let full = |_| SetupError::StorageFull { name: database.name.clone(), device };
        let handle = returned.non_null().map_err(full)?;
        let chunk = self.call("MemHandleLock", &[Long(handle)])?.non_null()?;
        self.write(Address(chunk), data)?;
        self.call("MemHandleUnlock", &[Long(handle)])?.ok()?;
        Ok(Some(handle))
    }

    /// Where a handle's chunk lies just now. A handle is the address of a cell that holds it,
    /// with the top bit set to catch programs that look inside.
    pub(super) fn address_of(&self, handle: u32) -> Address {
        Address(u32::from_be_bytes(self.read(Address(handle & !(1 << 31)))))
    }

    /// Has Palm OS switch to an application, and stops before its first instruction.
    pub(super) fn switch_to(
        &mut self,
        name: &str,
        id: u32,
        code: u32,
        parameters: Option<&[u8]>,
    ) -> Result<(), SetupError> {
        self.await_events()?;
        let block = parameters.map_or(Ok(0), |parameters| self.parameter_block(parameters))?;

        // The lock keeps the code in place while the breakpoint is in it.
        let entry = Address(self.call("MemHandleLock", &[Long(code)])?.non_null()?);
        let first_word: [u8; 2] = self.read(entry);
        self.write(entry, &ILLEGAL.to_be_bytes())?;
        self.call("SysUIAppSwitch", &[CARD, Long(id), NORMAL_LAUNCH, Long(block)])?.ok()?;
        let entered =
            self.run_until(CALL_TIMEOUT, |machine, raised| reached(machine, raised, entry));
        self.write(entry, &first_word)?;
        if !entered? {
            return Err(BootError::NotLaunched(name.to_owned()).into());
        }
        self.machine.cpu_mut().jump(entry);
        self.call("MemHandleUnlock", &[Long(code)])?;
        Ok(())
    }

    /// The block belongs to the system, so that it outlives the application that makes way.
    fn parameter_block(&mut self, parameters: &[u8]) -> Result<u32, SetupError> {
        let (bytes, device) = (parameters.len() as u64, self.machine.config().device);
        let size = Long(bytes.clamp(1, u32::MAX.into()) as u32);
        let full = |_| SetupError::HeapFull { what: "a parameter block", bytes, device };
        let block = self.call("MemPtrNew", &[size])?.non_null().map_err(full)?;
        self.write(Address(block), parameters)?;
        self.call("MemPtrSetOwner", &[Long(block), SYSTEM_OWNER])?.ok()?;
        Ok(block)
    }
}
