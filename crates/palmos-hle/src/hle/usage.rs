//! What a guest has needed of memory, beside what the real device has.

use mc68ez328::{Config, Device};

use super::Os;
use super::state::heap::{Heap, bounds};
use super::state::libraries::LIBRARY_TABLE_BYTES;
use crate::MemoryUse;
use crate::edition::Edition;

/// What the system keeps of the dynamic heap while an application runs.
pub(super) fn system_share(device: Device) -> u32 {
    Edition::of(device).system_share + LIBRARY_TABLE_BYTES
}

impl Os {
    pub(super) fn usage(&self) -> Option<MemoryUse> {
        let (task, device) = (self.task.as_ref()?, self.machine.config().device);
        let [dynamic, storage] = bounds(&Config::new(device)).map(|heap| heap.len() as u32);
        let stack_size = task.stack.end.0 - task.stack.start.0;
        // A bare program has no system beside it, and its stack may lie in storage.
        let share = if task.database == 0 { 0 } else { system_share(device) };
        let without_stack = |heap| {
            let arena = self.heaps.arena(heap);
            let holds_stack = arena.bounds.contains(&task.stack.start.0);
            arena.peak_bytes().saturating_sub(if holds_stack { stack_size } else { 0 })
        };
        Some(MemoryUse {
            stack_size,
            stack_bytes: task.depth(self.machine.cpu().lowest_sp()),
            dynamic_bytes: without_stack(Heap::Dynamic).saturating_sub(share),
            dynamic_room: dynamic - system_share(device) - Edition::of(device).extra_stack,
            storage_bytes: without_stack(Heap::Storage),
            storage_room: storage,
            largest_chunk: self.heaps.largest_granted,
            refused_chunk: self.heaps.largest_refused,
        })
    }
}
