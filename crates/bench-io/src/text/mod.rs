//! Text for people: numbers, hints, and lines that are safe on a terminal.

pub mod number;
mod suggestion;
mod terminal;

pub use suggestion::{Suggestion, suggestion};
pub use terminal::{note, printable, warn};
