//! The instruction set: one decoder, which serves both engines and the disassembler.
//!
//! It is public only for the taint tracker, and promises no API.

pub(crate) mod decode;
pub(crate) mod disassemble;
pub mod instruction;
pub mod statement;
