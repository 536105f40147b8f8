//! What translated code takes for granted about the machine.

use crate::cpu::Core;
use crate::{AluTiming, RamWindow};

/// The bytes that the prefetch queue holds.
pub(super) const QUEUE: u32 = 4;
/// Offsets into RAM and its marks must fit the host's 32-bit displacements.
const LARGEST_RAM: u32 = 1 << 29;

/// Everything but the guest's code that a translation has built in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Assumptions {
    pub(super) ram_size: u32,
    pub(super) window: RamWindow,
    pub(super) timing: AluTiming,
    /// The fingerprint of the window's stalls.
    pub(super) stalls: u64,
    /// The address lines that reach RAM.
    pub(super) address_mask: u32,
    /// Whether one tree may run on into the next.
    pub(super) chains: bool,
}

impl Assumptions {
    #[inline]
    pub(super) fn of(cpu: &Core) -> Self {
        let ram = &cpu.backplane.ram;
        let ram_size = u32::try_from(ram.bytes().len()).unwrap_or(u32::MAX);
        let window = if ram_size <= LARGEST_RAM { ram.shortcut } else { RamWindow::default() };
        let stalls = cpu.backplane.timeline.window_stalls.fingerprint;
        Self { ram_size, window, timing: cpu.timing, stalls, address_mask: u32::MAX, chains: true }
    }

    /// A window that has grown does no harm: accesses to the new part go to the interpreter.
    #[inline]
    pub(super) fn is_valid_under(&self, current: &Self) -> bool {
        let (ours, theirs) = (self.window, current.window);
        ours.readable <= theirs.readable
            && ours.writable <= theirs.writable
            && (ours.wait_states, self.timing) == (theirs.wait_states, current.timing)
            && self.stalls == current.stalls
    }

    pub(super) fn has_stalls(&self) -> bool {
        self.stalls != 0
    }

    /// Whether the queue can be filled from `address` inside the window.
    pub(super) fn can_fetch(&self, address: u32) -> bool {
        let last = self.window.readable.checked_sub(QUEUE);
        address & 1 == 0 && last.is_some_and(|last| address & self.address_mask <= last)
    }
}
