//! Counts before and after, whether from a gate or from two saved files.

mod comparison;
mod saved;

pub(crate) use comparison::{Change, Growth, Row};
pub use comparison::{Comparison, Status};
pub use saved::SavedResult;
