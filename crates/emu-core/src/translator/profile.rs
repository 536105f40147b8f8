//! What the interpreter has seen: how often each instruction ran, and where computed jumps went.

use std::cmp::Reverse;
use std::collections::HashMap;

/// In a slot: translated code can be entered here, and the low bits number the entry.
pub(super) const ENTRY: u32 = 1 << 31;
/// In a slot: translated code passes through here. Only arrivals from translated code are counted.
const COVERED: u32 = 1 << 30;
const HEAT: u32 = COVERED - 1;

/// Code is worth taking along with hot code if it ran this fraction as often.
const WARM_FRACTION: u32 = 32;
const TARGETS_PER_JUMP: usize = 64;

pub(super) struct Profile {
    /// One for each word of RAM. Translated code reads them, so they never move.
    slots: Box<[u32]>,
    threshold: u32,
    /// For each computed jump, its targets and how often each was taken.
    targets: HashMap<u32, Vec<(u32, u32)>>,
}

/// An odd address has no slot.
fn index(address: u32) -> usize {
    address.rotate_right(1) as usize
}

impl Profile {
    pub(super) fn new(ram_size: usize, threshold: u32) -> Self {
        Self { slots: vec![0; ram_size / 2].into(), threshold, targets: HashMap::new() }
    }

    /// Counts an instruction, and says whether it is an entry or has become hot.
    #[inline(always)]
    pub(super) fn visit(&mut self, address: u32) -> bool {
        match self.slots.get_mut(index(address)) {
            Some(slot) if *slot < COVERED => {
                *slot += 1;
                *slot >= self.threshold
            }
            Some(slot) => *slot >= ENTRY || *slot & HEAT >= self.threshold,
            None => false,
        }
    }

    /// Counts a jump from translated code to a place that is no entry.
    pub(super) fn note_arrival(&mut self, address: u32) {
        if let Some(slot) = self.slots.get_mut(index(address))
            && *slot < ENTRY
            && *slot & HEAT < self.threshold
        {
            *slot += 1;
        }
    }

    #[inline(always)]
    pub(super) fn note_outcome(&mut self, opcode: u16, address: u32, next: u32) {
        const RTS: u16 = 0x4E75;
        const JSR_OR_JMP: u16 = 0x4E80;
        if opcode == RTS || opcode & 0xFF80 == JSR_OR_JMP {
            self.note_jump(address, next);
        }
    }

    fn note_jump(&mut self, address: u32, target: u32) {
        if index(address) >= self.slots.len() {
            return;
        }
        let targets = self.targets.entry(address).or_default();
        match targets.iter().position(|&(known, _)| known == target) {
            Some(found) => targets[found].1 = targets[found].1.saturating_add(1),
            None if targets.len() < TARGETS_PER_JUMP => targets.push((target, 1)),
            None => {}
        }
    }

    /// Where the jump at `address` went, most often first.
    pub(super) fn targets(&self, address: u32) -> Vec<u32> {
        let mut targets = self.targets.get(&address).cloned().unwrap_or_default();
        targets.sort_by_key(|&(_, count)| Reverse(count));
        targets.into_iter().map(|(target, _)| target).collect()
    }

    fn slot(&self, address: u32) -> u32 {
        self.slots.get(index(address)).copied().unwrap_or(0)
    }

    pub(super) fn entry(&self, address: u32) -> Option<usize> {
        self.slot(address).checked_sub(ENTRY).map(|number| number as usize)
    }

    /// Whether a new region should take in this instruction.
    pub(super) fn is_warm(&self, address: u32) -> bool {
        ((self.threshold / WARM_FRACTION).max(1)..ENTRY).contains(&self.slot(address))
    }

    /// Turns a hot instruction back into a warm one.
    pub(super) fn cool(&mut self, address: u32) {
        let slot = &mut self.slots[index(address)];
        *slot = *slot & COVERED | (self.threshold / 2);
    }

    pub(super) fn cover(&mut self, address: u32) {
        self.slots[index(address)] = COVERED;
    }

    pub(super) fn set_entry(&mut self, address: u32, number: usize) {
        self.slots[index(address)] = ENTRY | number as u32;
    }

    pub(super) fn slots_pointer(&self) -> *const u32 {
        self.slots.as_ptr()
    }
}
