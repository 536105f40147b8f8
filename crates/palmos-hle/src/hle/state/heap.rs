//! The dynamic heap and the storage heap: chunks, and the handles of movable ones.

use std::collections::BTreeMap;
use std::ops::Range;

use emu_core::{Address, Ram};
use mc68ez328::Config;

use super::arena::{Arena, End};
use super::headers::{HEADER_BYTES, Headers};
use super::journal::Journal;
use crate::edition::Edition;
use crate::hle::codes::Code;
use crate::{Access, Database};

/// Handles are made this many at a time.
const HANDLES_PER_TABLE: u32 = 32;

/// The owner whose chunks outlive an application.
pub(crate) const SYSTEM: u8 = 0;
pub(crate) const APPLICATION: u8 = 2;

/// A heap, by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Heap {
    Dynamic = 0,
    Storage = 1,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Chunk {
    pub(crate) address: Address,
    pub(crate) size: u32,
    pub(crate) heap: Heap,
    /// The cell that holds its address, if it is movable.
    pub(crate) handle: Option<Address>,
    pub(crate) owner: u8,
    pub(crate) locks: u8,
}

impl Chunk {
    pub(crate) fn extent(&self) -> Range<u32> {
        self.address.0 - HEADER_BYTES..self.address.0 + self.size.next_multiple_of(2)
    }

