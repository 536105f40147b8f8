//! What an instruction costs. The translator has no timing table: it asks the interpreter, by
//! running the opcode on a scratch CPU.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::alu::timing::divide_clocks;
use crate::cpu::Core;
use crate::isa::instruction::{Operand, Operation};
use crate::isa::statement::Statement;
use crate::registers::Flags;
use crate::{Address, AluTiming, Backplane, Bus, BusCycle, BusError, Cpu, Ram};

/// Without wait states.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Cost {
    pub(super) clocks: u32,
    pub(super) cycles: Vec<Cycle>,
    pub(super) idle_at_end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cycle {
    pub(super) idle_before: u32,
    pub(super) access: Access,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Access {
    /// A fetch, or a read relative to the PC.
    Program,
    Read,
    Write,
}

/// Which way a conditional instruction goes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum BranchOutcome {
    Holds,
    Fails,
    /// DBcc's condition fails and its counter runs out.
    Expires,
}

/// Those that have been asked for under one timing, by opcode and MOVEM's list.
#[derive(Default)]
pub(super) struct Costs(FxHashMap<(u16, Option<u16>, BranchOutcome), Rc<Cost>>);

impl Costs {
    pub(super) fn of(
        &mut self,
        statement: &Statement,
        outcome: BranchOutcome,
        timing: AluTiming,
    ) -> Rc<Cost> {
        let list = (statement.operation == Operation::Movem).then(|| statement.register_list());
        let entry = self.0.entry((statement.opcode, list, outcome));
        entry.or_insert_with(|| fixed_cost(statement, outcome, timing).into()).clone()
    }
}

/// Memory that holds one word everywhere, and notes the idle clocks before each cycle.
struct UniformBus {
    word: u16,
    cycles: Vec<Cycle>,
}

impl UniformBus {
    fn note(&mut self, access: Access, backplane: &Backplane) {
        self.cycles.push(Cycle { idle_before: backplane.timeline.idle_clocks.into(), access });
    }
}

impl Bus for UniformBus {
    fn read(&mut self, cycle: BusCycle, backplane: &mut Backplane) -> Result<u16, BusError> {
        self.note(if cycle.program { Access::Program } else { Access::Read }, backplane);
        Ok(self.word)
    }

    fn write(&mut self, _: BusCycle, _: u16, backplane: &mut Backplane) -> Result<(), BusError> {
        self.note(Access::Write, backplane);
        Ok(())
    }

    fn peek(&self, _: Address, _: &Backplane) -> Option<u16> {
        Some(self.word)
    }
}

/// The idle clocks before an instruction's first bus cycle, unless they depend on data.
pub(super) fn leading_idle_clocks(statement: &Statement, timing: AluTiming) -> Option<u8> {
    let [holds, fails] = [BranchOutcome::Holds, BranchOutcome::Fails]
        .map(|outcome| fixed_cost(statement, outcome, timing).cycles[0].idle_before);
    let divides = matches!(statement.operation, Operation::Divide(_));
    (holds == fails && !divides).then_some(holds as u8)
}

/// The cost with a multiplier, shift count or bit number of zero, and without a division's own
/// clocks. The translated code adds what its data cost.
fn fixed_cost(statement: &Statement, outcome: BranchOutcome, timing: AluTiming) -> Cost {
    use Operation::*;
    // Even, so that it serves as an address; not zero where that would trap or end a loop.
    let word = match statement.operation {
        Divide(_) => 2,
        Dbcc(_) if outcome != BranchOutcome::Expires => 2,
        _ => 0,
    };
    let mut cpu = Cpu::new(UniformBus { word, cycles: Vec::new() }, Ram::new(0));
    cpu.set_timing(timing);
    cpu.registers.general = [word.into(); 16];
    let arguments = [statement.source, statement.destination];
    let list = arguments.iter().find(|argument| argument.operand == Operand::RegisterList);
    cpu.registers.prefetch = [statement.opcode, list.map_or(word, |list| list.value as u16)];
    if let Bcc(condition) | Dbcc(condition) | Scc(condition) = statement.operation {
        let wanted = |flags: &Flags| condition.holds(flags) == (outcome == BranchOutcome::Holds);
        cpu.registers.flags = (0..16).map(Flags::from_ccr).find(wanted).unwrap_or_default();
    }
    Core::interpret_one(&mut cpu);
    let division = match statement.operation {
        Divide(sign) => divide_clocks(sign, word.into(), word),
        _ => 0,
    };
    let (timeline, mut cycles) = (&cpu.backplane.timeline, cpu.bus.cycles);
    if let Some(prefetch) = cycles.last_mut() {
        prefetch.idle_before -= division;
    }
    Cost {
        clocks: timeline.now as u32 - division,
        cycles,
        idle_at_end: timeline.idle_clocks.into(),
    }
}
