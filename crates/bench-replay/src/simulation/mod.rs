//! The runs behind the cells, each simulated once.

mod mix;
mod originals;
mod records;
mod simulator;

pub use mix::Mix;
pub use originals::Originals;
pub use records::{Record, Records};
pub use simulator::simulate;
