//! What is kept of an application that was found by name.

use emu_core::Address;

/// An application in RAM or in flash.
#[derive(Clone, Copy, Debug)]
pub(super) struct FoundApplication {
    pub(super) id: u32,
    pub(super) code: Chunk,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Chunk {
    pub(super) handle: u32,
    /// Where it lay when it was found.
    pub(super) address: Address,
    pub(super) size: u32,
}
