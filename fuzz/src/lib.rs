//! What the fuzz targets do with an input. `docs/limits.md` says how to run them.
//!
//! A [`Target`] is a group of subjects, such as the reader of one format. A subject panics if it
//! finds a fault. The programs in `targets/` only hand libFuzzer's inputs to this library, so the
//! default tests can run the same code without libFuzzer.

mod binaries;
mod engines;
mod fixtures;
mod gdb;
mod input;
mod protocols;
mod records;
mod requests;
mod settings;
mod sources;
mod system_calls;
mod target;
#[cfg(test)]
mod tests;

pub use binaries::BINARIES;
pub use engines::ENGINES;
pub use protocols::PROTOCOLS;
pub use records::RECORDS;
pub use requests::REQUESTS;
pub use settings::SETTINGS;
pub use sources::SOURCES;
pub use target::Target;
