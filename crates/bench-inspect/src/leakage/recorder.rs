//! What each instruction did in one run, boiled down to a few numbers.

use bench_measure::guest::Phase;
use bench_measure::instrument::{CodeMap, Probe, Retired, Site, Sites, Totals, run_instrumented};
use bench_measure::run::{Monitor, RunResult};
use bench_measure::symbols::Symbols;
use bench_taint::Tally;
use emu_core::{Address, Backplane, Flow, OutsideRam};
use mc68ez328::Breakdown;
use palmos_hle::{System, Trap};

use super::model::Spread;
use super::secrets::Trial;
use crate::error::Result;

#[derive(Clone, Copy, Debug)]
pub(super) struct Signature {
    pub(super) executions: u64,
    pub(super) cycles: u64,
    pub(super) clocks: Spread,
    /// A hash of each execution's clocks and destination, in order.
    pub(super) history: u64,
    /// Where a return leads is its caller's doing.
    is_return: bool,
}

impl Signature {
    pub(super) const UNREACHED: Self =
        Self { executions: 0, cycles: 0, clocks: Spread::EMPTY, history: 0, is_return: false };

    /// Takes in executions that were counted apart, as under another chain of calls.
    pub(super) fn merge(&mut self, tally: &Tally) {
        self.executions += tally.executions;
        self.cycles += tally.cycles;
        self.clocks.include(tally.least_clocks);
        self.clocks.include(tally.most_clocks);
        self.history = self.history.wrapping_add(tally.history);
    }

    #[inline]
    fn add(&mut self, clocks: u64, next: Address) {
        let outcome = clocks ^ if self.is_return { 0 } else { u64::from(next.0) << 32 };
        self.executions += 1;
        self.cycles += clocks;
        self.clocks.include(clocks);
        self.history = (self.history.rotate_left(29) ^ outcome).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }
}

#[derive(Debug)]
pub(super) struct Recording {
    pub(super) sites: Vec<Site<Signature>>,
    /// Of all instructions and OS calls.
    pub(super) cycles: u64,
    pub(super) symbols: Symbols,
    pub(super) result: RunResult,
}

pub(super) fn record(
    trial: Trial,
    phase: Option<Phase>,
    progress: &mut dyn Monitor,
) -> Result<Recording> {
    let sites = Sites::new(trial.workload.ram_size());
    let mut recorder = Recorder { trial: &trial, code: CodeMap::default(), sites, error: None };
    let outcome = run_instrumented(&trial.workload, phase, &mut recorder, progress);
    if let Some(error) = recorder.error {
        return Err(error.into());
    }
    let (result, Totals { breakdown, .. }) = outcome.map_err(|cause| trial.blame(cause))?;
    Ok(Recording {
        sites: recorder.sites.into_sorted(),
        cycles: own_cycles(&breakdown),
        symbols: recorder.code.symbols,
        result,
    })
}

/// The time of instructions and OS calls.
pub(super) fn own_cycles(breakdown: &Breakdown) -> u64 {
    (breakdown.execution + breakdown.wait_states + breakdown.os_calls).0
}

struct Recorder<'a> {
    trial: &'a Trial,
    code: CodeMap,
    sites: Sites<Signature>,
    error: Option<OutsideRam>,
}

impl Recorder<'_> {
    #[cold]
    fn discover(&mut self, address: Address, backplane: &Backplane) {
        let instruction = self.code.instruction(address, &backplane.ram);
        let data =
            Signature { is_return: instruction.flow() == Flow::Return, ..Signature::UNREACHED };
        self.sites.insert(Site { address, instruction, data });
    }
}

impl Probe for Recorder<'_> {
    fn loaded(&mut self, symbols: &Symbols, system: &mut System) {
        self.code = CodeMap::new(symbols, system);
        if let Some(address) = self.trial.address {
            self.error = system.write(address, &self.trial.secret.bytes).err();
        }
    }

    #[inline]
    fn instruction(&mut self, step: Retired) {
        if self.sites.get(step.address).is_none() {
            self.discover(step.address, step.backplane);
        }
        // A system call counts once, with its cost.
        if let Some(signature) = self.sites.get(step.address).filter(|_| step.clocks > 0) {
            signature.add(step.clocks, step.registers.pc());
        }
    }

    fn os_call(&mut self, caller: Address, _: Trap, clocks: u64) {
        if let Some(signature) = self.sites.get(caller) {
            signature.add(clocks, caller);
        }
    }
}
