//! What is measured: an algorithm, and the code that claims to compute it.

mod binding;
mod loading;
mod lookup;
mod manifest;
mod sdk;

pub use binding::{ALGORITHM_OPTION, Argument, Binding, Call, Code, Phase, Request, Section, Slot};
pub(crate) use binding::{Buffer, Linkage, Returns};
pub use loading::Guest;
pub use lookup::find_algorithm;
pub(crate) use sdk::{exchange_calls, option_slots};
