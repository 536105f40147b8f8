//! A compiled region. It belongs to no CPU, and serves any that has the same code and assumptions.

use std::ops::Range;
use std::sync::Arc;

use emu_codegen::HostCode;

use super::assumptions::Assumptions;
use super::emit::{StallLookup, emit};
use super::region::{Grain, Region};
use super::tallies::Step;
use crate::Backplane;

/// All that compiling a region needs, so that another thread can do it.
pub(super) struct Job {
    region: Arc<Region>,
    grain: Grain,
    assumptions: Assumptions,
    tables: Box<Tables>,
    source: Vec<Stretch>,
}

/// The host memory that translated code points into.
struct Tables {
    stalls: StallLookup,
    _rom: Arc<[u8]>,
}

/// Guest bytes that a translation depends on.
struct Stretch {
    addresses: Range<usize>,
    bytes: Box<[u8]>,
}

pub(super) struct Translation {
    pub(super) code: HostCode,
    pub(super) region: Arc<Region>,
    pub(super) grain: Grain,
    pub(super) entries: Vec<u32>,
    /// None, unless it is profiled.
    pub(super) steps: Vec<Step>,
    pub(super) assumptions: Assumptions,
    source: Vec<Stretch>,
    _tables: Box<Tables>,
}

impl Job {
    /// The assumptions must hold for `backplane`.
    pub(super) fn new(
        region: Arc<Region>,
        grain: Grain,
        assumptions: Assumptions,
        backplane: &Backplane,
    ) -> Self {
        let (memory, rom) = (backplane.ram.bytes(), backplane.rom.bytes.clone());
        let is_ours = assumptions.rom_bytes == rom.as_ptr().addr();
        assert!(
            assumptions.rom.length == 0 || is_ours && assumptions.rom.length as usize <= rom.len()
        );
        let stretch = |range: Range<u32>| {
            let addresses = range.start as usize..range.end as usize;
            Stretch { bytes: memory[addresses.clone()].into(), addresses }
        };
        let source = region.footprint(&assumptions).into_iter().map(stretch).collect();
        let tables = Box::new(Tables { stalls: StallLookup::new(&backplane.timeline), _rom: rom });
        Self { region, grain, assumptions, tables, source }
    }

    /// `None` if the host gives no executable memory.
    pub(super) fn compile(self) -> Option<Translation> {
        let Self { region, grain, assumptions, tables, source } = self;
        let (function, steps) = emit(&region, grain, &assumptions, &tables.stalls);
        Some(Translation {
            code: HostCode::compile(&function)?,
            entries: region.entries_at(grain),
            region,
            grain,
            assumptions,
            source,
            steps,
            _tables: tables,
        })
    }
}

impl Translation {
    pub(super) fn applies_to(&self, assumptions: &Assumptions, memory: &[u8]) -> bool {
        let is_there = |own: &Stretch| memory.get(own.addresses.clone()) == Some(&own.bytes);
        self.assumptions == *assumptions && self.source.iter().all(is_there)
    }

    /// Whether this one was made to take its place.
    pub(super) fn replaces(&self, older: &Self) -> bool {
        let is_ours = |address| self.region.nodes.contains_key(address);
        let has_merged = self.region.is_merged
            && self.grain == Grain::Coarse
            && self.assumptions == older.assumptions
            && older.region.nodes.keys().all(is_ours);
        has_merged || self.shares_region_with(older)
    }

    pub(super) fn shares_region_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.region, &other.region)
    }

    /// The bytes that must not change while it is in use.
    pub(super) fn footprint(&self) -> impl Iterator<Item = Range<usize>> {
        self.source.iter().map(|stretch| stretch.addresses.clone())
    }
}
