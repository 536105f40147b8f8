//! The data manager's calls on records, and its writes to storage.

use emu_core::Address;

use super::databases::{remove_entry, writable};
use super::{blocks, memory, resources};
use crate::database::BUSY_ATTRIBUTE as BUSY;
use crate::hle::Os;
use crate::hle::abort::{Misuse, Outcome};
use crate::hle::codes::Code;
use crate::hle::state::store::{Entry, local_id};
use crate::hle::value::NULL;

routines! {
    DmNumRecords: |os: &mut Os, database| Ok(os.store.by_reference(database)?.entries.len() as u16),
    DmNewRecord: add,
    DmQueryRecord: |os: &mut Os, database, index| Ok(live(os, database, index)?.handle),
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
    Ok(all(os, database)?.get_mut(usize::from(index)).ok_or(Code::DmIndexOutOfRange)?)
}

fn live(os: &mut Os, database: Address, index: u16) -> Outcome<&mut Entry> {
    let record = at(os, database, index)?;
    if record.attributes & DELETED == 0 { Ok(record) } else { Err(Code::DmRecordDeleted.into()) }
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
    Ok(handle)
}

fn add(os: &mut Os, database: Address, index_at: Address, size: u32) -> Outcome<Address> {
    insert(os, database, index_at, BUSY | DIRTY, |os| os.new_storage(size))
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
    writable(os, database)?;
    let record = at(os, database, os.load(index_at)?)?;
    record.attributes |= DIRTY;
    let old = std::mem::replace(&mut record.handle, handle);
    os.store(old_out, old)
}

fn get(os: &mut Os, database: Address, index: u16) -> Outcome<Address> {
    let record = live(os, database, index)?;
    if record.attributes & BUSY != 0 {
        return Err(Misuse::RecordBusy.into());
    }
    record.attributes |= BUSY;
    Ok(record.handle)
}

fn release(os: &mut Os, database: Address, index: u16, dirty: bool) -> Outcome {
    let record = at(os, database, index)?;
    record.attributes = record.attributes & !BUSY | if dirty { DIRTY } else { 0 };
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
    Ok(os.new_storage(size)?)
}

fn check(os: &mut Os, chunk: Address, offset: u32, count: u32) -> Result<(), Code> {
    let size = os.heaps.by_pointer(chunk).ok_or(Code::DmNotValidRecord)?.size;
    let fits = offset.checked_add(count).is_some_and(|end| end <= size);
    fits.then_some(()).ok_or(Code::DmWriteOutOfBounds)
}

/// Where a write goes. One that would miss its chunk is fatal.
fn target(os: &mut Os, chunk: Address, offset: u32, count: u32) -> Outcome<Address> {
    let size = memory::by_pointer(os, chunk)?.size;
    check(os, chunk, offset, count)
        .map(|()| chunk + offset)
        .map_err(|_| Misuse::OutsideChunk { count, offset, size }.into())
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
