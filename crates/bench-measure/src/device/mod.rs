//! The emulated device: its hardware, its OS, and what is installed before any guest.

mod hardware;
mod platform;
mod rom;

pub use hardware::{Hardware, LEAST_INSTRUCTION_CLOCKS, MOST_WAIT_STATES};
pub use platform::{Platform, read_database};
pub use rom::RomFile;
