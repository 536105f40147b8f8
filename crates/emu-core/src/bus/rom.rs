//! Read-only memory that the CPU can use without asking the bus.

use std::fmt;
use std::sync::Arc;

use crate::Address;

/// Where a ROM's first bytes appear, above the RAM. Reads there have no side effect, never fault,
/// and all take the same time. The default is empty: every cycle goes to the [`Bus`](crate::Bus).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RomWindow {
    /// The address of the first byte.
    pub base: Address,
    /// How many bytes may be read.
    pub length: u32,
    /// The clocks added to each bus cycle.
    pub wait_states: u8,
}

#[derive(Clone, Default)]
pub(crate) struct Rom {
    pub(crate) bytes: Arc<[u8]>,
    /// It lies inside `bytes`, in whole words.
    pub(crate) window: RomWindow,
    /// The number of the last instruction that read data here.
    pub(crate) last_reader: u64,
}

impl Rom {
    pub(super) fn map(&mut self, bytes: &Arc<[u8]>, window: RomWindow, ram_size: usize) {
        if !Arc::ptr_eq(&self.bytes, bytes) {
            self.bytes = bytes.clone();
        }
        let base = window.base.0;
        let length = (window.length as usize).min(bytes.len()).min(!base as usize) as u32 & !1;
        let is_usable = length > 0 && base & 1 == 0 && base as usize >= ram_size;
        self.window = if is_usable { RomWindow { length, ..window } } else { Default::default() };
    }

    /// The bytes from `address` to the end of the window.
    #[inline(always)]
    pub(crate) fn bytes_from(&self, address: u32) -> Option<&[u8]> {
        let offset = address.wrapping_sub(self.window.base.0);
        self.bytes.get(offset as usize..self.window.length as usize)
    }
}

impl fmt::Debug for Rom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rom").field("window", &self.window).finish_non_exhaustive()
    }
}
