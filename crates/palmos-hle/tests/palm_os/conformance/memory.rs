//! The memory manager.

use super::Case;
use super::twins::{Each, Twins};
use crate::guest::NULL;

const TOO_LARGE: u32 = 70_000;

pub(super) const CASES: &[Case] = &[
    ("fixed chunks", fixed_chunks),
    ("movable chunks", movable_chunks),
    ("chunks with flags", chunks_with_flags),
    ("blocks", blocks),
    ("heaps", heaps),
    ("sizes that cannot be allocated", |t| {
        for size in [0, 65_530, TOO_LARGE, u32::MAX] {
            probe!(t, Pointer = MemPtrNew(size));
            probe!(t, Pointer = MemHandleNew(size));
        }
    }),
    ("the largest chunk", |t| {
        probe!(t, Pointer = MemPtrNew(65_506));
        probe!(t, Pointer = MemPtrNew(65_505));
    }),
    ("a fixed chunk grows too far", |t| {
        let pointer = probe!(t, Pointer = MemPtrNew(100));
        for size in [60_000, 65_505, 65_506, TOO_LARGE, u32::MAX] {
            probe!(t, Word = MemPtrResize(pointer, size));
            probe!(t, Long = MemPtrSize(pointer));
        }
    }),
    ("a movable chunk grows too far", |t| {
        let handle = probe!(t, Pointer = MemHandleNew(100));
        for size in [65_506, TOO_LARGE, u32::MAX] {
            probe!(t, Word = MemHandleResize(handle, size));
            probe!(t, Long = MemHandleSize(handle));
        }
    }),
    ("a chunk grows in a full heap", |t| {
        let handle = probe!(t, Pointer = MemHandleNew(100));
        for _ in 0..8 {
            probe!(t, Pointer = MemPtrNew(45_000));
        }
        probe!(t, Word = MemHandleResize(handle, 60_000));
    }),
    ("a locked chunk grows into its neighbour", |t| {
        let [handle, _] = [(); 2].map(|()| locked(t, 5000).0);
        probe!(t, Word = MemHandleResize(handle, 9000));
    }),
    ("a fixed chunk shrinks to nothing", |t| {
        let pointer = probe!(t, Pointer = MemPtrNew(100));
        probe!(t, Word = MemPtrResize(pointer, 0));
        probe!(t, Long = MemPtrSize(pointer));
    }),
    ("a movable chunk shrinks to nothing", |t| {
        let handle = probe!(t, Pointer = MemHandleNew(100));
        probe!(t, Word = MemHandleResize(handle, 0));
    }),
    ("unlocking an unlocked handle", |t| {
        let handle = probe!(t, Pointer = MemHandleNew(8));
        probe!(t, Word = MemHandleUnlock(handle));
    }),
    ("unlocking an unlocked pointer", |t| {
        let (handle, pointer) = locked(t, 8);
        probe!(t, Word = MemHandleUnlock(handle));
        probe!(t, Word = MemPtrUnlock(pointer));
    }),
    ("unlocking a fixed chunk", |t| {
        let pointer = probe!(t, Pointer = MemPtrNew(8));
        probe!(t, Word = MemPtrUnlock(pointer));
    }),
    ("the handle of a fixed chunk", |t| {
        let pointer = probe!(t, Pointer = MemPtrNew(8));
        probe!(t, Pointer = MemPtrRecoverHandle(pointer));
    }),
    ("fifteen locks", |t| {
        let handle = probe!(t, Pointer = MemHandleNew(8));
        (0..15).for_each(|_| _ = probe!(t, Pointer = MemHandleLock(handle)));
    }),
    ("freeing a locked handle", |t| {
        let handle = locked(t, 8).0;
        probe!(t, Word = MemHandleFree(handle));
    }),
    ("freeing twice", |t| {
        let pointer = probe!(t, Pointer = MemPtrNew(8));
        (0..2).for_each(|_| _ = probe!(t, Word = MemChunkFree(pointer)));
    }),
    ("freeing null", |t| _ = probe!(t, Word = MemChunkFree(NULL))),
    ("freeing a null handle", |t| _ = probe!(t, Word = MemHandleFree(NULL))),
    ("locking null", |t| _ = probe!(t, Pointer = MemHandleLock(NULL))),
    ("the size of null", |t| _ = probe!(t, Long = MemPtrSize(NULL))),
    ("filling null", |t| _ = probe!(t, Word = MemSet(NULL, 4, 0_u8))),
    ("moving nothing to null", |t| _ = probe!(t, Word = MemMove(NULL, NULL, 0))),
    ("filling nothing at null", |t| _ = probe!(t, Word = MemSet(NULL, 0, 0_u8))),
    ("the bits of a handle", |t| {
        let handle = probe!(t, Pointer = MemHandleNew(8));
        t.compare("top bit", handle.0.map(|handle| handle >> 31));
    }),
    ("free memory", |t| {
        let out = t.buffer(8);
        probe!(t, Word = MemHeapFreeBytes(0_u16, out, out + 4));
    }),
    ("the heap of the ROM", |t| {
        let id = probe!(t, Word = MemHeapID(0_u16, 2_u16));
        probe!(t, Long = MemHeapSize(id.0[1] as u16));
    }),
];

