//! One CPU's JIT: it watches the interpreter, has hot code translated, and runs that.

use std::sync::Arc;

use super::assumptions::Assumptions;
use super::cache::Cache;
use super::frame::Frame;
use super::library::{self, Compiling};
use super::policy::Policy;
use super::reborrow;
use super::region::{Grain, Region};
use super::translation::Job;
use crate::bus::ram::CodeEpoch;
use crate::cpu::Core;
use crate::interpreter::Table;
use crate::{Address, Observer, Stop, Tally};

/// Host code beyond which a cache starts afresh.
const LARGEST_CACHE: usize = 32 << 20;
/// How many other sets of assumptions keep their translations.
const MOST_SET_ASIDE: usize = 7;

pub(super) struct Jit {
    cache: Cache,
    /// For wait states and the like that were in force before, and may be again.
    set_aside: Vec<Cache>,
    epoch: CodeEpoch,
    policy: Policy,
    compiling: Option<Compiling>,
    /// The host gave no executable memory, and is not asked again.
    refused: bool,
    /// Those of translations that have been dropped.
    tallies: Vec<Tally>,
}

/// One that takes legs, if any.
type Watcher<'a> = Option<&'a mut dyn Observer>;

impl Jit {
    pub(super) fn new(cpu: &mut Core) -> Self {
        let policy = Policy::new(cpu);
        Self {
            cache: Cache::new(Assumptions::of(cpu, false), policy.threshold()),
            set_aside: Vec::new(),
            epoch: cpu.backplane.ram.start_epoch(),
            policy,
            compiling: None,
            refused: false,
            tallies: Vec::new(),
        }
    }

    /// Runs until the deadline; or until watching has stopped paying, and then returns `None`.
    #[inline(always)]
    pub(super) fn run(&mut self, cpu: &mut Core, mut observer: Watcher) -> Option<Stop> {
        let table = Table::get();
        self.collect(cpu);
        self.policy.note_outcomes(std::mem::take(&mut self.cache.profile.notes));
        if cpu.stopped || !cpu.backplane.timeline.is_running() {
            return Some(cpu.pause_reason());
        } else if !self.policy.keeps_watching(cpu) {
            return None;
        }
        let mut may_enter = observer.is_none();
        while cpu.backplane.timeline.is_running() {
            if self.cache.profile.visit(cpu.registers.pc) && may_enter {
                if !self.enter(cpu, reborrow(&mut observer)) {
                    return None;
                } else if self.policy.is_near_deadline(cpu) {
                    return Some(cpu.interpret_for(observer));
                }
            }
            if let Some(stop) = cpu.execute(table, &mut observer) {
                return Some(stop);
            }
            self.cache.profile.note_outcome(cpu);
            self.policy.watched += 1;
            may_enter = true;
        }
        Some(cpu.pause_reason())
    }

    pub(super) fn take_tallies(&mut self) -> Vec<Tally> {
        let mut tallies = std::mem::take(&mut self.tallies);
        let caches = self.set_aside.iter_mut().chain([&mut self.cache]);
        caches.for_each(|cache| cache.drain_tallies(&mut tallies));
        tallies
    }

    /// The PC is an entry or has become hot. Returns whether to go on watching.
    #[inline(never)]
    fn enter(&mut self, cpu: &mut Core, mut observer: Watcher) -> bool {
        let (pc, current) = (cpu.registers.pc, Assumptions::of(cpu, observer.is_some()));
        if !cpu.backplane.ram.is_intact(self.epoch) {
            self.start_afresh(current, cpu);
        } else if self.cache.profile.entry(pc).is_some()
            && self.cache.assumptions.is_valid_under(&current)
        {
            self.policy.note_entries(self.cache.run(cpu, &mut observer));
            if self.policy.merging_pays(self.cache.crossings) {
                self.merge(current, cpu, observer);
            } else if let Some(region) = self
                .cache
                .take_region_to_refine(|pauses, own| self.policy.refining_pays(pauses, own))
            {
                self.refine(region, current, cpu);
            }
        } else if self.cache.assumptions != current {
            self.change_assumptions(current, cpu);
        } else {
            self.translate_from(pc, cpu, observer);
        }
        self.policy.keeps_watching(cpu)
    }

    #[cold]
    fn start_afresh(&mut self, current: Assumptions, cpu: &mut Core) {
        self.policy.note_loss(cpu);
        self.tallies = self.take_tallies();
        self.set_aside.clear();
        self.cache = Cache::new(current, self.policy.threshold());
        self.epoch = cpu.backplane.ram.start_epoch();
    }

    #[cold]
    fn change_assumptions(&mut self, current: Assumptions, cpu: &mut Core) {
        self.policy.note_entries(1);
        match self.set_aside.iter().position(|cache| cache.assumptions == current) {
            Some(found) => std::mem::swap(&mut self.cache, &mut self.set_aside[found]),
            None if self.set_aside.len() == MOST_SET_ASIDE => self.start_afresh(current, cpu),
            None => {
                self.policy.note_new_cache();
                let fresh = Cache::new(current, self.policy.threshold());
                self.set_aside.push(std::mem::replace(&mut self.cache, fresh));
            }
        }
    }

