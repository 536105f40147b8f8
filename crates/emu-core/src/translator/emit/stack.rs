//! The stack's low-water mark. An instruction that would set a new low goes to the interpreter,
//! which records it.

use emu_codegen::Comparison;
use emu_codegen::Type::I32;
use emu_codegen::Value;

use super::checks::FloorCheck;
use super::emitter::Emitter;
use super::registers::SP;
use super::values::in_frame;
use crate::isa::instruction::Size;

/// A budget starts with A7 below 2^31, so rising this little an instruction cannot wrap it.
const SMALL: u32 = 0x4000;

impl Emitter<'_> {
    pub(super) fn check_stack(&mut self) {
        let Some(sp) = self.path.registers.known(SP) else { return };
        let (root, offset) = self.values.split(sp);
        let is_just_above = |(other, lowest): (Option<Value>, u32)| {
            other == root && offset.wrapping_sub(lowest) < SMALL
        };
        let earlier = [self.start.1.registers.known(SP), self.path.registers.initial_sp()];
        let mut safe = earlier.into_iter().flatten();
        if safe.any(|value| is_just_above(self.values.split(value))) {
            return;
        }
        for &index in self.path.floors.iter().rev() {
            let check = &mut self.floors[index];
            if is_just_above((check.root, check.lowest)) {
                return;
            }
            // Not across a branch: a depth that is never reached would fail for ever.
            let same_stretch = check.checkpoint.stretch == self.path.stretch;
            if check.root == root && same_stretch && check.lowest.wrapping_sub(offset) < SMALL {
                check.lowest = offset;
                return;
            }
        }
        let checkpoint = self.checkpoint();
        self.path.floors.push(self.floors.len());
        self.floors.push(FloorCheck { checkpoint, root, lowest: offset });
    }

    pub(super) fn finish_floor(&mut self, check: &FloorCheck) {
        self.finish(check.checkpoint, |Emitter { values, .. }| {
            let lowest = match check.root {
                Some(root) => values.offset(root, check.lowest),
                None => values.long(check.lowest),
            };
            let floor = values.load(I32, in_frame!(stack_floor));
            values.compare(Comparison::Less, lowest, floor)
        });
    }

    /// Returns the new A7.
    pub(super) fn push(&mut self, value: Value) -> Value {
        let sp = self.register(SP, Size::Long);
        let sp = self.values.offset(sp, 4u32.wrapping_neg());
        self.set_register(SP, sp);
        self.store(sp, Size::Long, value);
        sp
    }

    /// Pops a long from a stack whose top is at `sp`.
    pub(super) fn pop_from(&mut self, sp: Value) -> Value {
        let above = self.values.offset(sp, 4);
        self.set_register(SP, above);
        self.load(sp, Size::Long)
    }
}
