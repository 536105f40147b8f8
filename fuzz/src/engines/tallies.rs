//! The profiler's view of a run, which both engines must give alike.

use std::collections::BTreeMap;

use emu_core::{Address, Backplane, Clocks, Cpu, Legs, Observer, Registers, Stop};

use super::board::Board;

/// The executions and the clocks of each instruction.
#[derive(Default)]
pub(super) struct Tallies {
    by_address: BTreeMap<Address, (u64, u64)>,
    /// When the last instruction ended.
    clock: u64,
}

impl Tallies {
    pub(super) fn run(&mut self, cpu: &mut Cpu<Board>, deadline: Clocks) -> Stop {
        self.clock = cpu.backplane.timeline.now().0;
        cpu.run_observed(deadline, self)
    }

    /// With those that the JIT has kept.
    pub(super) fn total(&mut self, cpu: &mut Cpu<Board>) -> &BTreeMap<Address, (u64, u64)> {
        for tally in cpu.take_tallies() {
            self.add(tally.address, tally.executions, tally.clocks);
        }
        &self.by_address
    }

    fn add(&mut self, address: Address, executions: u64, clocks: u64) {
        let tally = self.by_address.entry(address).or_default();
        *tally = (tally.0 + executions, tally.1 + clocks);
    }
}

impl Observer for Tallies {
    fn instruction(&mut self, address: Address, _: &Registers, backplane: &Backplane) {
        let start = std::mem::replace(&mut self.clock, backplane.timeline.now().0);
        self.add(address, 1, self.clock - start);
    }

    fn takes_legs(&self) -> bool {
        true
    }

    fn ends_leg(&mut self, last: Address, next: Address) -> bool {
        last.0 / 64 != next.0 / 64
    }

    fn legs(&mut self, legs: Legs, _: &Backplane) {
        self.clock += legs.map(|leg| leg.clocks).sum::<u64>();
    }
}
