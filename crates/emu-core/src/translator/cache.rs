//! The translations that one CPU uses under one set of assumptions, and the way into them.

use std::sync::Arc;

use super::assumptions::Assumptions;
use super::backend;
use super::frame::{Counter, Frame};
use super::profile::{ENTRY, Profile};
use super::tallies::{self, StepCounts};
use super::translation::Translation;
use crate::cpu::Core;
use crate::observer::{LegEnd, Legs, Observer, Tally};

/// Stalls make each budget fall short of the deadline. Until one comes `NEAR`, it should run out at a
/// head, where the next can begin, and not inside a tree. So it keeps the clocks of most trees to spare.
const MARGIN: u64 = 1500;
const NEAR: u64 = 300;

#[derive(Clone, Copy)]
struct Entry {
    code: backend::Entry,
    /// The slot of its translation's first head.
    first_slot: u32,
    /// The leading idle clocks for which its first stall is to be prepaid.
    prepaid: Option<u8>,
    translation: u32,
}

struct Adopted {
    /// It keeps the entries' code alive.
    translation: Arc<Translation>,
    /// One for each of its steps.
    counts: Box<[StepCounts]>,
    has_counted: bool,
}

pub(super) struct Cache {
    pub(super) profile: Profile,
    pub(super) assumptions: Assumptions,
    translations: Vec<Adopted>,
    /// For profiled code, it has a place for every `u16`.
    leg_log: Box<[LegEnd]>,
    /// By entry number.
    entries: Vec<Entry>,
    /// How often one translation has been left for another.
    pub(super) crossings: u64,
    /// Where that last happened.
    pub(super) last_crossing: u32,
}

impl Cache {
    pub(super) fn new(assumptions: Assumptions, threshold: u32) -> Self {
        Self {
            profile: Profile::new(&assumptions, threshold),
            assumptions,
            translations: Vec::new(),
            leg_log: vec![LegEnd::default(); usize::from(assumptions.is_profiled) << u16::BITS]
                .into(),
            entries: Vec::new(),
            crossings: 0,
            last_crossing: 0,
        }
    }

    /// The bytes of host code that it holds.
    pub(super) fn size(&self) -> usize {
        self.translations.iter().map(|own| own.translation.code.size).sum()
    }

    pub(super) fn drain_tallies(&mut self, tallies: &mut Vec<Tally>) {
        for Adopted { translation, counts, has_counted } in &mut self.translations {
            if std::mem::take(has_counted) {
                tallies::drain(&translation.steps, counts, tallies);
            }
        }
    }

    /// Takes a translation into use, if it is of the code that `cpu` has now.
    pub(super) fn adopt(&mut self, translation: Arc<Translation>, cpu: &mut Core) {
        let ram = &mut cpu.backplane.ram;
        if !translation.applies_to(&self.assumptions, ram.bytes()) {
            return;
        }
        translation.footprint().for_each(|range| ram.mark_code(range));
        for &address in &translation.instructions {
            self.profile.cover(address, translation.is_merged);
        }
        let (code, first_slot) = (translation.code.entry, ENTRY | self.entries.len() as u32);
        for &(head, prepaid) in &translation.heads {
            self.profile.set_entry(head, self.entries.len());
            let translation = self.translations.len() as u32;
            self.entries.push(Entry { code, first_slot, prepaid, translation });
        }
        let counts = vec![StepCounts::default(); translation.steps.len()].into();
        self.translations.push(Adopted { translation, counts, has_counted: false });
    }

    /// Runs translated code from the PC for as far as it goes, and returns how many translations it
    /// entered. It always leaves the interpreter at least one instruction before the deadline.
    #[inline(always)]
    pub(super) fn run(&mut self, cpu: &mut Core, observer: &mut Option<&mut dyn Observer>) -> u64 {
        let Some(mut frame) = Frame::load(cpu) else { return 1 };
        let (mut entered, mut last_slot) = (0, None);
        while frame.is_above_floor() {
            let Some(entry) = self.profile.entry(frame.pc) else {
                self.profile.note_arrival(frame.pc);
                break;
            };
            let timeline = &mut cpu.backplane.timeline;
            let clocks =
                if timeline.look_ahead() { timeline.horizon - timeline.now - 1 } else { 0 };
            let left = timeline.deadline.saturating_sub(timeline.elapsed().0);
            let is_last = left <= clocks.min(Counter::LARGEST_BUDGET) + NEAR || clocks < 2 * MARGIN;
            frame.margin = if is_last { 0 } else { MARGIN as u32 };
            entered += 1;
            let slot = self.entries[entry].first_slot;
            if last_slot.replace(slot).is_some_and(|last| last != slot) {
                (self.crossings, self.last_crossing) = (self.crossings + 1, frame.pc);
            }
            let Some(legs) = self.run_entry(entry, &mut frame, clocks, cpu) else { break };
            if let Some(observer) = observer {
                observer.legs(legs, &cpu.backplane);
            }
        }
        frame.store(cpu);
        entered.max(1)
    }

    /// Runs one translation for at most `clocks`. `None` if it got nowhere.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(super) fn run_entry(
        &mut self,
        entry: usize,
        frame: &mut Frame,
        clocks: u64,
        cpu: &mut Core,
    ) -> Option<Legs<'_>> {
        let (ram, timeline) = (&mut cpu.backplane.ram, &mut cpu.backplane.timeline);
        assert!(self.assumptions.describes(ram), "the cache is for another RAM");
        let budget = clocks.min(Counter::LARGEST_BUDGET);
        let Entry { code, first_slot, prepaid, translation } = self.entries[entry];
        (frame.slots, frame.first_slot) = (self.profile.slots_pointer(), first_slot);
        if self.assumptions.is_profiled {
            let Adopted { counts, has_counted, .. } = &mut self.translations[translation as usize];
            (frame.step_counts, *has_counted) = (counts.as_mut_ptr(), true);
            (frame.leg_log, frame.legs_logged) = (self.leg_log.as_mut_ptr(), 0);
        }
        frame.prepay(&timeline.window_stalls, prepaid);
        let (first, counter) = (frame.pc, Counter::new(budget));
        let frame_start = std::ptr::from_mut(frame).cast();
        // SAFETY: the translation was made under this cache's assumptions, and `translations` keeps
        // its code and its tables alive. None of the following rests on the code's range checks.
        // - The RAM's cells cover any address that it can form for this size and index mask.
        // - It indexes its stalls by a byte, and the log of legs by a word.
        // - It clamps its indexes into the slots and into the ROM to their lengths.
        // - It reaches the frame's fields, and the counts of its own steps, at fixed offsets.
        let finish =
            Counter(unsafe { code(frame_start, ram.base_pointer(), counter.0) }).progress();
        let Assumptions { window, rom, .. } = self.assumptions;
        let rom_cycles = u64::from(std::mem::take(&mut frame.rom_cycles));
        timeline.now += budget - u64::from(finish.clocks_left);
        timeline.wait_states += u64::from(finish.ram_cycles) * u64::from(window.wait_states)
            + rom_cycles * u64::from(rom.wait_states);
        timeline.rom_cycles += rom_cycles;
        timeline.recent_stalls += frame.settled_stalls(&timeline.window_stalls);
        timeline.instructions += u64::from(finish.instructions);
        cpu.translator.instructions += u64::from(finish.instructions);
        let ends = &self.leg_log[..frame.legs_logged.into()];
        (finish.instructions > 0).then_some(Legs { ends, first, start: counter.progress(), finish })
    }
}
