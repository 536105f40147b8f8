//! What extended memory gives, and whether a real device has what a run used of it.

use mc68ez328::Device;
use palmos_hle::{Database, MemoryUse};

use crate::driver::stack_with_spare;
use crate::error::Misfit;

/// The stack in extended memory of code that states none.
const UNSTATED_STACK: u32 = 16 << 20;
/// The most that any code gets, which leaves room for its heap.
pub(super) const MOST_STACK: u32 = 32 << 20;

/// The stack in extended memory of code that states this much, or 0 for nothing.
pub(super) fn extended_stack(stated: u32) -> u32 {
    if stated == 0 { UNSTATED_STACK } else { stated.min(MOST_STACK) }
}

/// The first limit of `device` that a run has passed.
///
/// `pieces` must each lie in one chunk, and `globals` in the dynamic heap beside what `usage` counts.
pub(super) fn misfit(
    device: Device,
    usage: &MemoryUse,
    pieces: &[(&'static str, u32)],
    globals: u32,
) -> Option<Misfit> {
    let stack = stack_with_spare(usage.stack_bytes);
    let others = [("its stack", stack), ("a block that it allocates", usage.largest_chunk)];
    let mut pieces = pieces.iter().copied().chain(others);
    if let Some((what, bytes)) =
        pieces.find(|&(_, bytes)| bytes as usize > Database::MAX_ENTRY_BYTES)
    {
        return Some(Misfit::Chunk { what, bytes });
    }
    let dynamic = [usage.dynamic_bytes, stack, globals].into_iter().map(u64::from).sum();
    let heaps = [
        ("dynamic", dynamic, usage.dynamic_room),
        ("storage", usage.storage_bytes.into(), usage.storage_room),
    ];
    let (heap, bytes, room) = heaps.into_iter().find(|&(_, bytes, room)| bytes > room.into())?;
    Some(Misfit::Heap { heap, bytes, room, device })
}
