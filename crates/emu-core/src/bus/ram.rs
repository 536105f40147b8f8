//! Guest RAM. Every write passes through here, so translated code can never go stale unseen.

use std::fmt;
use std::ops::Range;

#[cfg(feature = "translator")]
use super::cells::Cells;
use crate::Address;

#[cfg(not(feature = "translator"))]
type Cells = Vec<u8>;

/// The part of RAM, from address 0 up, that the CPU may use without asking the [`Bus`](crate::Bus).
///
/// Accesses there have no side effect, never fault, and all take the same time in either
/// privilege mode. The default is empty: every cycle goes to the bus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RamWindow {
    /// How many bytes may be read.
    pub readable: u32,
    /// How many bytes may be written.
    pub writable: u32,
    /// The clocks added to each bus cycle.
    pub wait_states: u8,
}

/// An access ran past the end of RAM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{length} bytes at {address} lie outside RAM")]
pub struct OutsideRam {
    /// Where the access began.
    pub address: Address,
    /// How many bytes it covered.
    pub length: usize,
}

/// The mark of a byte that translated code depends on. Marks fall by one for each byte before it.
pub(crate) const CODE_MARK: u8 = u8::MAX;

/// Memory at guest address 0, in the 68000's byte order.
pub struct Ram {
    /// The contents, then one mark for each byte; see [`CODE_MARK`].
    /// One allocation lets translated code reach both from one base register.
    cells: Cells,
    size: usize,
    window: RamWindow,
    /// What the CPU uses: `window`, or nothing while bus cycles are logged. Neither of its
    /// limits exceeds `size`.
    shortcut: RamWindow,
    has_shortcut: bool,
    /// Encloses all translated code, so that most writes need not look at the marks.
    marked: Range<usize>,
    epoch: CodeEpoch,
}

impl Ram {
    /// Zeroed memory of `size` bytes, rounded up to whole words, with an empty window.
    pub fn new(size: u32) -> Self {
        let size = (size as usize).next_multiple_of(2);
        Self {
            #[cfg(feature = "translator")]
            cells: Cells::new(size),
            #[cfg(not(feature = "translator"))]
            cells: vec![0; 2 * size],
            size,
            window: RamWindow::default(),
            shortcut: RamWindow::default(),
            has_shortcut: true,
            marked: 0..0,
            epoch: NO_EPOCH,
        }
    }

    /// The whole contents.
    pub fn bytes(&self) -> &[u8] {
        &self.cells[..self.size]
    }

    /// The `length` bytes at `address`.
    pub fn read(&self, address: Address, length: usize) -> Result<&[u8], OutsideRam> {
        Ok(&self.cells[self.range(address, length)?])
    }

    /// Stores `bytes`, whatever the window says.
    pub fn write(&mut self, address: Address, bytes: &[u8]) -> Result<(), OutsideRam> {
        self.edit(address, bytes.len())?.copy_from_slice(bytes);
        Ok(())
    }

    /// Lends bytes for the host to change, whatever the window says.
    pub fn edit(&mut self, address: Address, length: usize) -> Result<&mut [u8], OutsideRam> {
        let range = self.range(address, length)?;
        self.note_write(range.clone());
        Ok(&mut self.cells[range])
    }

    /// The window in force.
    pub fn window(&self) -> RamWindow {
        self.window
    }

    /// Sets the window, cut to whole words of this RAM. It applies from the next bus cycle.
    pub fn set_window(&mut self, window: RamWindow) {
        let readable = (window.readable as usize).min(self.size) as u32 & !1;
        self.window =
            RamWindow { readable, writable: window.writable.min(readable) & !1, ..window };
        self.allow_shortcut(self.has_shortcut);
    }

    pub(crate) fn allow_shortcut(&mut self, allowed: bool) {
        self.has_shortcut = allowed;
        self.shortcut = if allowed { self.window } else { RamWindow::default() };
    }

    fn range(&self, address: Address, length: usize) -> Result<Range<usize>, OutsideRam> {
        let start = address.0 as usize;
        match start.checked_add(length) {
            Some(end) if end <= self.size => Ok(start..end),
            _ => Err(OutsideRam { address, length }),
        }
    }

