//! What each instruction did in one run, boiled down to a few numbers.

use emu_core::{Address, Backplane, Flow};
use palmos_hle::{System, Trap};

use super::{Spread, Trial};
use crate::guest::Phase;
use crate::measure::Monitor;
use crate::subject::Ending;
use crate::symbols::Symbols;
use crate::watch::{Code, Site, Sites, Step, Totals, Witness, watch};
use crate::{Error, Result};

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
    pub(super) ending: Ending,
}

pub(super) fn record(
    trial: Trial,
    phase: Option<Phase>,
    progress: &mut dyn Monitor,
) -> Result<Recording> {
    let sites = Sites::new(trial.subject.ram_size());
    let mut recorder = Recorder { trial: &trial, code: Code::default(), sites, error: None };
    let watched = watch(&trial.subject, phase, &mut recorder, progress);
    let (ending, Totals { breakdown, .. }) = match recorder.error.map_or(watched, Err) {
        Ok(both) => both,
        Err(Error::Fault(text) | Error::WrongOutput(text)) => {
            let (number, seed) = (trial.secret.number, trial.secret.seed);
            return Err(Error::Failed(format!("with secret {number} (seed {seed}): {text}")));
        }
        Err(other) => return Err(other),
    };
    let cycles = (breakdown.execution + breakdown.wait_states + breakdown.os_calls).0;
    Ok(Recording {
        sites: recorder.sites.into_sorted(),
        cycles,
        symbols: recorder.code.symbols,
        ending,
    })
}

struct Recorder<'a> {
    trial: &'a Trial,
    code: Code,
    sites: Sites<Signature>,
    error: Option<Error>,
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

impl Witness for Recorder<'_> {
    fn loaded(&mut self, symbols: &Symbols, system: &mut System) {
        self.code = Code::new(symbols, system);
        if let Some(address) = self.trial.address {
            self.error =
                system.write(address, &self.trial.secret.bytes).map_err(Error::failed).err();
        }
    }

    #[inline]
    fn instruction(&mut self, step: Step) {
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
