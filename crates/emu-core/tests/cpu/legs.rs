//! An observer that takes legs learns the same as one that is shown every instruction.

use std::cell::Cell;
use std::collections::BTreeMap;

use emu_core::{
    Address, Backplane, Clocks, Engine, Flow, Leg, Legs, Observer, Registers, Stop, disassemble,
};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::machine::{Machine, ROM};
use crate::program::recover;
use crate::random_code::{check, program_in_either_memory};

#[derive(Debug, Default, PartialEq)]
struct Account {
    /// In clocks and in instructions.
    now: (u64, u64),
    /// The time, the instruction and A7 after each return and each call.
    transfers: Vec<((u64, u64), Address, Address)>,
    /// When each stay in a zone began, and where.
    arrivals: Vec<((u64, u64), Address)>,
    tallies: BTreeMap<Address, (u64, u64)>,
}

struct Accountant {
    account: Account,
    start: Machine,
    clock: u64,
}

fn zone(address: Address) -> u32 {
    address.0 / 32
}

impl Accountant {
    fn transfers(&self, address: Address) -> bool {
        let code = self.start.backplane.ram.read(Address(address.0 % ROM), 10).unwrap_or_default();
        matches!(disassemble(address, code).flow(), Flow::Call | Flow::Return)
    }

    fn leg(&mut self, Leg { first, clocks, instructions, end }: Leg) {
        if self.account.arrivals.last().is_none_or(|&(_, last)| zone(last) != zone(first)) {
            self.account.arrivals.push((self.account.now, first));
        }
        self.account.now = (self.account.now.0 + clocks, self.account.now.1 + instructions);
        self.clock += clocks;
        if let Some((last, sp)) = end.filter(|&(last, _)| self.transfers(last)) {
            self.account.transfers.push((self.account.now, last, sp));
        }
    }

    fn tally(&mut self, address: Address, executions: u64, clocks: u64) {
        let tally = self.account.tallies.entry(address).or_default();
        *tally = (tally.0 + executions, tally.1 + clocks);
    }
}

impl Observer for Accountant {
    fn instruction(&mut self, address: Address, registers: &Registers, backplane: &Backplane) {
        let clocks = backplane.timeline.now().0 - self.clock;
        self.tally(address, 1, clocks);
        self.leg(Leg {
            first: address,
            clocks,
            instructions: 1,
            end: Some((address, registers.sp())),
        });
    }

    fn takes_legs(&self) -> bool {
        true
    }

    fn ends_leg(&mut self, last: Address, next: Address) -> bool {
        self.transfers(last) || zone(last) != zone(next)
    }

    fn legs(&mut self, legs: Legs, _: &Backplane) {
        legs.for_each(|leg| self.leg(leg));
    }
}

fn account(start: &Machine, engine: Engine, runs: &[u64]) -> (Account, u64) {
    let mut cpu = start.clone();
    cpu.set_engine(engine);
    let mut accountant = Accountant { account: Account::default(), start: start.clone(), clock: 0 };
    for &clocks in runs {
        let deadline = cpu.backplane.timeline.elapsed() + Clocks(clocks);
        if cpu.run_observed(deadline, &mut accountant) != Stop::Paused {
            recover(&mut cpu);
        }
    }
    for tally in cpu.take_tallies() {
        accountant.tally(tally.address, tally.executions, tally.clocks);
    }
    (accountant.account, cpu.translated_instructions())
}

#[test]
fn legs_and_tallies_agree_with_single_instructions() {
    let (translated, total) = (Cell::new(0), Cell::new(0));
    check(
        60,
        (program_in_either_memory(), vec((1..4000u64).no_shrink(), 100)),
        |(program, runs)| {
            let start = program.load();
            let (expected, _) = account(&start, Engine::Interpreter, &runs);
            let (found, in_legs) = account(&start, Engine::Translator, &runs);
            prop_assert!(found == expected);
            translated.set(translated.get() + in_legs);
            total.set(total.get() + expected.tallies.values().map(|tally| tally.0).sum::<u64>());
            Ok(())
        },
    );
    assert!(3 * translated.get() > total.get(), "{translated:?} of {total:?}");
}
