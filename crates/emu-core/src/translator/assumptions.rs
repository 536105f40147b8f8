//! What translated code takes for granted about the machine.

use crate::cpu::Core;
use crate::{AluTiming, Backplane, Ram, RamWindow, RomWindow};

/// The bytes that the prefetch queue holds.
pub(super) const QUEUE: u32 = 4;
/// Offsets into RAM and its marks must fit the host's 32-bit displacements.
const LARGEST_RAM: u32 = 1 << 29;

/// Where a bus cycle goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Memory {
    Ram,
    Rom,
}

/// Everything but the guest's code that a translation has built in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Assumptions {
    pub(super) ram_size: u32,
    /// Keeps every index inside the RAM's allocation.
    pub(super) index_mask: u32,
    pub(super) window: RamWindow,
    pub(super) timing: AluTiming,
    /// It is empty, or holds at least a long.
    pub(super) rom: RomWindow,
    /// Where the host keeps the ROM's bytes.
    pub(super) rom_bytes: usize,
    /// The fingerprints of the two windows' stalls.
    pub(super) stalls: [u64; 2],
    /// Whether it counts its steps and logs its legs.
    pub(super) is_profiled: bool,
    /// The address lines that reach RAM.
    pub(super) address_mask: u32,
    /// Whether one tree may run on into the next.
    pub(super) chains: bool,
}

impl Assumptions {
    #[inline]
    pub(super) fn of(cpu: &Core, is_profiled: bool) -> Self {
        let Backplane { ram, timeline, rom, log } = &cpu.backplane;
        let ram_size = u32::try_from(ram.bytes().len()).unwrap_or(u32::MAX);
        let is_usable = ram_size <= LARGEST_RAM && log.is_none();
        let has_rom = is_usable && rom.window.length >= QUEUE && rom.window.base.0 >= ram_size;
        Self {
            ram_size,
            index_mask: ram.index_mask(),
            window: if is_usable { ram.shortcut() } else { RamWindow::default() },
            timing: cpu.timing,
            rom: if has_rom { rom.window } else { RomWindow::default() },
            rom_bytes: if has_rom { rom.bytes.as_ptr().expose_provenance() } else { 0 },
            stalls: [timeline.window_stalls.fingerprint, timeline.rom_stalls.fingerprint],
            is_profiled,
            address_mask: u32::MAX,
            chains: true,
        }
    }

    /// Whether translated code's addresses stay inside this RAM's allocation.
    #[inline]
    pub(super) fn describes(&self, ram: &Ram) -> bool {
        self.ram_size as usize == ram.bytes().len() && self.index_mask == ram.index_mask()
    }

    /// A window that has grown does no harm: accesses to the new part go to the interpreter.
    #[inline]
    pub(super) fn is_valid_under(&self, current: &Self) -> bool {
        let (ours, theirs) = (self.window, current.window);
        ours.readable <= theirs.readable
            && ours.writable <= theirs.writable
            && (ours.wait_states, self.timing) == (theirs.wait_states, current.timing)
            && (self.stalls, self.is_profiled) == (current.stalls, current.is_profiled)
            && (self.rom, self.rom_bytes) == (current.rom, current.rom_bytes)
    }

    pub(super) fn has_stalls(&self) -> bool {
        self.stalls != [0; 2]
    }

    pub(super) fn wait_states(&self, memory: Memory) -> u8 {
        match memory {
            Memory::Ram => self.window.wait_states,
            Memory::Rom => self.rom.wait_states,
        }
    }

    /// The first address of a window, and how many bytes may be read there.
    pub(super) fn span(&self, memory: Memory) -> (u32, u32) {
        match memory {
            Memory::Ram => (0, self.window.readable),
            Memory::Rom => (self.rom.base.0, self.rom.length),
        }
    }

    /// Whether the queue can be filled from `address` inside the window of `memory`.
    pub(super) fn can_fetch(&self, memory: Memory, address: u32) -> bool {
        let (base, length) = self.span(memory);
        let offset = (address & self.address_mask).wrapping_sub(base);
        address & 1 == 0 && length.checked_sub(QUEUE).is_some_and(|last| offset <= last)
    }
}
