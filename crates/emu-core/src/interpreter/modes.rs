//! The commonest addressing modes, which get handlers of their own and so save a jump by table.

use std::ops::Deref;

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
            Operand::Quick(0..16) => Self::Quick,
            _ => Self::Any,
        }
    }

    /// The same operand, built afresh so that the compiler knows its mode.
    #[inline(always)]
    fn restate(self, operand: Operand, number: u8, size: Size) -> Operand {
        match self {
            Self::Register => Operand::Register(number),
            Self::Indirect => Operand::Indirect(number),
            Self::PostIncrement => Operand::PostIncrement(number),
            Self::PreDecrement => Operand::PreDecrement(number),
            Self::Displacement => Operand::Displacement(number),
            Self::Indexed => Operand::Indexed(number),
            Self::Immediate => Operand::Immediate(size),
            Self::Quick => Operand::Quick(number as i8),
            Self::Any => operand,
        }
    }
}

/// An instruction, as the table of handlers holds it.
#[derive(Clone, Copy)]
pub(super) struct Decoded {
    instruction: Instruction,
    /// The numbers in its source and its destination, four bits each.
    numbers: u8,
}

impl Decoded {
    pub(super) fn new(instruction: Instruction) -> Self {
        let numbers = instruction.source.number() << 4 | instruction.destination.number() & 15;
        Self { instruction, numbers }
    }

    /// It must have these modes, or `Any` in their place.
    #[inline(always)]
    pub(super) fn in_modes(&self, source: Mode, destination: Mode, size: Size) -> Instruction {
        let source = source.restate(self.source, self.numbers >> 4, size);
        let destination = destination.restate(self.destination, self.numbers & 15, size);
        Instruction { source, destination, size, operation: self.operation }
    }
}

impl Deref for Decoded {
    type Target = Instruction;

    #[inline(always)]
    fn deref(&self) -> &Instruction {
        &self.instruction
    }
}
