//! The translations that one CPU uses under one set of assumptions, and the way into them.

use std::sync::Arc;

use super::assumptions::Assumptions;
use super::frame::{BUDGET_BITS, Frame, LARGEST_BUDGET, OUT_OF_BUDGET};
use super::profile::{ENTRY, Profile};
use super::region::{Grain, Region};
use super::tallies::{self, StepCounts};
use super::translation::Translation;
use crate::cpu::Core;
use crate::observer::{LegEnd, Legs, Observer, Progress, Tally};

/// A budget that runs out with fewer clocks than this left is not worth renewing.
const LEAST_BUDGET: u64 = 1000;

struct Adopted {
    translation: Arc<Translation>,
    /// The slot of its first entry.
    first_slot: u32,
    /// One for each of its steps.
    counts: Box<[StepCounts]>,
    has_counted: bool,
    /// How often a deadline has ended it.
    pauses: u64,
}

pub(super) struct Cache {
    pub(super) profile: Profile,
    pub(super) assumptions: Assumptions,
    translations: Vec<Adopted>,
    /// For profiled code, it has a place for every `u16`.
    leg_log: Box<[LegEnd]>,
    /// By entry number: the index of its translation.
    entries: Vec<u32>,
    /// How often one translation has been left for another.
    pub(super) crossings: u64,
    /// Where that last happened.
    pub(super) last_crossing: u32,
    /// The index of the coarse translation that a deadline has just ended.
    paused: Option<usize>,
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
            paused: None,
        }
    }

    /// The bytes of host code that it holds.
    pub(super) fn size(&self) -> usize {
        self.translations.iter().map(|own| own.translation.code.size()).sum()
    }

    pub(super) fn drain_tallies(&mut self, tallies: &mut Vec<Tally>) {
        for Adopted { translation, counts, has_counted, .. } in &mut self.translations {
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
        let (region, first_slot) = (&translation.region, ENTRY | self.entries.len() as u32);
        let refines =
            self.translations.iter().any(|own| own.translation.shares_region_with(&translation));
        for &address in region.nodes.keys().filter(|_| !refines) {
            self.profile.cover(address, region.is_merged);
        }
        for &address in &translation.entries {
            // Fine code takes no entry away from another region.
            let owner = self.profile.entry(address).map(|entry| self.entries[entry] as usize);
            let is_free = owner.is_none_or(|own| {
                self.translations[own].translation.shares_region_with(&translation)
            });
            if is_free || !refines && region.is_entry(address) {
                self.profile.set_entry(address, self.entries.len());
            }
            self.entries.push(self.translations.len() as u32);
        }
        let counts = vec![StepCounts::default(); translation.steps.len()].into();
        let adopted = Adopted { translation, first_slot, counts, has_counted: false, pauses: 0 };
        self.translations.push(adopted);
    }

    /// The region that a deadline has just ended, if `is_worth_refining` after so many pauses in it.
    #[inline]
    pub(super) fn take_region_to_refine(
        &mut self,
        is_worth_refining: impl FnOnce(u64, &Region) -> bool,
    ) -> Option<Arc<Region>> {
        let Adopted { translation, pauses, .. } = &mut self.translations[self.paused.take()?];
        *pauses += 1;
        is_worth_refining(*pauses, &translation.region).then(|| {
            *pauses = 0;
            translation.region.clone()
        })
    }

    /// Runs translated code from the PC for as far as it goes, and returns how many translations it
    /// entered. Only fine code can reach the deadline.
    #[inline(always)]
    pub(super) fn run(&mut self, cpu: &mut Core, observer: &mut Option<&mut dyn Observer>) -> u64 {
        let Some(mut frame) = Frame::load(cpu) else { return 1 };
        let (mut entered, mut last) = (0, None);
        let mut clocks = cpu.backplane.timeline.clocks_to_spare();
        while frame.is_above_floor() {
            let Some(entry) = self.profile.entry(frame.pc) else {
                self.profile.note_arrival(frame.pc);
                break;
            };
            entered += 1;
            if last.replace(self.entries[entry]).is_some_and(|last| last != self.entries[entry]) {
                (self.crossings, self.last_crossing) = (self.crossings + 1, frame.pc);
            }
            let Some((legs, is_out_of_budget)) = self.run_entry(entry, &mut frame, clocks, cpu)
            else {
                break;
            };
            if let Some(observer) = observer {
                observer.legs(legs, &cpu.backplane);
            }
            clocks = cpu.backplane.timeline.clocks_to_spare();
            if is_out_of_budget && (clocks < LEAST_BUDGET || self.profile.entry(frame.pc).is_none())
            {
                let index = self.entries[entry] as usize;
                let is_coarse = self.translations[index].translation.grain == Grain::Coarse;
                self.paused = is_coarse.then_some(index);
                break;
            }
        }
        frame.store(cpu);
        entered.max(1)
    }

    /// Runs one translation for at most `clocks`, with stalls. `None` if it got nowhere; otherwise
    /// its legs, and whether it stopped for lack of time.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(super) fn run_entry(
        &mut self,
        entry: usize,
        frame: &mut Frame,
        clocks: u64,
        cpu: &mut Core,
    ) -> Option<(Legs<'_>, bool)> {
        let (ram, timeline) = (&mut cpu.backplane.ram, &mut cpu.backplane.timeline);
        assert!(self.assumptions.describes(ram), "the cache is for another RAM");
        let Adopted { translation, first_slot, counts, has_counted, .. } =
            &mut self.translations[self.entries[entry] as usize];
        (frame.slots, frame.first_slot) = (self.profile.slots_pointer(), *first_slot);
        if self.assumptions.is_profiled {
            (frame.step_counts, *has_counted) = (counts.as_mut_ptr(), true);
            (frame.leg_log, frame.legs_logged) = (self.leg_log.as_mut_ptr(), 0);
        }
        let (first, budget) = (frame.pc, (clocks.min(LARGEST_BUDGET) as u32) << BUDGET_BITS);
        let frame_start = std::ptr::from_mut(frame).cast();
        // SAFETY: the translation was made under this cache's assumptions, and keeps its tables
        // alive. None of the following rests on the code's range checks.
        // - The RAM's cells cover any address that it can form for this size and index mask.
        // - It indexes its stalls by a byte, and the log of legs by a word.
        // - It clamps its indexes into the slots and into the ROM to their lengths.
        // - It reaches the frame's fields, and the counts of its own steps, at fixed offsets.
        let pc = unsafe { translation.code.call(frame_start, ram.base_pointer(), budget) };
        frame.pc = pc & !OUT_OF_BUDGET;
        let (Assumptions { window, rom, .. }, finish) = (&self.assumptions, frame.progress);
        let rom_cycles = u64::from(std::mem::take(&mut frame.rom_cycles));
        timeline.now += u64::from(finish.clocks);
        timeline.wait_states += u64::from(finish.ram_cycles) * u64::from(window.wait_states)
            + rom_cycles * u64::from(rom.wait_states);
        timeline.rom_cycles += rom_cycles;
        timeline.recent_stalls += frame.settled_stalls(&timeline.window_stalls);
        timeline.instructions += u64::from(finish.instructions);
        cpu.translator.instructions += u64::from(finish.instructions);
        let ends = &self.leg_log[..frame.legs_logged.into()];
        let legs = Legs { ends, first, start: Progress::default(), finish };
        (finish.instructions > 0).then_some((legs, pc & OUT_OF_BUDGET != 0))
    }
}
