//! The data manager's calls on records, and its writes to storage.

use emu_core::Address;

use super::databases::{fatal_before_3_5, remove_entry, writable};
use super::{blocks, memory, resources};
use crate::database::BUSY_ATTRIBUTE as BUSY;
use crate::hle::Os;
use crate::hle::abort::{Misuse, Outcome};
use crate::hle::codes::Code;
use crate::hle::state::heap::Heap;
use crate::hle::state::store::{Entry, local_id};
use crate::hle::value::NULL;

routines! {
    DmNumRecords: |os: &mut Os, database| Ok(os.store.by_reference(database)?.entries.len() as u16),
    DmNewRecord: add,
    DmQueryRecord: query,
    DmGetRecord: get,
    DmReleaseRecord: release,
    DmResizeRecord: resize,
    DmRemoveRecord: |os: &mut Os, database, index| remove_entry(os, database, index, all),
    DmRecordInfo: info,
    DmNewHandle: new_handle,
    DmAttachRecord: attach,
    DmWrite: write,
    DmSet: fill,
    DmStrCopy: write_string,
    DmWriteCheck: |os: &mut Os, chunk, offset, count| Ok(check(os, chunk, offset, count)?),
}

const DELETED: u8 = 0x80;
const DIRTY: u8 = 0x40;

fn all(os: &mut Os, database: Address) -> Outcome<&mut Vec<Entry>> {
    let stored = os.store.by_reference(database)?;
    if stored.has_resources() { Err(Code::DmNotRecordDb.into()) } else { Ok(&mut stored.entries) }
}

fn at(os: &mut Os, database: Address, index: u16) -> Outcome<&mut Entry> {
    Ok(all(os, database)?.get_mut(usize::from(index)).ok_or(Misuse::NoSuchEntry(index))?)
}

fn live(os: &mut Os, database: Address, index: u16) -> Outcome<&mut Entry> {
    let record = at(os, database, index)?;
    if record.attributes & DELETED == 0 { Ok(record) } else { Err(Code::DmRecordDeleted.into()) }
}

/// The one call to which an index past the end is not fatal.
fn query(os: &mut Os, database: Address, index: u16) -> Outcome<Address> {
    if usize::from(index) >= all(os, database)?.len() {
        return Err(Code::DmIndexOutOfRange.into());
    }
    Ok(live(os, database, index)?.handle)
}

/// Inserts a record at the index that `index_at` holds, or at the end.
fn insert(
    os: &mut Os,
    database: Address,
    index_at: Address,
    attributes: u8,
    new_handle: impl FnOnce(&mut Os) -> Result<Address, Code>,
) -> Outcome<Address> {
    writable(os, database)?;
    let count = all(os, database)?.len() as u16;
    if count == u16::MAX {
        return Err(Code::DmMemError.into());
    }
    let index = os.load::<u16>(index_at)?.min(count);
    os.store(index_at, index)?;
    let handle = new_handle(os)?;
    let stored = writable(os, database)?;
    stored.last_unique_id = stored.last_unique_id.wrapping_add(1) & 0xFF_FFFF;
    let record = Entry { attributes, unique_id: stored.last_unique_id, handle, ..Entry::default() };
    stored.entries.insert(index.into(), record);
    stored.count_changes(1);
    Ok(handle)
}

fn add(os: &mut Os, database: Address, index_at: Address, size: u32) -> Outcome<Address> {
    let handle = insert(os, database, index_at, BUSY | DIRTY, |os| os.new_entry(size))?;
    writable(os, database)?.count_changes(1);
    Ok(handle)
}

fn attach(
    os: &mut Os,
    database: Address,
    index_at: Address,
    handle: Address,
    old_out: Address,
) -> Outcome {
    memory::by_handle(os, handle)?;
    if old_out == NULL {
        return insert(os, database, index_at, DIRTY, |_| Ok(handle)).map(drop);
    }
    writable(os, database)?.count_changes(1);
    let record = at(os, database, os.load(index_at)?)?;
    record.attributes |= DIRTY;
    let old = std::mem::replace(&mut record.handle, handle);
    os.store(old_out, old)
}

fn get(os: &mut Os, database: Address, index: u16) -> Outcome<Address> {
    let record = live(os, database, index)?;
    if record.attributes & BUSY != 0 {
        return Err(fatal_before_3_5(os, Misuse::RecordBusy, Code::DmRecordBusy));
    }
    record.attributes |= BUSY;
    Ok(record.handle)
}

fn release(os: &mut Os, database: Address, index: u16, dirty: bool) -> Outcome {
    let record = at(os, database, index)?;
    record.attributes = record.attributes & !BUSY | if dirty { DIRTY } else { 0 };
    os.store.by_reference(database)?.count_changes(dirty.into());
    Ok(())
}

fn resize(os: &mut Os, database: Address, index: u16, size: u32) -> Outcome<Address> {
    writable(os, database)?;
    let handle = live(os, database, index)?.handle;
    resources::resize(os, handle, size)
}

fn info(
    os: &mut Os,
    database: Address,
    index: u16,
    attributes_out: Address,
    unique_id_out: Address,
    chunk_out: Address,
) -> Outcome {
    let record = *at(os, database, index)?;
    os.store_if_wanted(attributes_out, u16::from(record.attributes))?;
    os.store_if_wanted(unique_id_out, record.unique_id)?;
    os.store_if_wanted(chunk_out, local_id(record.handle))
}

fn new_handle(os: &mut Os, database: Address, size: u32) -> Outcome<Address> {
    os.store.opening(database)?;
    if size == 0 { Err(Code::DmInvalidParam.into()) } else { Ok(os.new_storage(size)?) }
}

fn check(os: &mut Os, chunk: Address, offset: u32, count: u32) -> Result<(), Code> {
    let stored = os.heaps.by_pointer(chunk).filter(|chunk| chunk.heap == Heap::Storage);
    let size = stored.ok_or(Code::DmNotValidRecord)?.size;
    let fits = offset.checked_add(count).is_some_and(|end| end <= size);
    fits.then_some(()).ok_or(Code::DmWriteOutOfBounds)
}

/// Where a write goes. One that would miss its chunk is fatal.
fn target(os: &mut Os, chunk: Address, offset: u32, count: u32) -> Outcome<Address> {
    let size = memory::by_pointer(os, chunk)?.size;
    match check(os, chunk, offset, count) {
        Ok(()) => Ok(chunk + offset),
        Err(Code::DmNotValidRecord) => Err(Misuse::NotInStorage(chunk).into()),
        Err(_) => Err(Misuse::OutsideChunk { count, offset, size }.into()),
    }
}

fn write(os: &mut Os, chunk: Address, offset: u32, from: Address, count: u32) -> Outcome {
    let to = target(os, chunk, offset, count)?;
    let bytes = os.read(from, count as usize)?.to_vec();
    os.write_own(to, &bytes);
    blocks::charge_copy_loop(os, to, from, bytes.len());
    Ok(())
}

fn write_string(os: &mut Os, chunk: Address, offset: u32, text: Address) -> Outcome {
    let length = os.string(text)?.len();
    write(os, chunk, offset, text, length as u32 + 1)
}

fn fill(os: &mut Os, chunk: Address, offset: u32, count: u32, value: u8) -> Outcome {
    let to = target(os, chunk, offset, count)?;
    os.write_own(to, &vec![value; count as usize]);
    blocks::charge_fill_loop(os, to, count as usize);
    Ok(())
}