    #[inline(always)]
    fn note_write(&mut self, range: Range<usize>) {
        if range.start < self.marked.end && range.end > self.marked.start {
            self.check_marks(range);
        }
    }

    #[inline(never)]
    fn check_marks(&mut self, range: Range<usize>) {
        if self.cells[self.size..][range].contains(&CODE_MARK) {
            self.epoch = NO_EPOCH;
        }
    }

    #[inline(always)]
    pub(crate) fn shortcut(&self) -> RamWindow {
        self.shortcut
    }

    /// `None` outside the window. Checking the bounds twice would cost the interpreter a tenth.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(crate) fn load<const N: usize>(&self, address: u32) -> Option<[u8; N]> {
        if u64::from(address) + N as u64 > self.shortcut.readable.into() {
            return None;
        }
        // SAFETY: the bytes end within the shortcut, and so within the cells.
        Some(unsafe { self.cells.as_ptr().add(address as usize).cast::<[u8; N]>().read() })
    }

    /// Returns false, having done nothing, outside the window.
    #[inline(always)]
    pub(crate) fn store<const N: usize>(&mut self, address: u32, bytes: [u8; N]) -> bool {
        let is_inside = u64::from(address) + N as u64 <= self.shortcut.writable.into();
        if is_inside {
            let range = address as usize..address as usize + N;
            self.cells[range.clone()].copy_from_slice(&bytes);
            self.note_write(range);
        }
        is_inside
    }
}

/// Names one period in which one RAM's marked bytes have not been written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct CodeEpoch(u64);

const NO_EPOCH: CodeEpoch = CodeEpoch(0);

#[cfg(feature = "translator")]
impl Ram {
    /// Forgets all marks.
    pub(crate) fn start_epoch(&mut self) -> CodeEpoch {
        use std::sync::atomic::{AtomicU64, Ordering};
        static EPOCHS: AtomicU64 = AtomicU64::new(1);
        let marked = std::mem::take(&mut self.marked);
        let first = marked.start.saturating_sub(CODE_MARK.into());
        self.cells[self.size..][first..marked.end].fill(0);
        self.epoch = CodeEpoch(EPOCHS.fetch_add(1, Ordering::Relaxed));
        self.epoch
    }

    #[inline]
    pub(crate) fn is_intact(&self, epoch: CodeEpoch) -> bool {
        self.epoch == epoch
    }

    /// Records that translated code depends on these bytes.
    pub(crate) fn mark_code(&mut self, range: Range<usize>) {
        let marks = &mut self.cells[self.size..];
        marks[range.clone()].fill(CODE_MARK);
        for (mark, nearness) in marks[..range.start].iter_mut().rev().zip((1..CODE_MARK).rev()) {
            *mark = nearness.max(*mark);
        }
        self.marked = match self.marked.is_empty() {
            true => range,
            false => self.marked.start.min(range.start)..self.marked.end.max(range.end),
        };
    }

    /// The contents and, `bytes().len()` further on, the marks.
    #[inline]
    pub(crate) fn base_pointer(&mut self) -> *mut u8 {
        self.cells.start()
    }

    #[inline]
    pub(crate) fn index_mask(&self) -> u32 {
        self.cells.index_mask()
    }

    /// For tests only: as on a host that cannot reserve the guard regions.
    #[doc(hidden)]
    pub fn drop_guards(&mut self) {
        let mut cells = Cells::padded(self.size);
        cells.copy_from_slice(&self.cells);
        self.cells = cells;
    }
}

/// A copy starts without translated code, and so without marks.
impl Clone for Ram {
    fn clone(&self) -> Self {
        let mut copy = Self { window: self.window, ..Self::new(self.size as u32) };
        copy.allow_shortcut(self.has_shortcut);
        copy.cells[..self.size].copy_from_slice(self.bytes());
        copy
    }
}

impl fmt::Debug for Ram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ram").field("size", &self.size).field("window", &self.window).finish()
    }
}
