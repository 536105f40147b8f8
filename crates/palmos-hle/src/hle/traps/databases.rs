//! The data manager's calls on whole databases. There is one card, so its number is ignored.

use emu_core::Address;

use crate::database::{NAME_BYTES, OPEN_ATTRIBUTE, RESOURCE_ATTRIBUTE};
use crate::edition::Version;
use crate::hle::Os;
use crate::hle::abort::{Abort, Misuse, Outcome};
use crate::hle::codes::Code;
use crate::hle::costs::Term;
use crate::hle::state::store::{Entry, StoredDatabase, WRITE};
use crate::hle::value::NULL;
use crate::{Database, Entries, FourCc};

routines! {
    DmCreateDatabase: create,
    DmDeleteDatabase: |os: &mut Os, _card: u16, id| Ok(os.delete_database(id)?),
    DmFindDatabase: find,
    DmNumDatabases: |os: &mut Os| Ok(os.store.databases.len() as u16),
    DmGetDatabase: by_index,
    DmGetNextDatabaseByTypeCreator: next_by_type_and_creator,
    DmOpenDatabase: open,
    DmOpenDatabaseByTypeCreator: open_newest,
    DmCloseDatabase: close,
    DmNextOpenDatabase: next_open,
    DmOpenDatabaseInfo: open_info,
    DmDatabaseInfo: info,
    DmSetDatabaseInfo: set_info,
    DmDatabaseSize: size,
    DmDatabaseProtect: protect,
    DmGetLastErr: |os: &mut Os| Ok(os.store.last_error),
}

/// For a mistake that stops Palm OS 3.3, and that 3.5 answers with an error.
pub(super) fn fatal_before_3_5(os: &Os, misuse: Misuse, code: Code) -> Abort {
    match os.version() {
        Version::V3_3 => misuse.into(),
        Version::V3_5 => code.into(),
    }
}

/// The database behind an open reference, which must allow writing.
pub(super) fn writable(os: &mut Os, reference: Address) -> Outcome<&mut StoredDatabase> {
    if os.store.opening(reference)?.mode & WRITE == 0 {
        return Err(match os.store.by_reference(reference)?.has_resources() {
            true => Code::DmReadOnly.into(),
            false => fatal_before_3_5(os, Misuse::ReadOnly, Code::DmReadOnly),
        });
    }
    os.store.by_reference(reference)
}

/// The entries of an open database, if they are of the kind that a call works on.
pub(super) type Access = fn(&mut Os, Address) -> Outcome<&mut Vec<Entry>>;

/// Removes a record or a resource, and frees its chunk.
pub(super) fn remove_entry(os: &mut Os, database: Address, index: u16, all: Access) -> Outcome {
    let has_resources = writable(os, database)?.has_resources();
    let entries = all(os, database)?;
    if usize::from(index) >= entries.len() {
        return Err(match has_resources {
            true => fatal_before_3_5(os, Misuse::NoSuchEntry(index), Code::DmIndexOutOfRange),
            false => Misuse::NoSuchEntry(index).into(),
        });
    }
    let handle = entries.remove(index.into()).handle;
    os.heaps.free_handle(handle);
    writable(os, database)?.count_changes(if has_resources { 1 } else { 2 });
    Ok(())
}

/// A name for the database `id`, which no other may have.
fn new_name(os: &Os, name: Address, id: u32) -> Outcome<Vec<u8>> {
    let name = os.string(name)?;
    if !(1..NAME_BYTES).contains(&name.len()) {
        return Err(Code::DmInvalidDatabaseName.into());
    }
    match os.store.by_name(&name) {
        Some(other) if other.id != id => Err(Code::DmAlreadyExists.into()),
        _ => Ok(name),
    }
}

fn create(
    os: &mut Os,
    _card: u16,
    name: Address,
    creator: FourCc,
    kind: FourCc,
    has_resources: bool,
) -> Outcome {
    let (name, now) = (new_name(os, name, 0)?, super::time::seconds(os));
    let mut empty =
        Database { version: 0, dates: [now, now, 0], ..Database::new("", kind, creator) };
    if !has_resources {
        empty.entries = Entries::Records(Vec::new());
    }
    Ok(os.create_database(name, &empty)?)
}

fn find(os: &mut Os, _card: u16, name: Address) -> Outcome<u32> {
    Ok(os.store.by_name(&os.string(name)?).ok_or(Code::DmCantFind)?.id)
}

fn by_index(os: &mut Os, _card: u16, index: u16) -> Outcome<u32> {
    Ok(os.store.databases.get(usize::from(index)).ok_or(Code::DmIndexOutOfRange)?.id)
}

