//! What lies where in the guest's memory.

mod table;
mod trailers;

#[cfg(test)]
pub(crate) use table::instruction_at;
pub use table::{Label, LoadedImage, Module, Symbols};
pub use trailers::Routine;
