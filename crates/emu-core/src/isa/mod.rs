//! The instruction set: one decoder, which serves both engines and the disassembler.

pub(crate) mod decode;
pub(crate) mod disassemble;
pub(crate) mod instruction;
pub(crate) mod statement;
