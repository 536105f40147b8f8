//! The memory manager.

use emu_core::Address;
use mc68ez328::Device;
use palmos_hle::{FaultKind, System};

use crate::guest::{Guest, NULL, assert_fault};

on_both_systems! {
    chunks_have_the_size_asked_for,
    sizes_are_limited,
    handles_count_their_locks,
    growing_a_handle_keeps_its_contents,
    unlocked_chunks_make_room,
    blocks_are_moved_filled_and_compared,
    the_semaphore_lifts_write_protection,
}

fn free_bytes(guest: &mut Guest) -> u32 {
    let out = guest.buffer(8);
    assert_eq!(call!(guest, MemHeapFreeBytes(0_u16, out, out + 4)).word, 0);
    guest.long(out)
}

fn chunks_have_the_size_asked_for(system: System) {
    let mut guest = Guest::new(system);
    let before = free_bytes(&mut guest);
    let chunk = call!(guest, MemPtrNew(1001_u32)).pointer;
    assert_eq!(before - free_bytes(&mut guest), 1010);
    assert_eq!(call!(guest, MemPtrSize(chunk)).long, 1001);
    assert_eq!(call!(guest, MemPtrHeapID(chunk)).word, 0);
    assert_eq!(call!(guest, MemPtrResize(chunk, 10_u32)).word, 0);
    assert_eq!(call!(guest, MemPtrSize(chunk)).long, 10);
    assert_eq!(call!(guest, MemChunkFree(chunk)).word, 0);
    assert_eq!(free_bytes(&mut guest), before);
    let heap_size = if guest.has_palm_os_3_5() { 256_000 } else { 125_520 };
    assert_eq!(call!(guest, MemHeapSize(0_u16)).long, heap_size);
}

fn sizes_are_limited(system: System) {
    let mut guest = Guest::new(system);
    for size in [0, 65_506, u32::MAX] {
        assert_eq!(call!(guest, MemPtrNew(size)).pointer, NULL, "{size}");
        assert_eq!(call!(guest, MemHandleNew(size)).pointer, NULL, "{size}");
    }
    assert_ne!(call!(guest, MemPtrNew(65_505_u32)).pointer, NULL);
    let has_room_for_more = call!(guest, MemPtrNew(51_200_u32)).pointer != NULL;
    assert_eq!(has_room_for_more, guest.has_palm_os_3_5());
}

fn handles_count_their_locks(system: System) {
    let mut guest = Guest::new(system);
    let handle = call!(guest, MemHandleNew(30_u32)).pointer;
    let chunk = call!(guest, MemHandleLock(handle)).pointer;
    assert_eq!(call!(guest, MemPtrRecoverHandle(chunk)).pointer, handle);
    let id = call!(guest, MemHandleToLocalID(handle)).long;
    assert_eq!(call!(guest, MemLocalIDKind(id)).word as u8, 1);
    assert_eq!(call!(guest, MemLocalIDToLockedPtr(id, 0_u16)).pointer, chunk);
    assert_eq!(call!(guest, MemHandleLockCount(handle)).word, 2);
    assert_eq!(call!(guest, MemPtrUnlock(chunk)).word, 0);
    assert_eq!(call!(guest, MemHandleUnlock(handle)).word, 0);
    assert_eq!(call!(guest, MemHandleLockCount(handle)).word, 0);
    assert_eq!(call!(guest, MemHandleSize(handle)).long, 30);
    assert_eq!(call!(guest, MemHandleFree(handle)).word, 0);
}

fn growing_a_handle_keeps_its_contents(system: System) {
    let mut guest = Guest::new(system);
    let handle = call!(guest, MemHandleNew(4_u32)).pointer;
    let chunk = call!(guest, MemHandleLock(handle)).pointer;
    let neighbour = call!(guest, MemHandleNew(4000_u32)).pointer;
    call!(guest, MemHandleLock(neighbour));
    guest.system.write(chunk, b"palm").unwrap();
    assert_eq!(call!(guest, MemHandleResize(handle, 9000_u32)).word, 0x0101);
    call!(guest, MemHandleUnlock(handle));
    assert_eq!(call!(guest, MemHandleResize(handle, 9000_u32)).word, 0);
    let moved = call!(guest, MemHandleLock(handle)).pointer;
    assert_ne!(moved, chunk);
    assert_eq!((guest.read(moved, 4), guest.chunk(handle)), (&b"palm"[..], moved));
}

fn unlocked_chunks_make_room(system: System) {
    let mut guest = Guest::new(system);
    let handles = [(); 7].map(|()| call!(guest, MemHandleNew(10_000_u32)).pointer);
    guest.system.write(guest.chunk(handles[5]), b"kept").unwrap();
    for handle in handles.into_iter().step_by(2) {
        call!(guest, MemHandleFree(handle));
    }
    assert_ne!(call!(guest, MemHandleNew(45_000_u32)).pointer, NULL);
    assert_eq!(guest.read(guest.chunk(handles[5]), 4), b"kept");
}

