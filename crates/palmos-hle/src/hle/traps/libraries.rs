//! System libraries: installing and finding them, and the way to their functions.

use emu_core::Address;

use super::memory;
use crate::hle::abort::{Misuse, Outcome};
use crate::hle::codes::Code;
use crate::hle::costs::Term;
use crate::hle::state::libraries::{ENTRY_BYTES, Installation, SLOTS, Source};
use crate::hle::state::store::READ;
use crate::hle::value::NULL;
use crate::hle::{Os, stubs};
use crate::{FourCc, Trap};

routines! {
    SysLibInstall: |os: &mut Os, entry, reference_out| install(os, entry, reference_out, None),
    SysLibLoad: load,
    SysLibFind: find,
    SysLibRemove: remove,
    SysLibTblEntry: |os: &mut Os, reference| Ok(os.libraries.entry(reference)),
}

pub(in crate::hle) const SYS_LIB_INSTALL: Trap = Trap(0xA0B7);

/// Slot 0 belongs to the debugger.
const FIRST_SLOT: u16 = 1;
const NO_LIBRARY: u16 = 0xFFFF;

/// Offsets in `SysLibTblEntryType`.
const ENTRY_DATABASE: u32 = 8;
const ENTRY_CODE: u32 = 12;

#[inline]
fn dispatch_table(os: &Os, reference: u16) -> Option<Address> {
    let table = (reference < SLOTS).then(|| os.load(os.libraries.entry(reference)).ok())?;
    table.filter(|&table| table != NULL)
}

/// The address of a function in the library that the call's first argument names.
#[inline]
pub(in crate::hle) fn library_function(os: &mut Os, function: u16) -> Outcome<Address> {
    let reference = os.argument()?;
    let Some(table) = dispatch_table(os, reference) else {
        return Err(Misuse::UnknownLibrary(reference).into());
    };
    let offset: i16 = os.load(table + 2 * u32::from(function))?;
    Ok(table + offset as u32)
}

fn install(os: &mut Os, entry: Address, reference_out: Address, source: Option<Source>) -> Outcome {
    os.store(reference_out, NO_LIBRARY)?;
    let reserved = |slot| os.libraries.installing.iter().any(|other| other.reference == slot);
    let free =
        (FIRST_SLOT..SLOTS).find(|&slot| dispatch_table(os, slot).is_none() && !reserved(slot));
    let Some(reference) = free else {
        return abandon(os, source).and(Err(Code::SysNoFreeLibSlots.into()));
    };
    let (sp, resume_at) = (os.sp(), os.call.resume_at);
    os.libraries.installing.push(Installation { reference, reference_out, source, sp, resume_at });
    clear_slot(os, reference)?;
    os.push(os.libraries.entry(reference))?;
    os.push(reference)?;
    os.call_guest(entry, stubs::LIBRARY_INSTALLED)
}

/// The entry point has returned. Its result, in D0, is the call's.
pub(in crate::hle) fn finish_install(os: &mut Os) -> Outcome {
    let Some(Installation { reference, reference_out, source, sp, resume_at }) =
        os.libraries.installing.pop()
    else {
        return Err(Misuse::NoInstallation.into());
    };
    os.registers().set_a(7, sp.0);
    os.call.resume_at = resume_at;
    if os.registers().d(0) as u16 != 0 {
        // Whatever the entry point has put into its slot stays there, unless its code goes.
        return match source {
            Some(_) => clear_slot(os, reference).and(abandon(os, source)),
            None => Ok(()),
        };
    }
    if let Some(source) = source {
        os.close_database(source.open);
        os.store.by_id(source.id)?.protections += 1;
        os.store(os.libraries.entry(reference) + ENTRY_DATABASE, source.id)?;
        os.store(os.libraries.entry(reference) + ENTRY_CODE, source.code)?;
    }
    os.store(reference_out, reference)
}

fn clear_slot(os: &mut Os, reference: u16) -> Outcome {
    os.write(os.libraries.entry(reference), &[0; ENTRY_BYTES as usize])
}

fn abandon(os: &mut Os, source: Option<Source>) -> Outcome {
    let Some(source) = source else { return Ok(()) };
    os.close_database(source.open);
    memory::unlock(memory::by_handle(os, source.code)?)
}

fn load(os: &mut Os, kind: FourCc, creator: FourCc, reference_out: Address) -> Outcome {
    os.store(reference_out, NO_LIBRARY)?;
    let stored = os.store.newest(kind, creator).ok_or(Code::SysLibNotFound)?;
    let (id, code) = (stored.id, stored.resource(FourCc::LIBRARY, 0).ok_or(Code::SysLibNotFound)?);
    let open = os.open_database(id, READ).map_err(|_| Code::SysNoFreeRam)?;
    let entry = memory::lock(os, code)?;
    install(os, entry, reference_out, Some(Source { id, open, code }))
}

/// The name is the one in the dispatch table, which may differ from the database's.
fn find(os: &mut Os, name: Address, reference_out: Address) -> Outcome {
    let name = os.name(name)?;
    for reference in FIRST_SLOT..SLOTS {
        if let Some(table) = dispatch_table(os, reference)
            && os.string_within(table + os.load::<u16>(table)?.into(), name.len() + 1)? == name
        {
            return os.store(reference_out, reference);
        }
    }
    os.charge_instead(Term::LibraryAbsent);
    os.store(reference_out, NO_LIBRARY)?;
    Err(Code::SysLibNotFound.into())
}

fn remove(os: &mut Os, reference: u16) -> Outcome {
    dispatch_table(os, reference).ok_or(Code::SysParamErr)?;
    let entry = os.libraries.entry(reference);
    let (id, code) = (os.load(entry + ENTRY_DATABASE)?, os.load(entry + ENTRY_CODE)?);
    clear_slot(os, reference)?;
    if code != NULL {
        memory::unlock(memory::by_handle(os, code)?)?;
        let stored = os.store.by_id(id)?;
        stored.protections = stored.protections.saturating_sub(1);
    }
    Ok(())
}
