//! The chunk headers of the dynamic heap. The HLE does not need them, but the real memory manager
//! crashes once one is overwritten, so they are filled with a pattern and checked.

use std::collections::BTreeSet;
use std::ops::{Range, RangeBounds};

use emu_core::{Address, Ram};

/// What each chunk takes beyond its contents.
pub(crate) const HEADER_BYTES: u32 = 8;

const PATTERN: [u8; HEADER_BYTES as usize] = [0xC5, 0x9D, 0xB3, 0xE7, 0x8B, 0xD9, 0xA7, 0xF1];

/// Whether Palm OS 3.3 and 3.5 would go on with this byte of a header so changed.
fn is_harmless(index: usize, byte: u8) -> bool {
    match index {
        // The flags.
        0 => true,
        // The size's top byte and a fixed chunk's offset to its handle are zero there.
        1 | 5.. if byte == 0 => true,
        _ => byte == PATTERN[index],
    }
}

/// Where they lie. That of a freed chunk stays until its memory is taken, as a free chunk's would.
#[derive(Clone, Debug, Default)]
pub(crate) struct Headers(BTreeSet<u32>);

impl Headers {
    /// For a chunk that now takes up `extent`.
    pub(crate) fn write(&mut self, ram: &mut Ram, extent: Range<u32>) {
        self.forget(extent.clone());
        ram.write(Address(extent.start), &PATTERN).expect("the heaps lie in RAM");
        self.0.insert(extent.start);
    }

    pub(crate) fn forget(&mut self, taken: Range<u32>) {
        let overlapping = taken.start.saturating_sub(HEADER_BYTES - 1)..taken.end;
        while let Some(&start) = self.0.range(overlapping.clone()).next() {
            self.0.remove(&start);
        }
    }

    /// A byte that has been overwritten, in the headers that start `within` these addresses.
    pub(crate) fn damage(&self, ram: &Ram, within: impl RangeBounds<u32>) -> Option<Address> {
        self.0.range(within).find_map(|&start| {
            let header =
                ram.read(Address(start), PATTERN.len()).ok().filter(|it| **it != PATTERN)?;
            let index = header.iter().enumerate().position(|(i, &byte)| !is_harmless(i, byte))?;
            Some(Address(start + index as u32))
        })
    }
}