    /// Takes what the other thread has finished.
    #[inline]
    fn collect(&mut self, cpu: &mut Core) {
        let Some(finished) = self.compiling.take_if(|compiling| compiling.is_finished()) else {
            return;
        };
        match finished.join().expect("the compiler does not panic") {
            // Under other assumptions, the library has it for later.
            Some(translation) if cpu.backplane.ram.is_intact(self.epoch) => {
                self.cache.adopt(translation, cpu)
            }
            Some(_) => {}
            None => self.refused = true,
        }
    }

    #[cold]
    fn translate_from(&mut self, seed: u32, cpu: &mut Core, observer: Watcher) {
        self.cache.profile.cool(seed);
        self.policy.note_entries(1);
        if self.compiling.is_some() {
            return self.collect(cpu);
        }
        if self.refused || !self.policy.may_search(cpu) {
            return;
        }
        if self.cache.size() > LARGEST_CACHE {
            return self.start_afresh(self.cache.assumptions, cpu);
        }
        if !self.borrow_from_library(cpu) {
            self.compile_from(seed, cpu, observer);
        }
    }

    /// Inner loops become hot before the code around them, and so start in regions of their own.
    #[cold]
    fn merge(&mut self, current: Assumptions, cpu: &mut Core, observer: Watcher) {
        self.cache.crossings = 0;
        let seed = self.cache.last_crossing;
        if self.is_ready_under(current) {
            self.policy.note_merge();
            self.compile_from(seed, cpu, observer);
        }
    }

    #[cold]
    fn refine(&mut self, region: Arc<Region>, current: Assumptions, cpu: &mut Core) {
        let weight = region.weight(Grain::Fine);
        let is_affordable = self.policy.affordable(cpu).is_some_and(|size| size >= weight);
        if is_affordable && self.is_ready_under(current) && !current.is_profiled {
            self.compile(region, Grain::Fine, cpu);
        }
    }

    fn is_ready_under(&self, current: Assumptions) -> bool {
        self.compiling.is_none() && !self.refused && self.cache.assumptions == current
    }

    fn compile_from(&mut self, seed: u32, cpu: &mut Core, observer: Watcher) {
        let Some(size) = self.policy.affordable(cpu) else { return };
        let Cache { profile, assumptions, .. } = &self.cache;
        let mut region = Region::grow(seed, size, &cpu.backplane, profile, assumptions);
        if region.nodes.is_empty() {
            return;
        }
        if let Some(observer) = observer {
            region.find_legs(|last, next| observer.ends_leg(Address(last), Address(next)));
        }
        self.compile(Arc::new(region), Grain::Coarse, cpu);
    }

    fn compile(&mut self, region: Arc<Region>, grain: Grain, cpu: &mut Core) {
        self.policy.note_compilation(region.weight(grain));
        let job = Job::new(region, grain, self.cache.assumptions, &cpu.backplane);
        if self.policy.compiles_aside() {
            self.compiling = library::compile_aside(job);
            self.policy.has_threads = self.compiling.is_some();
        } else if let Some(translation) = library::compile(job) {
            self.cache.adopt(translation, cpu);
        } else {
            self.refused = true;
        }
    }

    /// Returns whether it had anything new.
    fn borrow_from_library(&mut self, cpu: &mut Core) -> bool {
        let Cache { profile, assumptions, .. } = &self.cache;
        let found = library::matching(assumptions, cpu.backplane.ram.bytes(), |translation| {
            profile.entry(translation.region.seed).is_none()
        });
        let has_any = !found.is_empty();
        for translation in found {
            // Two runs may have translated the same code at once.
            if self.cache.profile.entry(translation.region.seed).is_none() {
                self.policy.note_adoption(translation.region.nodes.len());
                self.cache.adopt(translation, cpu);
            }
        }
        has_any
    }
}

/// Translates and runs the next instruction alone.
pub(super) fn run_one_instruction(cpu: &mut Core, address_mask: u32) -> bool {
    let assumptions = Assumptions { address_mask, chains: false, ..Assumptions::of(cpu, false) };
    let (mut cache, pc) = (Cache::new(assumptions, 1), cpu.registers.pc);
    cpu.backplane.ram.start_epoch();
    let region = Region::single(pc, &cpu.backplane, &assumptions);
    let job =
        region.map(|region| Job::new(region.into(), Grain::Coarse, assumptions, &cpu.backplane));
    if let Some(translation) = job.and_then(Job::compile) {
        cache.adopt(Arc::new(translation), cpu);
    }
    let (Some(entry), Some(mut frame)) = (cache.profile.entry(pc), Frame::load(cpu)) else {
        return false;
    };
    cpu.backplane.timeline.carry_stalls();
    let ran = frame.is_above_floor() && cache.run_entry(entry, &mut frame, u64::MAX, cpu).is_some();
    frame.store(cpu);
    ran
}
