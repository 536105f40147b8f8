//! Reading within a limit, and writing all or nothing.

mod destination;
mod error;
mod inputs;
mod place;
mod read;
mod temporary;
mod write;

pub use error::{AccessError, FileError};
pub use inputs::{check_outputs, note_input};
pub(crate) use read::read_text_within;
pub use read::{STANDARD_INPUT, read, read_saved, read_text, with_line_feeds};
pub use temporary::Temporary;
pub(crate) use temporary::remove_all_temporaries;
pub use write::{AtomicFile, prepare_folder, update, write};
