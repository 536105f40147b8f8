//! Fine code: a second copy of a region, in which each instruction stands alone.
//!
//! It takes over where the budget does not cover a lap, and runs up to the deadline itself. After the
//! event it can be entered anywhere, and leads back to the next tree.

use emu_codegen::Block;
use emu_codegen::Type::{I16, I32};

use super::emitter::Emitter;
use super::path::Path;
use super::values::{Values, in_frame};
use crate::isa::statement::Statement;
use crate::translator::assumptions::Assumptions;
use crate::translator::frame::OUT_OF_BUDGET;

/// It takes the budget and, if there are stalls, the idle clocks. All else is in the frame.
pub(super) fn new_fine_block(values: &mut Values, assumptions: &Assumptions) -> Block {
    let block = values.new_block(&[I32; 2][..1 + usize::from(assumptions.has_stalls())]);
    values.function.set_cold(block);
    block
}

impl<'a> Emitter<'a> {
    pub(super) fn emit_fine(&mut self, address: u32) {
        let mut parameters = self.values.resume_with(self.fine[&address]);
        let (budget, idle_clocks) =
            (parameters.next().expect("it takes a budget"), parameters.next());
        self.path = Path::new(budget, self.stalls_from(idle_clocks, None));
        self.path.is_fine = true;
        self.begin(address);
        let lap = self.laps.add_instant();
        self.begin_lap(Some(lap), |emitter| emitter.new_exit(OUT_OF_BUDGET));
        self.emit_paths_from(address);
    }

    pub(super) fn note_last_instruction(&mut self, statement: &Statement) {
        let address = self.values.long(statement.address);
        let opcode = self.values.constant(I16, statement.opcode.into());
        self.values.store(in_frame!(instruction_address), address);
        self.values.store(in_frame!(opcode), opcode);
    }

    /// Ends `path` at the fine code for `address`.
    pub(super) fn go_to_fine(&mut self, mut path: Path<'a>, address: u32) {
        let values = &mut self.values;
        path.correct_budget(values);
        path.budget.turn(values, &mut self.laps, None);
        path.registers.store_changed(values);
        path.flags.store_changed(values);
        let idle_clocks = path.stalls.map(|stalls| stalls.idle_clocks(values));
        path.count(values);
        values.jump(self.fine[&address], [path.budget.left].into_iter().chain(idle_clocks));
    }
}
