//! The errors that both back ends report.

mod boot;
mod fault;
mod setup;

pub use boot::BootError;
pub use fault::{Fault, FaultKind};
pub use setup::SetupError;
