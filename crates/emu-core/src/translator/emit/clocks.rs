//! Adds each instruction's clocks, bus cycles and stalls to its path.

use emu_codegen::Type::I32;
use emu_codegen::Value;

use super::emitter::Emitter;
use crate::isa::instruction::Operation;
use crate::isa::statement::Statement;
use crate::translator::assumptions::Memory;
use crate::translator::timing::{Access, BranchOutcome, Cycle};

impl Emitter<'_> {
    pub(super) fn charge(&mut self, statement: &Statement, outcome: BranchOutcome) {
        let cost = self.costs.of(statement, outcome, self.assumptions.timing);
        let (home, reads) = (self.region.home, self.node().reads);
        let memory_of = |cycle: &Cycle| match cycle.access {
            Access::Program => home,
            Access::Read => reads,
            Access::Write => Memory::Ram,
        };
        let memories = cost.cycles.iter().map(memory_of);
        let waits = memories.clone().map(|memory| u32::from(self.assumptions.wait_states(memory)));
        let clocks = cost.clocks + waits.sum::<u32>();
        if self.assumptions.is_profiled {
            self.add_step(statement.address, clocks);
        }
        let (path, values) = (&mut self.path, &mut self.values);
        let in_rom = memories.filter(|&memory| memory == Memory::Rom).count();
        path.progress.clocks += clocks;
        path.progress.ram_cycles += (cost.cycles.len() - in_rom) as u16;
        path.progress.instructions += 1;
        path.rom_cycles += in_rom as u32;
        path.lap_length += 1;
        path.budget.spend_clocks(clocks);

        let mut data_clocks = path.data_clocks.take();
        if let Some(stalls) = &mut path.stalls {
            // Only a division spends its data's clocks before its last bus cycle.
            let divides = matches!(statement.operation, Operation::Divide(_));
            for (number, cycle) in (1..).zip(&cost.cycles) {
                let data_clocks = data_clocks.take_if(|_| divides && number == cost.cycles.len());
                stalls.pass_idle(values, cycle.idle_before, data_clocks);
                path.budget.spend(stalls.bus_cycle(values, memory_of(cycle)));
            }
            stalls.pass_idle(values, cost.idle_at_end, data_clocks);
        }
        if path.is_fine {
            self.note_last_instruction(statement);
        } else {
            path.budget.note_need(&mut self.laps);
        }
    }

    /// Adds `steps` idle periods of `clocks` each, a power of two. There are at most `most`.
    pub(super) fn charge_steps(&mut self, steps: Value, clocks: u32, most: u32) {
        let (path, values) = (&mut self.path, &mut self.values);
        let steps = values.zero_extend(steps, I32);
        let total = values.shift_left_by(steps, clocks.ilog2());
        path.data_clocks = Some(total);
        if let Some(total) = values.as_constant(total) {
            path.progress.clocks += total as u32;
            path.budget.spend_clocks(total as u32);
        } else {
            path.add_variable_clocks(values, steps, clocks.ilog2());
            path.budget.spend_provisionally(most * clocks);
        }
    }
}
