//! How the program ends when it cannot finish. A host of the Rust API keeps its own ways.

pub mod interrupt;
mod memory;

pub use memory::ReportingAllocator;
