//! What lies where in the guest's memory.

mod table;
mod trailers;

pub(crate) use table::Module;
pub use table::Symbols;
#[cfg(test)]
pub(crate) use table::instruction_at;
