//! What an instruction costs. The translator has no timing table: it asks the interpreter, by
//! running the opcode on a scratch CPU.

use crate::alu_timing::divide_clocks;
use crate::instruction::{Operand, Operation};
use crate::registers::Flags;
use crate::statement::Statement;
use crate::{Address, AluTiming, Backplane, Bus, BusCycle, BusError, Cpu, Ram};

/// Without wait states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cost {
    pub(super) clocks: u32,
    pub(super) bus_cycles: u32,
}

/// Which way a conditional instruction goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    Holds,
    Fails,
    /// DBcc's condition fails and its counter runs out.
    Expires,
}

/// Memory that holds one word everywhere, and counts its cycles.
struct UniformBus {
    word: u16,
    cycles: u32,
}

impl Bus for UniformBus {
    fn read(&mut self, _: BusCycle, _: &mut Backplane) -> Result<u16, BusError> {
        self.cycles += 1;
        Ok(self.word)
    }

    fn write(&mut self, _: BusCycle, _: u16, _: &mut Backplane) -> Result<(), BusError> {
        self.cycles += 1;
        Ok(())
    }

    fn peek(&self, _: Address, _: &Backplane) -> Option<u16> {
        Some(self.word)
    }
}

/// The cost with a multiplier, shift count or bit number of zero, and without a division's own
/// clocks. The translated code adds what its data cost.
pub(super) fn fixed_cost(statement: &Statement, outcome: Outcome, timing: AluTiming) -> Cost {
    use Operation::*;
    // Even, so that it serves as an address; not zero where that would trap or end a loop.
    let word = match statement.operation {
        Divide(_) => 2,
        Dbcc(_) if outcome != Outcome::Expires => 2,
        _ => 0,
    };
    let mut cpu = Cpu::new(UniformBus { word, cycles: 0 }, Ram::new(0));
    cpu.set_timing(timing);
    cpu.registers.general = [word.into(); 16];
    let arguments = [statement.source, statement.destination];
    let list = arguments.iter().find(|argument| argument.operand == Operand::RegisterList);
    cpu.registers.prefetch = [statement.opcode, list.map_or(word, |list| list.value as u16)];
    if let Bcc(condition) | Dbcc(condition) | Scc(condition) = statement.operation {
        let wanted = |flags: &Flags| condition.holds(flags) == (outcome == Outcome::Holds);
        cpu.registers.flags = (0..16).map(Flags::from_ccr).find(wanted).unwrap_or_default();
    }
    cpu.step();
    let division = match statement.operation {
        Divide(sign) => divide_clocks(sign, word.into(), word),
        _ => 0,
    };
    Cost { clocks: cpu.backplane.timeline.now as u32 - division, bus_cycles: cpu.bus.cycles }
}