fn locked(t: &mut Twins, size: u32) -> (Each, Each) {
    let handle = probe!(t, Pointer = MemHandleNew(size));
    (handle, probe!(t, Pointer = MemHandleLock(handle)))
}

fn fixed_chunks(t: &mut Twins) {
    let size = t.random.u32(1..3000);
    let pointer = probe!(t, Pointer = MemPtrNew(size));
    probe!(t, Long = MemPtrSize(pointer));
    probe!(t, Word = MemPtrHeapID(pointer));
    probe!(t, Word = MemPtrSetOwner(pointer, t.random.u16(..15)));
    probe!(t, Word = MemSet(pointer, size, t.random.u8(..)));
    let smaller = t.random.u32(1..=size);
    probe!(t, Word = MemPtrResize(pointer, smaller));
    probe!(t, Long = MemPtrSize(pointer));
    t.compare_bytes(pointer, smaller as usize);
    probe!(t, Word = MemPtrResize(pointer, size));
    probe!(t, Truth = MemLocalIDKind(pointer));
    probe!(t, Word = MemChunkFree(pointer));
}

fn movable_chunks(t: &mut Twins) {
    let (size, other_size) = (t.random.u32(1..3000), t.random.u32(1..9000));
    let (handle, pointer) = locked(t, size);
    probe!(t, Word = MemSet(pointer, size, t.random.u8(..)));
    probe!(t, Long = MemPtrSize(pointer));
    let recovered = probe!(t, Pointer = MemPtrRecoverHandle(pointer));
    t.compare_identity(recovered, handle);
    probe!(t, Word = MemHandleSetOwner(handle, t.random.u16(..15)));

    let id = probe!(t, Id = MemHandleToLocalID(handle));
    probe!(t, Truth = MemLocalIDKind(id));
    let global = probe!(t, Pointer = MemLocalIDToGlobal(id, 0_u16));
    t.compare_identity(global, handle);
    let again = probe!(t, Pointer = MemLocalIDToLockedPtr(id, 0_u16));
    t.compare_identity(again, pointer);
    probe!(t, Word = MemHandleLockCount(handle));
    probe!(t, Word = MemPtrUnlock(pointer));
    probe!(t, Word = MemHandleUnlock(handle));
    probe!(t, Word = MemHandleLockCount(handle));

    probe!(t, Pointer = MemHandleNew(size));
    probe!(t, Word = MemHandleResize(handle, other_size));
    probe!(t, Word = MemHeapCompact(0_u16));
    probe!(t, Long = MemHandleSize(handle));
    let moved = probe!(t, Pointer = MemHandleLock(handle));
    t.compare_bytes(moved, size.min(other_size) as usize);
    probe!(t, Word = MemHandleUnlock(handle));
    probe!(t, Word = MemHandleFree(handle));
}

fn chunks_with_flags(t: &mut Twins) {
    let (heap, size, owner) = (t.random.u16(..2), t.random.u32(1..3000), t.random.u16(..15));
    let pointer = probe!(t, Pointer = MemChunkNew(heap, size, 0x200 | owner));
    probe!(t, Long = MemPtrSize(pointer));
    probe!(t, Word = MemPtrHeapID(pointer));
    // Palm OS 3.3 marks the pointer to a locked chunk as a handle.
    let locked = probe!(t, Pointer = MemChunkNew(heap, size, 0x100 | owner));
    let locked = Each(locked.0.map(|pointer| pointer & !(1 << 31)));
    let recovered = probe!(t, Pointer = MemPtrRecoverHandle(locked));
    for handle in [recovered, probe!(t, Pointer = MemChunkNew(heap, size, owner))] {
        probe!(t, Long = MemHandleSize(handle));
        probe!(t, Word = MemHandleLockCount(handle));
    }
}

fn blocks(t: &mut Twins) {
    let bytes = t.random_bytes(200);
    let (block, copy) = (t.data(&bytes), t.data(&bytes));
    for _ in 0..8 {
        let [to, from, count] = [(); 3].map(|()| t.random.u32(..100));
        probe!(t, Word = MemMove(block + to, block + from, count));
        probe!(t, Word = MemCmp(block + from, copy + from, count));
        probe!(t, Word = MemSet(copy + to, t.random.u32(..9), t.random.u8(..)));
    }
    probe!(t, Word = MemCmp(block, copy, 0));
}

fn heaps(t: &mut Twins) {
    let out = t.unchecked(&[0; 8]);
    for heap in [0_u16, 1] {
        probe!(t, Word = MemHeapID(0_u16, heap));
        probe!(t, Long = MemHeapSize(heap));
        probe!(t, Word = MemHeapFreeBytes(heap, out, out + 4));
        probe!(t, Word = MemHeapCompact(heap));
    }
    let chunk = probe!(t, Pointer = MemChunkNew(1_u16, 16, 0x200_u16));
    for write in [false, true] {
        probe!(t, Word = MemSemaphoreReserve(write));
        if write {
            probe!(t, Word = MemSet(chunk, 16, 7_u8));
        }
        probe!(t, Word = MemSemaphoreRelease(write));
    }
    t.compare_bytes(chunk, 16);
    probe!(t, Word = MemSet(chunk, 16, 9_u8));
}
