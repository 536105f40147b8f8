//! Reading a file or standard input, within a limit on its size.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::error::{AccessError, FileError};
use super::inputs::note_input;

/// The most that is read into memory from one file: eight times the larger Palm's RAM.
const FILE_LIMIT: u64 = 64 << 20;
/// Parsed text takes many times the memory of its file.
const TEXT_LIMIT: u64 = 16 << 20;
/// A pipe may have no end.
const PIPED_JSON_LIMIT: u64 = 1 << 30;
/// The name that stands for standard input.
pub const STANDARD_INPUT: &str = "-";

/// The bytes of a file or a pipe, or of standard input.
pub fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    read_within(path, &|_, _| FILE_LIMIT)
}

/// As [`read`], for text. A byte-order mark is left out, and every line ends in a line feed.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    read_text_within(path, TEXT_LIMIT)
}

/// As [`read_text`], for what bench-runner may have written. Its JSON has no limit on size.
pub fn read_saved(path: &Path) -> Result<String, FileError> {
    let limit = |start: &[u8], is_file| {
        let is_json = encoding_rs::UTF_8.decode(start).0.trim_start().starts_with('{');
        match (is_json, is_file) {
            (true, true) => u64::MAX,
            (true, false) => PIPED_JSON_LIMIT,
            (false, _) => TEXT_LIMIT,
        }
    };
    decode(path, &read_within(path, &limit)?)
}

pub(crate) fn read_text_within(path: &Path, limit: u64) -> Result<String, FileError> {
    decode(path, &read_within(path, &|_, _| limit)?)
}

/// The text with a line feed for each CRLF, and for each CR, as on the Macintosh of the period.
pub fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Text in UTF-8 or, as Windows PowerShell redirects it, in UTF-16 with a byte-order mark.
fn decode(path: &Path, bytes: &[u8]) -> Result<String, FileError> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(with_line_feeds(&text)),
        _ => Err(FileError::new(path, AccessError::NotText)),
    }
}

/// `limit` is given the first bytes, and whether they are from a plain file.
fn read_within(path: &Path, limit: &dyn Fn(&[u8], bool) -> u64) -> Result<Vec<u8>, FileError> {
    const START: u64 = 4096;
    let unreadable = |error: io::Error| FileError::new(path, error);
    let is_standard_input = path == Path::new(STANDARD_INPUT);
    let found = fs::metadata(path).ok().filter(|_| !is_standard_input);
    if found.as_ref().is_some_and(fs::Metadata::is_dir) {
        return Err(FileError::new(path, AccessError::IsFolder));
    }
    let mut source: Box<dyn Read> = match is_standard_input {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path).map_err(unreadable)?),
    };
    note_input(path);

    let mut bytes = Vec::new();
    source.by_ref().take(START).read_to_end(&mut bytes).map_err(unreadable)?;
    let limit = limit(&bytes, found.as_ref().is_some_and(fs::Metadata::is_file));
    let too_large = || FileError::new(path, AccessError::TooLarge { limit });
    if found.is_some_and(|found| found.len() > limit) {
        return Err(too_large());
    }
    // A pipe has no length to ask for, and a terminal would wait for a second end.
    if bytes.len() as u64 == START {
        source.take(limit - START + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}
