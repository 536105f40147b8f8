//! The runs behind the cells, each simulated once.

mod folder_search;
mod mix;
mod originals;
mod records;
mod simulator;

pub use mix::Mix;
pub use originals::Originals;
pub use records::{Binary, Record, Records};
pub use simulator::simulate;
