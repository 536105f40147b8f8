//! What lies in a guest's memory, and how much of it is used.

use emu_core::Address;

use crate::FourCc;

pub(crate) const RUBBISH: u8 = 0xA5;

/// A part of a bare program.
#[derive(Clone, Copy, Debug)]
pub struct Segment<'a> {
    /// Where it is loaded.
    pub address: Address,
    /// Its first bytes.
    pub data: &'a [u8],
    /// Its size in memory. What `data` leaves is zeroed.
    pub size: u32,
}

/// Where a resource of an installed database lies.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadedResource {
    /// The database's name.
    pub database: String,
    /// The resource's type.
    pub kind: FourCc,
    /// The resource's number.
    pub id: u16,
    /// Its first byte.
    pub address: Address,
    /// Its size.
    pub size: u32,
}

/// The most memory in use since the launch or
/// [`System::reset_peaks`](crate::System::reset_peaks), beyond what was then.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Peaks {
    /// On the stack.
    pub stack_bytes: u32,
    /// In the dynamic heap, by the sizes asked for.
    pub heap_bytes: u32,
}

/// The most memory in use since the system was made, and what the real device has for it.
///
/// A heap's figure includes the chunks' headers and the gaps between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryUse {
    /// The size of the running task's stack.
    pub stack_size: u32,
    /// How far down that stack the task has been. After an overflow, it is more than the size.
    pub stack_bytes: u32,
    /// The dynamic heap, without the stack and the system's own share.
    pub dynamic_bytes: u32,
    /// What the real device's dynamic heap has for those bytes and the stack.
    pub dynamic_room: u32,
    /// The storage heap.
    pub storage_bytes: u32,
    /// What the real device's storage heap has.
    pub storage_room: u32,
    /// The largest chunk that the guest has allocated or resized.
    pub largest_chunk: u32,
    /// The largest chunk that the guest asked for, and did not get for lack of room.
    pub refused_chunk: Option<u32>,
}

/// Whether an instruction that has left A7 below the stack has moved to another stack on purpose.
pub(crate) fn switches_stack(opcode: u16) -> bool {
    match opcode {
        // LEA from A7 itself.
        0x4FD7 | 0x4FEF | 0x4FF7 => false,
        // MOVEA.L and LEA to A7; RTE and the other changes of mode.
        0x2E40..=0x2E7F | 0x4FC0..=0x4FFF => true,
        0x4E73 | 0x46C0..=0x46FF | 0x027C | 0x0A7C => true,
        _ => false,
    }
}
