//! The cycles that each kind of instruction takes in a run.

use std::collections::BTreeMap;

use emu_core::{Address, Backplane, Tally};
use palmos_hle::{System, Trap};

use super::probe::{Probe, Retired, run_instrumented};
use super::sites::{CodeMap, Site, Sites};
use crate::error::Result;
use crate::guest::Phase;
use crate::run::{Monitor, Workload};
use crate::symbols::Symbols;

/// Runs `workload`, and adds up the cycles of its instructions by mnemonic, whatever their size.
pub fn cycles_by_mnemonic(
    workload: &Workload,
    phase: Option<Phase>,
    progress: &mut dyn Monitor,
) -> Result<BTreeMap<String, u64>> {
    let mut counter =
        CycleCounter { code: CodeMap::default(), sites: Sites::new(workload.ram_size()) };
    run_instrumented(workload, phase, &mut counter, progress)?;
    let mut cycles = BTreeMap::new();
    for site in counter.sites.into_sorted() {
        *cycles.entry(site.instruction.mnemonic()).or_default() += site.data;
    }
    Ok(cycles)
}

struct CycleCounter {
    code: CodeMap,
    sites: Sites<u64>,
}

impl Probe for CycleCounter {
    fn loaded(&mut self, symbols: &Symbols, system: &mut System) {
        self.code = CodeMap::new(symbols, system);
    }

    #[inline]
    fn instruction(&mut self, Retired { address, clocks, backplane, .. }: Retired) {
        self.tally(Tally { address, executions: 1, clocks }, backplane);
    }

    const TAKES_LEGS: bool = true;

    #[inline]
    fn tally(&mut self, Tally { address, clocks, .. }: Tally, backplane: &Backplane) {
        match self.sites.get(address) {
            Some(cycles) => *cycles += clocks,
            None => {
                let instruction = self.code.instruction(address, &backplane.ram);
                self.sites.insert(Site { address, instruction, data: clocks });
            }
        }
    }

    fn os_call(&mut self, _: Address, _: Trap, _: u64) {}
}
