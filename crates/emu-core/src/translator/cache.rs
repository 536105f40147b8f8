//! All the code translated under one set of assumptions. When any of them changes, all of it goes.

use super::assumptions::Assumptions;
use super::backend::{Backend, Code};
use super::frame::{Counter, Frame};
use super::policy;
use super::profile::Profile;
use super::region::Region;
use crate::StallTable;
use crate::bus::ram::CodeEpoch;
use crate::cpu::Core;

/// Host code, rounded up to pages, beyond which the cache starts afresh.
const LARGEST_CACHE: usize = 32 << 20;

#[derive(Clone, Copy)]
struct Entry {
    /// The region that holds it.
    code: Code,
    /// The leading idle clocks for which its first stall is to be prepaid.
    prepaid: Option<u8>,
}

pub(super) struct Cache {
    pub(super) profile: Profile,
    assumptions: Assumptions,
    /// Translated code points into it.
    stalls: Box<StallTable>,
    epoch: CodeEpoch,
    backend: Backend,
    /// By entry number.
    entries: Vec<Entry>,
    backoff: u32,
    instructions_translated: u64,
    /// The size of the last region that had to wait.
    instructions_deferred: u64,
    /// The count of instructions run as translated code when this cache began.
    instructions_before: u64,
}

impl Cache {
    pub(super) fn new(cpu: &mut Core, backoff: u32) -> Self {
        let assumptions = Assumptions::of(cpu);
        Self {
            profile: Profile::new(
                assumptions.ram_size as usize,
                policy::threshold(cpu.engine, backoff),
            ),
            assumptions,
            stalls: Box::new(cpu.backplane.timeline.window_stalls.clone()),
            epoch: cpu.backplane.ram.start_epoch(),
            backend: Backend::default(),
            entries: Vec::new(),
            backoff,
            instructions_translated: 0,
            instructions_deferred: 0,
            instructions_before: cpu.translator.instructions,
        }
    }

    /// Runs translated code from the PC, an entry or a hot instruction, for as far as it goes.
    /// It always leaves the interpreter at least one instruction before the deadline.
    #[inline(never)]
    pub(super) fn enter(&mut self, cpu: &mut Core) {
        let (pc, current) = (cpu.registers.pc, Assumptions::of(cpu));
        if !cpu.backplane.ram.is_intact(self.epoch) || !self.assumptions.is_valid_under(&current) {
            return self.start_afresh(cpu);
        }
        if self.profile.entry(pc).is_none() {
            if self.assumptions != current || self.backend.size() > LARGEST_CACHE {
                return self.start_afresh(cpu);
            }
            self.translate_from(pc, cpu);
        }
        let Some(mut frame) = Frame::load(cpu) else { return };
        while frame.is_above_floor() {
            let Some(entry) = self.profile.entry(frame.pc) else {
                self.profile.note_arrival(frame.pc);
                break;
            };
            let timeline = &mut cpu.backplane.timeline;
            let clocks =
                if timeline.look_ahead() { timeline.horizon - timeline.now - 1 } else { 0 };
            if !self.run(entry, &mut frame, clocks, cpu) {
                break;
            }
        }
        frame.store(cpu);
    }

    #[cold]
    fn start_afresh(&mut self, cpu: &mut Core) {
        let run = cpu.translator.instructions - self.instructions_before;
        *self =
            Self::new(cpu, policy::next_backoff(self.backoff, self.instructions_translated, run));
    }

    #[cold]
    fn translate_from(&mut self, seed: u32, cpu: &mut Core) {
        self.profile.cool(seed);
        let can_afford = |size| policy::can_afford(cpu, self.instructions_translated + size);
        if !can_afford(self.instructions_deferred) {
            return;
        }
        let region =
            Region::grow(seed, cpu.backplane.ram.bytes(), &self.profile, &self.assumptions);
        match can_afford(region.nodes.len() as u64) {
            true => self.add(&region, cpu),
            false => self.instructions_deferred = region.nodes.len() as u64,
        }
    }

    /// Compiles a region. If the host refuses, its code stays with the interpreter.
    #[cold]
    fn add(&mut self, region: &Region, cpu: &mut Core) {
        if region.nodes.is_empty() {
            return;
        }
        region.nodes.keys().for_each(|&address| self.profile.cover(address));
        self.instructions_translated += region.nodes.len() as u64;
        let (slots, first_entry) = (self.profile.slots_pointer(), self.entries.len());
        let Some(code) =
            self.backend.compile(region, &self.assumptions, &self.stalls, slots, first_entry)
        else {
            return;
        };
        for &head in &region.heads {
            self.profile.set_entry(head, self.entries.len());
            self.entries.push(Entry { code, prepaid: region.prepaid_at(head, &self.assumptions) });
        }
        for range in region.footprint(&self.assumptions) {
            cpu.backplane.ram.mark_code(range.start as usize..range.end as usize);
        }
    }

    /// Runs one region for at most `clocks`, and says whether it got anywhere. The caller has
    /// checked the epoch and the assumptions.
    #[inline(always)]
    #[allow(unsafe_code)]
    fn run(&mut self, entry: usize, frame: &mut Frame, clocks: u64, cpu: &mut Core) -> bool {
        let budget = clocks.min(Counter::LARGEST_BUDGET);
        let memory = cpu.backplane.ram.base_pointer();
        let Entry { code, prepaid } = self.entries[entry];
        frame.prepay(&self.stalls, prepaid);
        // SAFETY: the code, the slots and the stalls live as long as this cache. The epoch shows
        // that this is the RAM that it was compiled for, it checks each access against a window
        // inside that RAM, and the frame's PC is an entry and so has a slot.
        let counter = unsafe { code(frame, memory, Counter::new(budget)) };
        let timeline = &mut cpu.backplane.timeline;
        timeline.now += budget - counter.budget();
        timeline.wait_states +=
            counter.bus_cycles() * u64::from(self.assumptions.window.wait_states);
        timeline.recent_stalls += frame.settled_stalls(&self.stalls);
        timeline.instructions += counter.instructions();
        cpu.translator.instructions += counter.instructions();
        counter.instructions() != 0
    }

    /// Translates and runs the next instruction alone, on a new cache.
    pub(super) fn run_one_instruction(mut self, cpu: &mut Core, address_mask: u32) -> bool {
        self.assumptions = Assumptions { address_mask, chains: false, ..self.assumptions };
        let pc = cpu.registers.pc;
        if let Some(region) = Region::single(pc, cpu.backplane.ram.bytes(), &self.assumptions) {
            self.add(&region, cpu);
        }
        let (Some(entry), Some(mut frame)) = (self.profile.entry(pc), Frame::load(cpu)) else {
            return false;
        };
        cpu.backplane.timeline.carry_stalls();
        let ran = frame.is_above_floor() && self.run(entry, &mut frame, u64::MAX, cpu);
        frame.store(cpu);
        ran
    }
}
