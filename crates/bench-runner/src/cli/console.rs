//! Data goes to stdout, and errors to stderr.

use std::io::{self, Write};

use bench_io::formats::json_file;
use bench_io::text::{note, printable};
use bench_measure::error::Error as MeasureError;
use serde::Serialize;

use super::error::{Error, Result};

pub(super) fn report_error(error: &Error) {
    note(&format!("error: {error}"));
}

/// Writes text for a terminal to stdout.
pub(super) fn print(text: &str) -> Result<()> {
    print_verbatim(&printable(text))
}

pub(super) fn print_json(body: impl Serialize) -> Result<()> {
    print_verbatim(&json_file::to_string(body))
}

/// Writes a document that has done its own escaping to stdout.
pub(super) fn print_verbatim(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())
        .and_then(|()| out.flush())
        .map_err(|error| MeasureError::writing(error).into())
}
