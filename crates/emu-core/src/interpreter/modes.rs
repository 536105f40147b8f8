//! The commonest addressing modes, which get handlers of their own and so save a jump by table.

use crate::isa::instruction::{Instruction, Operand, Size};

#[derive(Clone, Copy)]
pub(super) enum Mode {
    Register,
    Indirect,
    PostIncrement,
    PreDecrement,
    Displacement,
    Indexed,
    Immediate,
    Quick,
    Any,
}

impl Mode {
    pub(super) fn of(operand: Operand, size: Size) -> Self {
        match operand {
            Operand::Register(_) => Self::Register,
            Operand::Indirect(_) => Self::Indirect,
            Operand::PostIncrement(_) => Self::PostIncrement,
            Operand::PreDecrement(_) => Self::PreDecrement,
            Operand::Displacement(_) => Self::Displacement,
            Operand::Indexed(_) => Self::Indexed,
            Operand::Immediate(own) if own == size => Self::Immediate,
            Operand::Quick(_) => Self::Quick,
            _ => Self::Any,
        }
    }

    /// The same operand, built afresh so that the compiler knows its mode.
    #[inline(always)]
    fn restate(self, operand: Operand, size: Size) -> Operand {
        use Operand::*;
        match (self, operand) {
            (Self::Register, Register(n)) => Register(n),
            (Self::Indirect, Indirect(n)) => Indirect(n),
            (Self::PostIncrement, PostIncrement(n)) => PostIncrement(n),
            (Self::PreDecrement, PreDecrement(n)) => PreDecrement(n),
            (Self::Displacement, Displacement(n)) => Displacement(n),
            (Self::Indexed, Indexed(n)) => Indexed(n),
            (Self::Immediate, _) => Immediate(size),
            (Self::Quick, Quick(value)) => Quick(value),
            (Self::Any, _) => operand,
            _ => unreachable!("the handler was chosen by this mode"),
        }
    }
}

impl Instruction {
    #[inline(always)]
    pub(super) fn in_modes(&self, source: Mode, destination: Mode, size: Size) -> Self {
        let source = source.restate(self.source, size);
        Self { source, destination: destination.restate(self.destination, size), size, ..*self }
    }
}
