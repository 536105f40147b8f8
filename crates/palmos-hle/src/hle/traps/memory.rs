//! The memory manager: chunks, handles and heaps.

use emu_core::Address;

use crate::hle::Os;
use crate::hle::abort::{Misuse, Outcome};
use crate::hle::codes::Code;
use crate::hle::state::heap::{APPLICATION, Chunk, Heap};
use crate::hle::state::store::{handle_of, local_id};

routines! {
    MemPtrNew: |os: &mut Os, size: u32| new_chunk(os, 0, size, FIXED | u16::from(APPLICATION)),
    MemHandleNew: |os: &mut Os, size: u32| new_chunk(os, 0, size, APPLICATION.into()),
    MemChunkNew: new_chunk,
    MemChunkFree: free,
    MemHandleFree: |os: &mut Os, handle| address_of(os, handle).and_then(|chunk| free(os, chunk)),
    MemPtrSize: |os: &mut Os, pointer| Ok(by_pointer(os, pointer)?.size),
    MemHandleSize: |os: &mut Os, handle| Ok(by_handle(os, handle)?.size),
    MemPtrResize: resize_in_place,
    MemHandleResize: resize,
    MemPtrSetOwner: |os: &mut Os, pointer, owner| set_owner(by_pointer(os, pointer)?, owner),
    MemHandleSetOwner: |os: &mut Os, handle, owner| set_owner(by_handle(os, handle)?, owner),
    MemHandleLock: lock,
    MemHandleUnlock: |os: &mut Os, handle| unlock(by_handle(os, handle)?),
    MemPtrUnlock: |os: &mut Os, pointer| unlock(by_pointer(os, pointer)?),
    MemHandleLockCount: |os: &mut Os, handle| Ok(u16::from(by_handle(os, handle)?.locks)),
    MemPtrRecoverHandle: recover_handle,
    MemPtrHeapID: |os: &mut Os, pointer| Ok(by_pointer(os, pointer)?.heap as u16),
    MemHandleToLocalID: |_: &mut Os, handle| Ok(local_id(handle)),
    MemLocalIDToGlobal: |_: &mut Os, id| Ok(handle_of(id)),
    MemLocalIDToLockedPtr: lock_local_id,
    MemLocalIDKind: |_: &mut Os, id: u32| Ok(id % 2 == 1),
    MemHeapID: |_: &mut Os, _card: u16, index: u16| Ok(index),
    MemHeapFreeBytes: free_bytes,
    MemHeapSize: |os: &mut Os, id| Ok(os.heaps.arena(heap(id)?).bounds.len() as u32),
    MemHeapCompact: compact,
    MemSemaphoreReserve: |os: &mut Os, write| count_writers(os, write, 1),
    MemSemaphoreRelease: |os: &mut Os, write| count_writers(os, write, -1),
}

const OWNER_BITS: u16 = 0x000F;
const LOCKED: u16 = 0x0100;
const FIXED: u16 = 0x0200;
const MAX_LOCKS: u8 = 14;

fn heap(id: u16) -> Result<Heap, Code> {
    [Heap::Dynamic, Heap::Storage].get(usize::from(id)).copied().ok_or(Code::MemInvalidParam)
}

pub(super) fn by_pointer(os: &mut Os, pointer: Address) -> Outcome<&mut Chunk> {
    Ok(os.heaps.by_pointer(pointer).ok_or(Misuse::UnknownPointer(pointer))?)
}

fn address_of(os: &Os, handle: Address) -> Outcome<Address> {
    Ok(os.heaps.by_handle(handle).ok_or(Misuse::UnknownHandle(handle))?.address)
}

pub(super) fn by_handle(os: &mut Os, handle: Address) -> Outcome<&mut Chunk> {
    by_pointer(os, address_of(os, handle)?)
}

