//! Exact cycles by function, line, instruction and instruction type.

mod calls;
mod difference;
pub mod layout;
mod model;
mod recorder;
mod summary;

pub use difference::{Change, Difference};
pub use model::{Call, Instruction, InstructionType, Line, Profile, Stack};
