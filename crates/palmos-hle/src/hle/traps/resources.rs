//! The data manager's calls on resources.

use emu_core::Address;

use super::databases::{remove_entry, writable};
use super::memory;
use crate::FourCc;
use crate::hle::Os;
use crate::hle::abort::{Misuse, Outcome};
use crate::hle::codes::Code;
use crate::hle::costs::Term;
use crate::hle::kernel::abi::{Index, nothing};
use crate::hle::state::store::{Entry, local_id};
use crate::hle::value::NULL;

routines! {
    DmGetResource: |os: &mut Os, kind, id| search(os, kind, id, usize::MAX, Term::ResourceAbsent),
    DmGet1Resource: |os: &mut Os, kind, id| search(os, kind, id, 1, Term::OwnResourceAbsent),
    DmReleaseResource: nothing,
    DmFindResource: find,
    DmFindResourceType: find_by_type,
    DmGetResourceIndex: |os: &mut Os, database, index| Ok(at(os, database, index)?.handle),
    DmNumResources: |os: &mut Os, database| Ok(all(os, database)?.len() as u16),
    DmResourceInfo: info,
    DmNewResource: add,
    DmResizeResource: resize,
    DmRemoveResource: |os: &mut Os, database, index| remove_entry(os, database, index, all),
}

fn all(os: &mut Os, database: Address) -> Outcome<&mut Vec<Entry>> {
    let stored = os.store.by_reference(database)?;
    if stored.has_resources() { Ok(&mut stored.entries) } else { Err(Code::DmNotResourceDb.into()) }
}

fn at(os: &mut Os, database: Address, index: u16) -> Outcome<Entry> {
    Ok(*all(os, database)?.get(usize::from(index)).ok_or(Code::DmIndexOutOfRange)?)
}

/// Looks through at most `depth` open resource databases, newest first.
fn search(os: &mut Os, kind: FourCc, id: u16, depth: usize, miss: Term) -> Outcome<Address> {
    let (mut resources_passed, mut databases_passed, mut found) = (0, 0, None);
    for (passed, stored) in os.store.open_for_resources().take(depth).enumerate() {
        let index = stored.position(kind, id);
        resources_passed += index.unwrap_or(stored.entries.len());
        (databases_passed, found) = (passed, index.map(|index| stored.entries[index].handle));
        if found.is_some() {
            break;
        }
    }
    if found.is_none() {
        os.charge_instead(miss);
    }
    os.charge(Term::ResourcePassed, resources_passed);
    os.charge(Term::DatabasePassed, databases_passed);
    Ok(found.ok_or(Code::DmResourceNotFound)?)
}

fn position(
    os: &mut Os,
    database: Address,
    is_wanted: impl FnMut(&Entry) -> bool,
) -> Outcome<Index> {
    let entries = all(os, database)?;
    let (index, count) = (entries.iter().position(is_wanted), entries.len());
    os.charge(Term::EntryPassed, index.unwrap_or(count));
    Ok(Index(index.ok_or(Code::DmResourceNotFound)?))
}

fn find(os: &mut Os, database: Address, kind: FourCc, id: u16, handle: Address) -> Outcome<Index> {
    position(os, database, |entry| match handle {
        NULL => (entry.kind, entry.id) == (kind, id),
        _ => entry.handle == handle,
    })
}

fn find_by_type(os: &mut Os, database: Address, kind: FourCc, nth: u16) -> Outcome<Index> {
    let mut found = 0..;
    position(os, database, |entry| entry.kind == kind && found.next() == Some(u32::from(nth)))
}

fn info(
    os: &mut Os,
    database: Address,
    index: u16,
    kind_out: Address,
    id_out: Address,
    chunk_out: Address,
) -> Outcome {
    let entry = *all(os, database)?.get(usize::from(index)).ok_or(Misuse::NoSuchEntry(index))?;
    os.store_if_wanted(kind_out, entry.kind)?;
    os.store_if_wanted(id_out, entry.id)?;
    os.store_if_wanted(chunk_out, local_id(entry.handle))
}

fn add(os: &mut Os, database: Address, kind: FourCc, id: u16, size: u32) -> Outcome<Address> {
    writable(os, database)?;
    if all(os, database)?.len() >= usize::from(u16::MAX) {
        return Err(Code::DmMemError.into());
    }
    let handle = os.new_entry(size)?;
    all(os, database)?.push(Entry { kind, id, handle, ..Entry::default() });
    writable(os, database)?.count_changes(1);
    Ok(handle)
}

pub(super) fn resize(os: &mut Os, handle: Address, size: u32) -> Outcome<Address> {
    memory::resize(os, handle, size)?;
    let mut databases = os.store.databases.iter_mut();
    let owner = databases.find(|stored| stored.entries.iter().any(|entry| entry.handle == handle));
    owner.into_iter().for_each(|stored| stored.count_changes(1));
    Ok(handle)
}
