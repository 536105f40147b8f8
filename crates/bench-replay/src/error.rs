//! Why a paper cannot be replayed.

use std::path::PathBuf;

use bench_batch::BatchError;
use bench_io::files::FileError;
use bench_measure::error::Error as MeasureError;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a paper cannot be replayed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Measure(#[from] MeasureError),
    #[error(transparent)]
    Batch(#[from] BatchError),
    #[error(transparent)]
    File(#[from] FileError),
    /// `known` has each paper's name, with the names of its tables.
    #[error("there is no table '{typed}'{}", table_lists(known))]
    UnknownTable { typed: String, known: Vec<(&'static str, Vec<&'static str>)> },
    #[error("choose stages with --stage")]
    StageAsOption,
    #[error(
        "{}: none of the authors' {} is here or in a folder within{}",
        folder.display(),
        wanted.join(" and "),
        if *is_cut_short { ", as far as the search went; name a smaller folder" } else { "" }
    )]
    NoOriginals { folder: PathBuf, wanted: Vec<&'static str>, is_cut_short: bool },
    #[error("{cause}\nThe run was: {command}")]
    RunFailed { command: String, cause: Box<MeasureError> },
}

fn table_lists(known: &[(&str, Vec<&str>)]) -> String {
    known.iter().map(|(paper, ids)| format!("\n{paper} has {}", ids.join(", "))).collect()
}

/// A text in a data file that names no cells.
#[derive(Debug, thiserror::Error)]
#[error("'{0}' is not table | row | column")]
pub struct BadSelector(pub String);
