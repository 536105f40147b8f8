//! What `profile` shows.

mod callgrind;
mod flame_graph;
mod folded;
mod listing;
mod tables;
mod words;

pub use callgrind::callgrind;
pub use flame_graph::flame_graph;
pub use folded::folded;
pub use listing::listing;
pub use tables::{View, difference_table, table};
