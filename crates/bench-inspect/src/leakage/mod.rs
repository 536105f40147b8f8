//! Finds the instructions whose time depends on a secret: by following the secret through a run,
//! and by comparing runs with different secrets.

mod comparison;
mod demand;
mod evidence;
mod findings;
mod flow;
mod layout;
mod model;
mod recorder;
mod search;
mod secrets;

pub use demand::describe_leaks;
pub use layout::leakage_text;
pub use model::{Leakage, Method, Search, Secret};
pub use search::find_leaks;
pub use secrets::{Secrets, each_with_a_secret};
