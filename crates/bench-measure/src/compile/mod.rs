//! From a user's C and assembly to a checked guest.

mod folder;
mod inputs;
mod source;
mod vector_files;

pub use source::{Compiled, PartialShape, Source};
