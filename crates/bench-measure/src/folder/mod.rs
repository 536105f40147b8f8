//! An implementation's folder, as it stands in SUPERCOP, PQClean or a submission to NIST: what it
//! implements, what must be compiled with it, and which answers come with it.

mod answers;
mod c_text;
mod headers;
mod implementation;
mod inputs;
mod meta;
mod plan;
mod processor;
mod sources;
mod subroutines;

pub use answers::Answers;
pub use implementation::Folder;
pub(crate) use inputs::add_included;
pub use plan::Plan;
pub use processor::missing_intrinsics;
