//! What one instruction did with each of several secrets, and whether that tells them apart.

use emu_core::{Address, Disassembly, Flow};

use super::model::{Dependence, Figures, Spread};
use super::recorder::Signature;

/// The spread of a figure over the runs, and the first run at each end of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extremes {
    pub(super) spread: Spread,
    runs: [u32; 2],
}

impl Default for Extremes {
    fn default() -> Self {
        Self { spread: Spread::EMPTY, runs: [0; 2] }
    }
}

impl Extremes {
    pub(super) fn include(&mut self, run: u32, value: u64) {
        let [low, high] = self.runs;
        self.runs = [
            if value < self.spread.least { run } else { low },
            if value > self.spread.most { run } else { high },
        ];
        self.spread.include(value);
    }

    pub(super) fn witnesses(&self) -> Option<[u32; 2]> {
        (self.spread.width() > 0).then_some(self.runs)
    }
}

#[derive(Debug)]
pub(super) struct Evidence {
    pub(super) address: Address,
    pub(super) instruction: Disassembly,
    /// The first run that reached it.
    reference: (u32, Signature),
    /// The first run in which it behaved otherwise, and not just more or less often.
    first_divergent: Option<u32>,
    clocks: Spread,
    executions: Extremes,
    cycles: Extremes,
}

impl Evidence {
    /// For an instruction that `run` is the first to reach. That run has yet to be added.
    pub(super) fn new(
        address: Address,
        instruction: Disassembly,
        run: u32,
        signature: Signature,
    ) -> Self {
        let mut evidence = Self {
            address,
            instruction,
            reference: (run, signature),
            first_divergent: None,
            clocks: Spread::EMPTY,
            executions: Extremes::default(),
            cycles: Extremes::default(),
        };
        if run > 0 {
            evidence.add(0, &Signature::UNREACHED);
        }
        evidence
    }

    pub(super) fn add(&mut self, run: u32, signature: &Signature) {
        self.executions.include(run, signature.executions);
        self.cycles.include(run, signature.cycles);
        if signature.executions == 0 {
            return;
        }
        self.clocks.include(signature.clocks.least);
        self.clocks.include(signature.clocks.most);
        let first = &self.reference.1;
        // Repeating one pattern more often leaves the mean as it is.
        let scaled = |a: &Signature, b: &Signature| u128::from(a.cycles) * u128::from(b.executions);
        let differs = match signature.executions == first.executions {
            true => signature.history != first.history,
            false => scaled(signature, first) != scaled(first, signature),
        };
        self.first_divergent = self.first_divergent.or(differs.then_some(run));
    }

    /// Whether the instruction itself has been seen to depend on the secret.
    pub(super) fn diverges(&self) -> bool {
        self.first_divergent.is_some()
    }

    /// What the secret changes, if it changes the instruction itself.
    pub(super) fn kind(&self) -> Dependence {
        match self.instruction.flow() {
            Flow::Branch | Flow::Jump | Flow::Call => Dependence::Branch,
            _ => Dependence::Clocks,
        }
    }

    /// Two secrets with which it behaved differently, or else ran more and less often.
    pub(super) fn witnesses(&self) -> Option<[u32; 2]> {
        match self.first_divergent {
            Some(run) => Some(self.cycles.witnesses().unwrap_or([self.reference.0, run])),
            None => self.executions.witnesses(),
        }
    }

    /// A secret with which it runs.
    pub(super) fn reached_by(&self) -> u32 {
        self.reference.0
    }

    pub(super) fn figures(&self) -> Figures {
        Figures {
            clocks: self.clocks,
            executions: self.executions.spread,
            cycles: self.cycles.spread,
        }
    }
}
