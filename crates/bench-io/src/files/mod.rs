//! Reading within a limit, and writing all or nothing.

mod error;
mod read;
mod write;

pub use error::{AccessError, FileError};
pub(crate) use read::read_text_within;
pub use read::{STANDARD_INPUT, read, read_text};
pub use write::{AtomicFile, prepare_folder, write};
