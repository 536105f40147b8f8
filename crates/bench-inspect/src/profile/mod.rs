//! Exact cycles by function, line, instruction and instruction type.

mod calls;
mod difference;
pub mod layout;
mod model;
mod recorder;
mod summary;

pub use difference::Difference;
pub use model::Profile;