    fn can_move(&self) -> bool {
        self.handle.is_some() && self.locks == 0
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Heaps {
    arenas: [Arena; 2],
    spare_handles: [Vec<Address>; 2],
    chunks: BTreeMap<Address, Chunk>,
    handles: BTreeMap<Address, Address>,
    pub(crate) headers: Headers,
    /// The sizes of the dynamic heap's chunks: now, at the mark, and at most since.
    used: u32,
    mark: u32,
    most_used: u32,
    /// The chunks that compaction has gone through, and that no call has yet been charged for.
    pub(crate) visited: usize,
    /// It is kept here because chunks move in the midst of a call's other accesses.
    pub(crate) journal: Journal,
    /// Palm OS's own, except in extended memory.
    pub(crate) chunk_limit: u32,
    /// The largest of the guest's requests that was granted, and that was not.
    pub(crate) largest_granted: u32,
    pub(crate) largest_refused: Option<u32>,
}

/// The dynamic heap and the storage heap, where the device's ROM puts them.
pub(crate) fn bounds(config: &Config) -> [Range<u32>; 2] {
    const CARD_HEADER_BYTES: u32 = 0x10E;
    let (start, boundary) = (Edition::of(config.device).heap_start, config.unprotected_size());
    [start..boundary, boundary + CARD_HEADER_BYTES..config.ram_size()]
}

impl Heaps {
    pub(crate) fn new(config: &Config) -> Self {
        let usual_limit = Database::MAX_ENTRY_BYTES as u32;
        Self {
            arenas: bounds(config).map(Arena::new),
            spare_handles: Default::default(),
            chunks: BTreeMap::new(),
            handles: BTreeMap::new(),
            headers: Headers::default(),
            used: 0,
            mark: 0,
            most_used: 0,
            visited: 0,
            journal: Journal::default(),
            chunk_limit: if config.extended_memory { config.ram_size() } else { usual_limit },
            largest_granted: 0,
            largest_refused: None,
        }
    }

    fn footprint(&self, size: u32) -> Option<u32> {
        (size <= self.chunk_limit).then(|| HEADER_BYTES + size.next_multiple_of(2))
    }

    /// Records how a guest's request for a chunk of this size has ended.
    pub(crate) fn note_request(&mut self, size: u32, granted: bool) {
        if granted {
            self.largest_granted = self.largest_granted.max(size);
        } else {
            self.largest_refused = self.largest_refused.max(Some(size));
        }
    }

    pub(crate) fn arena(&self, heap: Heap) -> &Arena {
        &self.arenas[heap as usize]
    }

    /// The size of the largest chunk that fits without moving any.
    pub(crate) fn largest_chunk(&self, heap: Heap) -> u32 {
        self.arena(heap).largest_gap().saturating_sub(HEADER_BYTES)
    }

    /// Keeps both heaps out of `range`.
    pub(crate) fn keep_clear(&mut self, range: Range<u32>) {
        for arena in &mut self.arenas {
            arena.reserve(range.start & !1..range.end.next_multiple_of(2));
        }
    }

    /// Takes memory for good. It is no chunk, so that no guest can free it.
    pub(crate) fn set_aside(&mut self, heap: Heap, size: u32) -> Option<Address> {
        let start = self.arenas[heap as usize].take(size, End::High)?;
        self.headers.forget(start..start + size);
        Some(Address(start))
    }

    pub(crate) fn by_pointer(&mut self, pointer: Address) -> Option<&mut Chunk> {
        self.chunks.get_mut(&pointer)
    }

    pub(crate) fn by_handle(&self, handle: Address) -> Option<&Chunk> {
        self.chunks.get(self.handles.get(&handle)?)
    }

    /// Allocates a chunk that never moves, and returns its address.
    pub(crate) fn new_fixed(
        &mut self,
        ram: &mut Ram,
        heap: Heap,
        size: u32,
        owner: u8,
    ) -> Option<Address> {
        let address = self.find_room(ram, heap, size, End::High)?;
        self.enter(ram, Chunk { address, size, heap, handle: None, owner, locks: 0 });
        Some(address)
    }

    /// Allocates a movable chunk, and returns its handle.
    pub(crate) fn new_movable(
        &mut self,
        ram: &mut Ram,
        heap: Heap,
        size: u32,
        owner: u8,
    ) -> Option<Address> {
        if self.spare_handles[heap as usize].is_empty() {
            let table = self.set_aside(heap, 4 * HANDLES_PER_TABLE)?;
            let cells = (0..HANDLES_PER_TABLE).rev().map(|index| table + 4 * index);
            self.spare_handles[heap as usize].extend(cells);
        }
        let address = self.find_room(ram, heap, size, End::Low)?;
        let handle = self.spare_handles[heap as usize].pop();
        self.enter(ram, Chunk { address, size, heap, handle, owner, locks: 0 });
        handle
    }

    /// Frees the chunk at `pointer`, if there is one, and its handle.
    pub(crate) fn free(&mut self, pointer: Address) {
        if let Some(Chunk { heap, handle: Some(handle), .. }) = self.remove(pointer) {
            self.handles.remove(&handle);
            self.spare_handles[heap as usize].push(handle);
        }
    }

    pub(crate) fn free_handle(&mut self, handle: Address) {
        if let Some(&pointer) = self.handles.get(&handle) {
            self.free(pointer);
        }
    }

    pub(crate) fn unlock_fully(&mut self, handle: Address) {
        if let Some(chunk) = self.handles.get(&handle).and_then(|at| self.chunks.get_mut(at)) {
            chunk.locks = 0;
        }
    }

    /// Frees what the application has left in the dynamic heap.
    pub(crate) fn free_application_chunks(&mut self) {
        for chunk in self.dynamic_chunks().iter().filter(|chunk| chunk.owner == APPLICATION) {
            self.free(chunk.address);
        }
    }

    /// Changes a chunk's size: in place if there is room, else by moving it if `may_move`.
    pub(crate) fn resize(
        &mut self,
        ram: &mut Ram,
        chunk: Chunk,
        size: u32,
        may_move: bool,
    ) -> Result<(), Code> {
        let needed = self.footprint(size).ok_or(Code::MemInvalidParam)?;
        let (heap, old) = (chunk.heap as usize, chunk.extent());
        let end = old.start + needed;
        if end <= old.end || self.arenas[heap].is_free(old.end..end) {
            self.remove(chunk.address);
            let resized = Chunk { size, ..chunk };
            self.arenas[heap].reserve(resized.extent());
            if chunk.handle.is_some() {
                self.arenas[heap].touch(resized.extent(), End::Low);
            }
            self.enter(ram, resized);
            return Ok(());
        }
        if !may_move || !chunk.can_move() {
            return Err(Code::MemChunkLocked);
        }
        if self.relocate(ram, chunk, size) {
            return Ok(());
        }
        self.compact(ram);
        let moved = *chunk.handle.and_then(|handle| self.by_handle(handle)).unwrap_or(&chunk);
        self.relocate(ram, moved, size).then_some(()).ok_or(Code::MemNotEnoughSpace)
    }

    /// Moves a chunk to the lowest place, its own included, where it has room for `size` bytes.
    fn relocate(&mut self, ram: &mut Ram, chunk: Chunk, size: u32) -> bool {
        self.remove(chunk.address);
        let needed = self.footprint(size);
        let arena = &mut self.arenas[chunk.heap as usize];
        let Some(start) = needed.and_then(|needed| arena.take(needed, End::Low)) else {
            arena.reserve(chunk.extent());
            self.enter(ram, chunk);
            return false;
        };
        let address = Address(start + HEADER_BYTES);
        let contents = ram.read(chunk.address, chunk.size as usize).map(<[u8]>::to_vec);
        contents.and_then(|bytes| ram.write(address, &bytes)).expect("the heaps lie in RAM");
        self.journal.note(Access::Move { from: chunk.address, to: address, length: chunk.size });
        self.enter(ram, Chunk { address, size, ..chunk });
        true
    }

    /// Moves the dynamic heap's unlocked chunks down, to join its gaps.
    pub(crate) fn compact(&mut self, ram: &mut Ram) {
        let chunks = self.dynamic_chunks();
        self.visited += chunks.len();
        for chunk in chunks.into_iter().filter(Chunk::can_move) {
            self.relocate(ram, chunk, chunk.size);
        }
    }

    pub(crate) fn reset_peak(&mut self) {
        (self.mark, self.most_used) = (self.used, self.used);
    }

    pub(crate) fn peak(&self) -> u32 {
        self.most_used - self.mark
    }

    fn dynamic_chunks(&self) -> Vec<Chunk> {
        self.chunks.values().take_while(|chunk| chunk.heap == Heap::Dynamic).copied().collect()
    }

    fn find_room(&mut self, ram: &mut Ram, heap: Heap, size: u32, from: End) -> Option<Address> {
        let (index, needed) = (heap as usize, self.footprint(size)?);
        let mut start = self.arenas[index].take(needed, from);
        if start.is_none() && heap == Heap::Dynamic && self.arenas[index].free_bytes() >= needed {
            self.compact(ram);
            start = self.arenas[index].take(needed, from);
        }
        Some(Address(start? + HEADER_BYTES))
    }

    /// Records a chunk whose extent has been taken.
    fn enter(&mut self, ram: &mut Ram, chunk: Chunk) {
        if let Some(handle) = chunk.handle {
            ram.write(handle, &chunk.address.0.to_be_bytes()).expect("the heaps lie in RAM");
            self.handles.insert(handle, chunk.address);
        }
        if chunk.heap == Heap::Dynamic {
            self.headers.write(ram, chunk.extent());
            self.used += chunk.size;
            self.most_used = self.most_used.max(self.used);
        }
        self.chunks.insert(chunk.address, chunk);
    }

    /// Forgets a chunk and releases its extent, but not its handle.
    fn remove(&mut self, pointer: Address) -> Option<Chunk> {
        let chunk = self.chunks.remove(&pointer)?;
        self.arenas[chunk.heap as usize].release(chunk.extent());
        if chunk.heap == Heap::Dynamic {
            self.used -= chunk.size;
        }
        Some(chunk)
    }
}
