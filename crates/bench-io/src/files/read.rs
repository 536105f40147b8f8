//! Reading a file or standard input, within a limit on its size.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::error::{AccessError, FileError};

/// The most that is read into memory from one file: eight times the larger Palm's RAM.
const FILE_LIMIT: u64 = 64 << 20;
/// Parsed text takes many times the memory of its file.
const TEXT_LIMIT: u64 = 16 << 20;
/// The name that stands for standard input.
pub const STANDARD_INPUT: &str = "-";

/// The bytes of a file or a pipe, or of standard input.
pub fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    read_within(path, FILE_LIMIT)
}

fn read_within(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let too_large = || FileError::new(path, AccessError::TooLarge { limit });
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => return Err(FileError::new(path, AccessError::IsFolder)),
        Ok(found) if found.len() > limit => return Err(too_large()),
        _ => {}
    }
    // A pipe has no length to ask for.
    let mut bytes = Vec::new();
    let read = match path == Path::new(STANDARD_INPUT) {
        true => io::stdin().take(limit + 1).read_to_end(&mut bytes),
        false => File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)),
    };
    read.map_err(|error| FileError::new(path, error))?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// As [`read`], for text. A byte-order mark is left out.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    read_text_within(path, TEXT_LIMIT)
}

/// Text in UTF-8 or, as Windows PowerShell redirects it, in UTF-16 with a byte-order mark.
pub(crate) fn read_text_within(path: &Path, limit: u64) -> Result<String, FileError> {
    match encoding_rs::UTF_8.decode(&read_within(path, limit)?) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(FileError::new(path, AccessError::NotText)),
    }
}