fn new_chunk(os: &mut Os, heap_id: u16, size: u32, flags: u16) -> Outcome<Address> {
    let (heap, owner, ram) = (heap(heap_id)?, (flags & OWNER_BITS) as u8, os.machine.ram_mut());
    let chunk = match size {
        0 => return Err(Code::MemNotEnoughSpace.into()),
        _ if flags & FIXED != 0 => os.heaps.new_fixed(ram, heap, size, owner),
        _ => os.heaps.new_movable(ram, heap, size, owner),
    };
    os.heaps.note_request(size, chunk.is_some());
    let chunk = chunk.ok_or(Code::MemNotEnoughSpace)?;
    let address = if flags & FIXED != 0 { chunk } else { address_of(os, chunk)? };
    os.spoil(address, size.next_multiple_of(2));
    if flags & (FIXED | LOCKED) == LOCKED { lock(os, chunk) } else { Ok(chunk) }
}

fn recover_handle(os: &mut Os, pointer: Address) -> Outcome<Address> {
    Ok(by_pointer(os, pointer)?.handle.ok_or(Misuse::NoHandle(pointer))?)
}

pub(super) fn free(os: &mut Os, pointer: Address) -> Outcome {
    let chunk = *by_pointer(os, pointer)?;
    os.check_chunk(&chunk)?;
    os.heaps.free(pointer);
    Ok(())
}

fn change_size(os: &mut Os, chunk: Chunk, size: u32, may_move: bool) -> Outcome {
    os.check_chunk(&chunk)?;
    let resized = os.heaps.resize(os.machine.ram_mut(), chunk, size, may_move);
    // A chunk that may not move is in the way of its neighbours in a heap of any size.
    if !matches!(resized, Err(Code::MemChunkLocked)) {
        os.heaps.note_request(size, resized.is_ok());
    }
    Ok(resized?)
}

fn resize_in_place(os: &mut Os, pointer: Address, size: u32) -> Outcome {
    let chunk = *by_pointer(os, pointer)?;
    change_size(os, chunk, size, false)
}

pub(super) fn resize(os: &mut Os, handle: Address, size: u32) -> Outcome {
    let chunk = *by_handle(os, handle)?;
    change_size(os, chunk, size, true)
}

fn set_owner(chunk: &mut Chunk, owner: u16) -> Outcome {
    chunk.owner = (owner & OWNER_BITS) as u8;
    Ok(())
}

pub(in crate::hle) fn lock(os: &mut Os, handle: Address) -> Outcome<Address> {
    let chunk = by_handle(os, handle)?;
    if chunk.locks == MAX_LOCKS {
        return Err(Misuse::TooManyLocks(MAX_LOCKS).into());
    }
    chunk.locks += 1;
    Ok(chunk.address)
}

pub(super) fn unlock(chunk: &mut Chunk) -> Outcome {
    if chunk.handle.is_some() {
        chunk.locks = chunk.locks.checked_sub(1).ok_or(Misuse::NotLocked)?;
    }
    Ok(())
}

fn lock_local_id(os: &mut Os, id: u32) -> Outcome<Address> {
    if id % 2 == 1 { lock(os, handle_of(id)) } else { Ok(Address(id)) }
}

fn free_bytes(os: &mut Os, id: u16, free_out: Address, largest_out: Address) -> Outcome {
    let heap = heap(id)?;
    os.store(free_out, os.heaps.arena(heap).free_bytes())?;
    os.store(largest_out, os.heaps.largest_chunk(heap))
}

fn compact(os: &mut Os, id: u16) -> Outcome {
    if heap(id)? == Heap::Dynamic {
        os.heaps.compact(os.machine.ram_mut());
    }
    Ok(())
}

fn count_writers(os: &mut Os, write: bool, change: i32) -> Outcome {
    if write {
        os.services.storage_writers = os.services.storage_writers.saturating_add_signed(change);
        os.protect_storage(os.services.storage_writers == 0);
    }
    Ok(())
}
