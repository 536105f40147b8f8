//! Adds each instruction's clocks, bus cycles and stalls to its path.

use cranelift_codegen::ir::Value;
use cranelift_codegen::ir::types::{I32, I64};

use super::emitter::Emitter;
use crate::isa::instruction::Operation;
use crate::isa::statement::Statement;
use crate::translator::assumptions::Memory;
use crate::translator::timing::{Access, BranchOutcome, fixed_cost};

impl Emitter<'_> {
    pub(super) fn charge(&mut self, statement: &Statement, outcome: BranchOutcome) {
        let cost = fixed_cost(statement, outcome, self.assumptions.timing);
        let reads = self.region.nodes[&statement.address].reads;
        let memories = Vec::from_iter(cost.cycles.iter().map(|cycle| match cycle.access {
            Access::Program => self.region.home,
            Access::Read => reads,
            Access::Write => Memory::Ram,
        }));
        let waits = memories.iter().map(|&memory| u32::from(self.assumptions.wait_states(memory)));
        let clocks = cost.clocks + waits.sum::<u32>();
        if self.assumptions.is_profiled {
            self.add_step(statement.address, clocks);
        }
        let path = &mut self.path;
        let in_rom = memories.iter().filter(|&&memory| memory == Memory::Rom).count();
        path.clocks += clocks;
        path.ram_cycles += (memories.len() - in_rom) as u32;
        path.rom_cycles += in_rom as u32;
        path.instructions += 1;
        path.lap_length += 1;
        let needed = self.laps.entry(path.lap).or_default();
        *needed = (path.clocks + path.variable_clocks).max(*needed);

        let mut data_clocks = path.data_clocks.take();
        let Some(stalls) = &mut path.stalls else { return };
        // Only a division spends its data's clocks before its last bus cycle.
        let divides = matches!(statement.operation, Operation::Divide(_));
        for (number, (cycle, &memory)) in (1..).zip(cost.cycles.iter().zip(&memories)) {
            let data_clocks = data_clocks.take_if(|_| divides && number == memories.len());
            stalls.pass_idle(&mut self.values, cycle.idle_before, data_clocks);
            stalls.bus_cycle(&mut self.values, memory);
        }
        stalls.pass_idle(&mut self.values, cost.idle_at_end, data_clocks);
    }

    /// Adds `steps` idle periods of `clocks` each, a power of two. There are at most `most`.
    pub(super) fn charge_steps(&mut self, steps: Value, clocks: u32, most: u32) {
        if let Some(steps) = self.values.as_constant(steps) {
            self.path.clocks += steps as u32 * clocks;
            self.path.data_clocks = Some(self.values.long(steps as u32 * clocks));
            return;
        }
        let steps = self.values.zero_extend(steps, I32);
        let total = self.values.shift_left_by(steps, clocks.ilog2());
        self.path.data_clocks = Some(total);
        let total = self.values.zero_extend(total, I64);
        self.path.counter = self.values.subtract(self.path.counter, total);
        self.path.variable_clocks += most * clocks;
    }
}
