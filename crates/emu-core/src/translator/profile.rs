//! What the interpreter has seen: how often each instruction ran, where branches and computed jumps
//! went, how far shifts by a register did, and which instructions read the ROM.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::assumptions::Assumptions;
use crate::cpu::Core;

/// In a slot: translated code can be entered here, and the low bits number the entry.
pub(super) const ENTRY: u32 = 1 << 31;
/// In a slot: translated code passes through here. Only arrivals from translated code are counted.
const COVERED: u32 = 1 << 30;
const HEAT: u32 = COVERED - 1;

/// Code is worth taking along with hot code if it ran this fraction as often.
const WARM_FRACTION: u32 = 16;
const MOST_OUTCOMES: usize = 64;
/// After so many executions, only a sample of an instruction's outcomes is kept.
const FULLY_NOTED: u32 = 8;

pub(super) struct Profile {
    /// One for each word of RAM, and then of the ROM. Translated code reads them, so they never move.
    slots: Box<[u32]>,
    /// For each slot: how much more often a branch there was taken than not, of late.
    leanings: Box<[i8]>,
    ram_words: u32,
    rom_base: u32,
    threshold: u32,
    /// Each computed jump's targets, or each shift's counts, and how often each was seen.
    outcomes: FxHashMap<u32, Vec<(u32, u32)>>,
    rom_readers: FxHashSet<u32>,
    /// How many outcomes have been kept since the policy last took this count.
    pub(super) notes: u64,
}

impl Profile {
    pub(super) fn new(assumptions: &Assumptions, threshold: u32) -> Self {
        let ram_words = assumptions.ram_size / 2;
        let words = ram_words as usize + assumptions.rom.length as usize / 2;
        Self {
            slots: vec![0; words].into(),
            leanings: vec![0; words].into(),
            ram_words,
            rom_base: assumptions.rom.base.0,
            threshold,
            outcomes: FxHashMap::default(),
            rom_readers: FxHashSet::default(),
            notes: 0,
        }
    }

    /// An address that is odd, or in neither memory, gets an index past the slots.
    #[inline(always)]
    fn index(&self, address: u32) -> usize {
        match address.rotate_right(1) {
            word if word < self.ram_words => word as usize,
            _ => {
                self.ram_words as usize
                    + address.wrapping_sub(self.rom_base).rotate_right(1) as usize
            }
        }
    }

    /// Counts an instruction, and says whether it is an entry or has become hot.
    #[inline(always)]
    pub(super) fn visit(&mut self, address: u32) -> bool {
        match self.slots.get_mut(self.index(address)) {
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
        if let Some(slot) = self.slots.get_mut(self.index(address))
            && *slot < ENTRY
            && *slot & HEAT < self.threshold
        {
            *slot += 1;
        }
    }

    /// Follows each instruction that the interpreter executes.
    #[inline(always)]
    pub(super) fn note_outcome(&mut self, cpu: &Core) {
        const RTS: u16 = 0x4E75;
        const JSR_OR_JMP: u16 = 0x4E80;
        const SHIFT_BY_REGISTER: u16 = 0xE020;
        const BRANCH: u16 = 0x6000;
        let opcode = cpu.opcode;
        let has_fixed_target = matches!(opcode & 0x3F, 0x38..=0x3A);
        if opcode & 0xF000 == BRANCH {
            let length = if opcode & 0xFF == 0 { 4 } else { 2 };
            let is_taken = cpu.registers.pc != cpu.instruction_address.wrapping_add(length);
            if let Some(leaning) = self.leanings.get_mut(self.index(cpu.instruction_address)) {
                *leaning = leaning.saturating_add(if is_taken { 1 } else { -1 });
            }
        } else if opcode == RTS || opcode & 0xFF80 == JSR_OR_JMP && !has_fixed_target {
            self.sample(cpu, cpu.registers.pc);
        } else if opcode & 0xF020 == SHIFT_BY_REGISTER {
            self.sample(cpu, cpu.registers.general[usize::from(opcode >> 9 & 7)] & 63);
        }
        if cpu.backplane.rom.last_reader == cpu.backplane.timeline.instructions {
            std::hint::cold_path();
            self.rom_readers.insert(cpu.instruction_address);
        }
    }

    #[inline(always)]
    fn sample(&mut self, cpu: &Core, outcome: u32) {
        // One in sixteen, at no regular interval, so that no loop keeps step with it.
        let is_drawn =
            cpu.backplane.timeline.instructions.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 60;
        let slot = self.slots.get(self.index(cpu.instruction_address));
        if slot.is_some_and(|&slot| slot < FULLY_NOTED || is_drawn == 0) {
            self.note(cpu.instruction_address, outcome);
        }
    }

    #[inline(never)]
    fn note(&mut self, address: u32, outcome: u32) {
        self.notes += 1;
        let seen = self.outcomes.entry(address).or_default();
        match seen.iter().position(|&(known, _)| known == outcome) {
            Some(found) => seen[found].1 = seen[found].1.saturating_add(1),
            None if seen.len() < MOST_OUTCOMES => seen.push((outcome, 1)),
            None => {}
        }
    }

    /// Where the jump at `address` went, or how far the shift there did, most often first.
    pub(super) fn outcomes(&self, address: u32) -> Vec<u32> {
        let mut seen = self.outcomes.get(&address).cloned().unwrap_or_default();
        seen.sort_by_key(|&(_, count)| Reverse(count));
        seen.into_iter().map(|(outcome, _)| outcome).collect()
    }

    pub(super) fn usually_jumps(&self, address: u32) -> bool {
        self.leanings.get(self.index(address)).is_some_and(|&leaning| leaning > 0)
    }

    pub(super) fn has_read_rom(&self, address: u32) -> bool {
        self.rom_readers.contains(&address)
    }

    fn slot(&self, address: u32) -> u32 {
        self.slots.get(self.index(address)).copied().unwrap_or(0)
    }

    pub(super) fn entry(&self, address: u32) -> Option<usize> {
        self.slot(address).checked_sub(ENTRY).map(|number| number as usize)
    }

    /// Whether a new region should take in this instruction.
    pub(super) fn is_warm(&self, address: u32) -> bool {
        self.slot(address) >= (self.threshold / WARM_FRACTION).max(1)
    }

    /// Turns a hot instruction back into a warm one.
    pub(super) fn cool(&mut self, address: u32) {
        let slot = &mut self.slots[self.index(address)];
        *slot = *slot & COVERED | (self.threshold / 2);
    }

    /// An entry stays one, unless its translation `is_replaced`.
    pub(super) fn cover(&mut self, address: u32, is_replaced: bool) {
        let slot = &mut self.slots[self.index(address)];
        *slot = if *slot < ENTRY || is_replaced { COVERED } else { *slot };
    }

    pub(super) fn set_entry(&mut self, address: u32, number: usize) {
        self.slots[self.index(address)] = ENTRY | number as u32;
    }

    pub(super) fn slots_pointer(&self) -> *const u32 {
        self.slots.as_ptr()
    }
}
