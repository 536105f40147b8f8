//! CPU, chip and board together.

mod charge;
mod firmware;
mod hle;
mod host;
mod run;
mod state;

pub use hle::Dismissed;
pub use run::Event;
pub use state::Machine;
