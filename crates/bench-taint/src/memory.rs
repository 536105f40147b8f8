//! The secret bits of RAM.

use std::ops::Range;

use emu_core::isa::instruction::Size;

use crate::value::{Reach, Value};

/// Enough that no two longs within 2 KB of stack share a slot.
const POINTER_SLOTS: usize = 1024;
const VACANT: u32 = u32::MAX;

#[derive(Debug)]
pub(crate) struct Memory {
    /// A mask for each byte. Untouched pages cost nothing.
    secret: Vec<u8>,
    /// The addresses of some longs whose reach is narrower than their secret bits say, such as a
    /// pointer passed on the stack. To forget one is safe. It is empty until there is one.
    pointers: Vec<(u32, Reach)>,
    /// Known to be wholly secret, so that a table is not marked afresh by each store into it.
    smeared: Range<usize>,
}

#[inline(always)]
fn slot(address: u32) -> usize {
    address as usize / 2 % POINTER_SLOTS
}

/// The big-endian number at `address`, if `bytes` hold it.
#[inline(always)]
pub(crate) fn number_at(bytes: &[u8], address: u32, size: Size) -> Option<u32> {
    let at = address as usize;
    if at + size as usize > bytes.len() {
        return None;
    }
    Some(match size {
        Size::Byte => bytes[at] as u32,
        Size::Word => (bytes[at] as u32) << 8 | bytes[at + 1] as u32,
        Size::Long => u32::from_be_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]),
    })
}

impl Memory {
    pub(crate) fn new(size: usize) -> Self {
        Self { secret: vec![0; size], pointers: Vec::new(), smeared: 0..0 }
    }

    #[inline(always)]
    pub(crate) fn masks(&self) -> &[u8] {
        &self.secret
    }

    /// The part of these bytes that lies in RAM.
    fn range(&self, address: u32, length: u32) -> Range<usize> {
        let end = (address as usize).saturating_add(length as usize).min(self.secret.len());
        (address as usize).min(end)..end
    }

    #[inline(always)]
    pub(crate) fn holds_secret(&self, address: u32, length: u32) -> bool {
        let (masks, mut at) = (&self.secret[..], address as usize);
        let end = at + length as usize;
        while at < end && at < masks.len() {
            if masks[at] != 0 {
                return true;
            }
            at += 1;
        }
        false
    }

    /// `bits` are what lies there.
    #[inline(always)]
    pub(crate) fn load(&self, address: u32, size: Size, bits: u32) -> Value {
        let value = match number_at(&self.secret, address, size) {
            None | Some(0) => return Value::public(bits),
            Some(secret) => Value::new(bits, secret),
        };
        match self.pointers.get(slot(address)) {
            Some(&(held, reach)) if held == address && size == Size::Long => value.within(reach),
            _ => value,
        }
    }

    /// Returns whether the address is in RAM.
    #[inline(always)]
    pub(crate) fn store(&mut self, address: u32, size: Size, value: Value) -> bool {
        let (at, length) = (address as usize, size as usize);
        if at + length > self.secret.len() {
            return false;
        }
        match size {
            Size::Byte => self.secret[at] = value.secret as u8,
            Size::Word => {
                self.secret[at] = (value.secret >> 8) as u8;
                self.secret[at + 1] = value.secret as u8;
            }
            Size::Long => self.secret[at..at + 4].copy_from_slice(&value.secret.to_be_bytes()),
        }
        self.changed(at..at + length, value.secret == size.mask());
        if size == Size::Long && value.reach.width() < value.secret as u64 && at % 2 == 0 {
            self.pointers.resize(POINTER_SLOTS, (VACANT, Reach::default()));
            self.pointers[slot(address)] = (address, value.reach);
            // The next smear must forget it.
            self.changed_within_smear(at..at + length);
        }
        true
    }

    /// Gives each of these bytes the same mask.
    pub(crate) fn fill(&mut self, address: u32, length: u32, mask: u8) {
        let range = self.range(address, length);
        self.secret[range.clone()].fill(mask);
        self.changed(range, mask == u8::MAX);
    }

    /// As `memmove`. What comes from outside RAM is public.
    pub(crate) fn copy(&mut self, to: u32, from: u32, length: u32) {
        let masks = self.secret[self.range(from, length)].to_vec();
        self.fill(to, length, 0);
        let range = self.range(to, masks.len() as u32);
        self.secret[range.clone()].copy_from_slice(&masks[..range.len()]);
    }

    /// Marks all that a store of `length` bytes through a secret address could have hit.
    pub(crate) fn smear(&mut self, address: Value, length: u32) {
        let Reach { below, above } = address.reach;
        let stride = 1 << address.secret.trailing_zeros();
        let first = i64::from(address.bits) - i64::from(below / stride * stride);
        let last = i64::from(address.bits) + i64::from(above / stride * stride);
        if stride > length {
            for place in (first..=last).step_by(stride as usize) {
                self.fill(place as u32, length, u8::MAX);
            }
            return;
        }
        let start = first.max(0);
        let (start, length) = (start as u32, ((last - start) as u32).saturating_add(length));
        let range = self.range(start, length);
        if range.start < self.smeared.start || range.end > self.smeared.end {
            self.fill(start, length, u8::MAX);
            self.smeared = range;
        }
    }

    #[inline(always)]
    fn changed(&mut self, range: Range<usize>, is_wholly_secret: bool) {
        if !is_wholly_secret {
            self.changed_within_smear(range.clone());
        }
        if !self.pointers.is_empty() {
            self.forget_pointers(range);
        }
    }

    #[inline(always)]
    fn changed_within_smear(&mut self, range: Range<usize>) {
        if range.start < self.smeared.end && range.end > self.smeared.start {
            self.smeared = 0..0;
        }
    }

    #[inline]
    fn forget_pointers(&mut self, range: Range<usize>) {
        let (first, end) = ((range.start & !1).saturating_sub(2), range.end);
        let mut address = first;
        while address < end && address < first + 2 * POINTER_SLOTS {
            let (held, _) = &mut self.pointers[slot(address as u32)];
            if *held as usize >= first && (*held as usize) < end {
                *held = VACANT;
            }
            address += 2;
        }
    }
}
