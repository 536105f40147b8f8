//! The host memory behind guest RAM, laid out so that translated code cannot reach anything else.
//!
//! Translated code forms every address as `start + index + displacement`. The index is a long, ANDed
//! with [`Cells::index_mask`], and the displacement lies between 0 and the RAM's size, or
//! within [`MARGIN`] of those.
//! Every such address lies in this allocation, whatever the JIT's range checks have concluded.

#![allow(unsafe_code)]

use std::ops::{Deref, DerefMut};
use std::slice;

use region::{Allocation, Protection};

/// A whole number of pages on any host.
pub(crate) const MARGIN: usize = 1 << 16;

/// Zeroed bytes for the contents of RAM, and as many again for its marks.
pub(crate) struct Cells {
    start: *mut u8,
    length: usize,
    index_mask: u32,
    _owner: Owner,
}

#[allow(dead_code, reason = "they are only dropped")]
enum Owner {
    Guarded(Allocation),
    Padded(Vec<u8>),
}

// SAFETY: `start` points into memory that this value alone owns, as a `Vec` would.
unsafe impl Send for Cells {}
// SAFETY: a shared reference gives only reads.
unsafe impl Sync for Cells {}

impl Cells {
    pub(crate) fn new(ram_size: usize) -> Self {
        let guarded = if ram_size > 0 { Self::guarded(ram_size) } else { None };
        guarded.unwrap_or_else(|| Self::padded(ram_size))
    }

    /// Reserves addresses for every index, all of which fault but for the cells themselves.
    fn guarded(ram_size: usize) -> Option<Self> {
        let (indexes, length) = (usize::try_from(1u64 << 32).ok()?, 2 * ram_size);
        let mut reserved = region::alloc(indexes + ram_size + 3 * MARGIN, Protection::NONE).ok()?;
        let start = reserved.as_mut_ptr::<u8>().wrapping_add(MARGIN);
        // SAFETY: the RAM's size fits a long, so the range lies in the reservation, which is unused.
        unsafe { region::protect(start, length, Protection::READ_WRITE) }.ok()?;
        Some(Self { start, length, index_mask: u32::MAX, _owner: Owner::Guarded(reserved) })
    }

    /// For a host that limits its address space: indexes are cut to the RAM's size instead.
    pub(crate) fn padded(ram_size: usize) -> Self {
        let indexes = ram_size.next_power_of_two();
        // Nothing is ever translated for an empty RAM.
        let margin = if ram_size > 0 { MARGIN } else { 0 };
        let mut bytes = vec![0; indexes + ram_size + 3 * margin];
        let (start, index_mask) = (bytes.as_mut_ptr().wrapping_add(margin), (indexes - 1) as u32);
        Self { start, length: 2 * ram_size, index_mask, _owner: Owner::Padded(bytes) }
    }

    pub(crate) fn index_mask(&self) -> u32 {
        self.index_mask
    }

    /// Unlike a pointer to the slice, it may reach the whole allocation.
    pub(crate) fn start(&mut self) -> *mut u8 {
        self.start
    }
}

impl Deref for Cells {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        // SAFETY: `length` initialised bytes at `start` belong to the owner, which lives as long.
        unsafe { slice::from_raw_parts(self.start, self.length) }
    }
}

impl DerefMut for Cells {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: as above, and they are writable. Translated code runs only while `self` is borrowed.
        unsafe { slice::from_raw_parts_mut(self.start, self.length) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_address_that_translated_code_can_form_is_ours() {
        for ram_size in [2, 0x1_0002, 2 << 20] {
            for cells in [Cells::new(ram_size), Cells::padded(ram_size)] {
                let owned = match &cells._owner {
                    Owner::Guarded(reserved) => reserved.as_range(),
                    Owner::Padded(bytes) => bytes.as_ptr().addr()..bytes.as_ptr_range().end.addr(),
                };
                let last_long = cells.index_mask as usize + ram_size + MARGIN + 3;
                assert!(owned.contains(&(cells.start.addr() - MARGIN)));
                assert!(owned.contains(&(cells.start.addr() + last_long)));
            }
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn the_memory_on_either_side_of_the_cells_faults() {
        let Some(cells) = Cells::guarded(1 << 20) else { return };
        for distance in [-1, 2 << 20, (1 << 32) + (1 << 20)] {
            let page = region::query(cells.start.wrapping_offset(distance)).unwrap();
            assert_eq!(page.protection(), Protection::NONE);
        }
    }
}