/// The caller's search state holds the position at which to go on, in Palm OS's sorted directory.
fn next_by_type_and_creator(
    os: &mut Os,
    is_new: bool,
    state: Address,
    kind: FourCc,
    creator: FourCc,
    newest_only: bool,
) -> Outcome {
    let (card_out, id_out) = (os.argument()?, os.argument()?);
    let start = if is_new { 0 } else { os.load::<u32>(state)? as usize };
    let is_newest = |stored: &StoredDatabase| {
        os.store.newest(stored.kind(), stored.creator()).is_some_and(|best| best.id == stored.id)
    };
    let wanted = |stored: &StoredDatabase| {
        stored.matches(kind, creator) && (!newest_only || is_newest(stored))
    };
    let mut directory = Vec::from_iter(&os.store.databases);
    directory.sort_by_key(|stored| (stored.kind(), stored.creator(), stored.version));
    let mut rest = directory.into_iter().enumerate().skip(start);
    let (index, stored) = rest.find(|(_, stored)| wanted(stored)).ok_or(Code::DmCantFind)?;
    os.store_if_wanted(id_out, stored.id)?;
    os.store_if_wanted(card_out, 0_u16)?;
    os.store(state, index as u32 + 1)
}

fn open(os: &mut Os, _card: u16, id: u32, mode: u16) -> Outcome<Address> {
    if id == 0 {
        return Err(Misuse::NullDatabase.into());
    }
    Ok(os.open_database(id, mode)?)
}

fn open_newest(os: &mut Os, kind: FourCc, creator: FourCc, mode: u16) -> Outcome<Address> {
    let id = os.store.newest(kind, creator).ok_or(Code::DmCantFind)?.id;
    Ok(os.open_database(id, mode)?)
}

fn close(os: &mut Os, reference: Address) -> Outcome {
    os.store.opening(reference)?;
    os.close_database(reference);
    Ok(())
}

fn next_open(os: &mut Os, previous: Address) -> Outcome<Address> {
    let newest_first = os.store.open.iter().rev().map(|open| open.reference);
    let mut from_previous =
        [NULL].into_iter().chain(newest_first).skip_while(|&reference| reference != previous);
    Ok(from_previous.nth(1).unwrap_or(NULL))
}

fn open_info(
    os: &mut Os,
    reference: Address,
    id_out: Address,
    count_out: Address,
    mode_out: Address,
    card_out: Address,
    has_resources_out: Address,
) -> Outcome {
    let open = os.store.opening(reference)?;
    let has_resources = os.store.by_id(open.id)?.has_resources();
    os.store_if_wanted(id_out, open.id)?;
    os.store_if_wanted(count_out, os.store.openings(open.id).count() as u16)?;
    os.store_if_wanted(mode_out, open.mode)?;
    os.store_if_wanted(card_out, 0_u16)?;
    os.store_if_wanted(has_resources_out, has_resources)
}

/// A pointer for each of the database's details follows.
fn info(
    os: &mut Os,
    _card: u16,
    id: u32,
    name_out: Address,
    attributes_out: Address,
    version_out: Address,
) -> Outcome {
    let open = if os.store.openings(id).next().is_some() { OPEN_ATTRIBUTE } else { 0 };
    let stored = os.store.by_id(id)?;
    let (name, details) = (stored.name.clone(), stored.details);
    let (attributes, version) = (stored.attributes | open, stored.version);
    if name_out != NULL {
        os.write_string(name_out, &name)?;
    }
    os.store_if_wanted(attributes_out, attributes)?;
    os.store_if_wanted(version_out, version)?;
    details.into_iter().try_for_each(|detail| {
        let out = os.argument()?;
        os.store_if_wanted(out, detail)
    })
}

fn set_info(
    os: &mut Os,
    _card: u16,
    id: u32,
    name: Address,
    attributes: Address,
    version: Address,
) -> Outcome {
    let mut changed = os.store.by_id(id)?.clone();
    changed.count_changes(1);
    if name != NULL {
        changed.name = new_name(os, name, id)?;
    }
    if attributes != NULL {
        let kept = changed.attributes & RESOURCE_ATTRIBUTE;
        changed.attributes = os.load::<u16>(attributes)? & !RESOURCE_ATTRIBUTE | kept;
    }
    if version != NULL {
        changed.version = os.load(version)?;
    }
    for detail in &mut changed.details {
        match os.argument()? {
            NULL => {}
            source => *detail = os.load(source)?,
        }
    }
    *os.store.by_id(id)? = changed;
    Ok(())
}

fn size(
    os: &mut Os,
    _card: u16,
    id: u32,
    count_out: Address,
    total_out: Address,
    data_out: Address,
) -> Outcome {
    /// Each entry adds its place in the list, its handle and its chunk's header.
    const HEADER_BYTES: u32 = 84;
    let stored = os.store.by_id(id)?;
    let (entries, entry_bytes) = (&stored.entries, if stored.has_resources() { 22 } else { 20 });
    let chunks = entries.iter().filter_map(|entry| os.heaps.by_handle(entry.handle));
    let (count, data) = (entries.len() as u32, chunks.map(|chunk| chunk.size).sum::<u32>());
    os.charge(Term::EntryPassed, count as usize);
    os.store_if_wanted(count_out, count)?;
    os.store_if_wanted(total_out, data + HEADER_BYTES + count * entry_bytes)?;
    os.store_if_wanted(data_out, data)
}

fn protect(os: &mut Os, _card: u16, id: u32, protect: bool) -> Outcome {
    let version = os.version();
    let count = &mut os.store.by_id(id)?.protections;
    match count.checked_add_signed(if protect { 1 } else { -1 }) {
        Some(changed) => *count = changed,
        None if version == Version::V3_3 => {}
        None => return Err(Code::DmDatabaseNotProtected.into()),
    }
    Ok(())
}
