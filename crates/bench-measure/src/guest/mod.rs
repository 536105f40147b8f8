//! What is measured: an algorithm, and the code that claims to compute it.

mod binding;
mod loading;
mod lookup;
mod manifest;
mod sdk;

pub use binding::{ALGORITHM_OPTION, Phase};
pub(crate) use binding::{Argument, Binding, Buffer, Call, Code, Linkage, Request, Section, Slot};
pub use loading::Guest;
pub use lookup::find_algorithm;
