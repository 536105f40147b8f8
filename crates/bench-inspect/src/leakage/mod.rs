//! Runs a guest on many secrets, and finds the instructions that tell them apart.

mod comparison;
mod layout;
mod model;
mod recorder;
mod search;
mod secrets;

pub use layout::leakage_text;
pub use model::{Leakage, Secret};
pub use search::find_leaks;
pub use secrets::Secrets;