fn blocks_are_moved_filled_and_compared(system: System) {
    let mut guest = Guest::new(system);
    let block = guest.text("abcdefgh");
    call!(guest, MemMove(block + 1, block, 5_u32));
    assert_eq!(guest.string(block), "aabcdegh");
    call!(guest, MemMove(block, block + 2, 5_u32));
    assert_eq!(guest.string(block), "bcdegegh");
    call!(guest, MemSet(block + 1, 3_u32, b'-'));
    assert_eq!(guest.string(block), "b---gegh");

    let (left, right) = (guest.place(&[7, 1, 0xF0]), guest.place(&[7, 3, 0x10]));
    assert_eq!(call!(guest, MemCmp(left, right, 1_u32)).word, 0);
    assert_eq!(call!(guest, MemCmp(left, right, 3_u32)).word as i16, -2);
    let difference = if guest.has_palm_os_3_5() { 0xE0 } else { -0x20 };
    assert_eq!(call!(guest, MemCmp(left + 2, right + 2, 1_u32)).word as i16, difference);
}

fn the_semaphore_lifts_write_protection(system: System) {
    let mut guest = Guest::new(system);
    let out = guest.buffer(4);
    call!(guest, FtrPtrNew(crate::guest::CREATOR, 1_u16, 8_u32, out));
    let storage = Address(guest.long(out));
    let store = [&[0x33FC, 0x1234], &words![storage][..]].concat(); // move.w #0x1234,storage
    call!(guest, MemSemaphoreReserve(true));
    guest.execute(&store).unwrap();
    call!(guest, MemSemaphoreRelease(true));
    assert_eq!(guest.word(storage), 0x1234);
    assert_eq!(guest.execute(&store).unwrap_err().kind, FaultKind::StorageWrite(storage));
}

#[test]
fn each_device_has_its_own_heap() {
    const TEST_BLOCK: u32 = 12 * 1024;
    let free = |device| (free_bytes(&mut Guest::on(device)) + TEST_BLOCK) / 1000;
    let devices = [Device::PalmV, Device::PalmVx, Device::PalmIIIx, Device::PalmIIIc];
    assert_eq!(devices.map(free), [96, 96, 96, 236]);
}

#[test]
fn peaks_count_from_the_mark() {
    let mut guest = Guest::on(Device::Ideal);
    call!(guest, MemPtrNew(5000_u32));
    guest.system.reset_peaks();
    let chunk = call!(guest, MemPtrNew(700_u32)).pointer;
    call!(guest, MemChunkFree(chunk));
    call!(guest, MemHandleNew(300_u32));
    guest.execute(&[0x4E56, -100_i16 as u16, 0x4E5E]).unwrap(); // link a6,#-100; unlk a6
    let peaks = guest.system.peaks();
    assert_eq!((peaks.heap_bytes, peaks.stack_bytes), (700, 4 + 4 + 100));
}

#[test]
fn misuse_is_named() {
    let mut guest = Guest::on(Device::PalmV);
    let chunk = call!(guest, MemPtrNew(8_u32)).pointer;
    let handle = call!(guest, MemHandleNew(8_u32)).pointer;
    assert_fault(
        try_call!(guest.clone(), MemSet(NULL, 4_u32, 0_u8)),
        "MemSet (0xA027): a pointer is null",
    );
    assert_fault(
        try_call!(guest.clone(), MemMove(Address(0x3_0000), chunk, 4_u32)),
        "write-protected",
    );
    assert_fault(try_call!(guest.clone(), MemMove(chunk, chunk, 1_u32 << 30)), "outside memory");
    assert_fault(try_call!(guest.clone(), MemHandleLock(chunk)), "not the handle");
    for _ in 0..14 {
        call!(guest, MemHandleLock(handle));
    }
    assert_fault(try_call!(guest.clone(), MemHandleLock(handle)), "locked 14 times");
    call!(guest, MemChunkFree(chunk));
    assert_fault(try_call!(guest, MemChunkFree(chunk)), "not the start of an allocated chunk");
}

#[test]
fn random_use_never_mixes_chunks_up() {
    let (mut guest, mut random) = (Guest::on(Device::Ideal), fastrand::Rng::with_seed(1));
    let mut live: Vec<(Address, Vec<u8>)> = Vec::new();
    for round in 0..1500 {
        let size = random.u32(1..9000);
        match random.usize(0..3 * live.len().max(1)) {
            index if index < live.len() => drop(call!(guest, MemHandleFree(live.remove(index).0))),
            index if index < 2 * live.len() => {
                let index = index - live.len();
                let (handle, contents) = &mut live[index];
                if call!(guest, MemHandleResize(*handle, size)).word == 0 {
                    contents.truncate(size as usize);
                }
            }
            _ => {
                for _ in 0..2 {
                    let handle = call!(guest, MemHandleNew(size)).pointer;
                    if handle != NULL {
                        let contents = vec![round as u8 ^ live.len() as u8; size as usize];
                        guest.system.write(guest.chunk(handle), &contents).unwrap();
                        live.push((handle, contents));
                    }
                }
            }
        }
        for (handle, contents) in &live {
            assert_eq!(guest.read(guest.chunk(*handle), contents.len()), contents);
        }
    }
}
