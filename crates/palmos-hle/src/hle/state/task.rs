//! The running task, and its record in guest memory.

use std::ops::Range;

use emu_core::Address;

/// Offsets in `SysAppInfoType`.
pub(crate) mod info {
    pub(crate) const BYTES: u32 = 60;
    pub(crate) const PARAMETERS: u32 = 2;
    pub(crate) const FLAGS: u32 = 6;
    pub(crate) const CODE: u32 = 12;
    pub(crate) const DATABASE: u32 = 16;
    pub(crate) const STACK: u32 = 20;
    pub(crate) const GLOBALS: u32 = 24;
    pub(crate) const OWNER: u32 = 28;
    pub(crate) const EXCEPTION_LIST: u32 = 36;
    pub(crate) const A5: u32 = 40;
    pub(crate) const STACK_END: u32 = 44;
    pub(crate) const GLOBALS_END: u32 = 48;
}

/// The running application or program.
#[derive(Clone, Debug)]
pub(crate) struct Task {
    /// The application's LocalID, or 0.
    pub(crate) database: u32,
    pub(crate) stack: Range<Address>,
    /// From where the stack's peak is measured.
    pub(crate) stack_mark: Address,
    /// The most stack that it used before that mark was set, or that it wanted when it overflowed.
    pub(crate) deepest: u32,
    /// Its `SysAppInfoType`.
    pub(crate) info: Address,
    /// Its return address.
    pub(crate) exit: Address,
    /// D0, once it has returned.
    pub(crate) result: Option<u32>,
    /// The chunks to free at the next launch.
    pub(crate) chunks: Vec<Address>,
}

impl Task {
    /// The most stack that it has used, if `lowest_sp` is the lowest since the mark.
    pub(crate) fn depth(&self, lowest_sp: Address) -> u32 {
        // Any other stack pointer belongs to a stack that the guest has made for itself.
        let is_own = self.stack.contains(&lowest_sp);
        self.deepest.max(if is_own { self.stack.end.0 - lowest_sp.0 } else { 0 })
    }
}
