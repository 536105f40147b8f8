//! Why there is no result.

use std::path::PathBuf;

use bench_measure::error::Error as MeasureError;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no result. The text names the cause and, where there is one, the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request makes no sense: an unknown name, say, or a key of the wrong length.
    #[error("{0}")]
    Usage(String),
    /// A file could not be read or written, or is not what it should be.
    #[error("{}: {problem}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// The guest faulted, overflowed its stack or passed the cycle limit.
    #[error("{0}")]
    Fault(String),
    /// The guest's output is wrong, so its time means nothing.
    #[error("{0}")]
    WrongOutput(String),
    /// The work could not be set up or carried out.
    #[error("{0}")]
    Failed(String),
    /// Whoever was watching or reading has had enough.
    #[error("stopped before the end")]
    Stopped,
}

/// Not a `From`, which would be public and would name an internal type.
pub(super) fn released(error: MeasureError) -> Error {
    match error {
        MeasureError::Request(cause) => Error::Usage(cause.to_string()),
        MeasureError::File(file) => {
            Error::File { problem: file.problem.to_string(), path: file.path }
        }
        MeasureError::Fault(cause) => Error::Fault(cause.to_string()),
        MeasureError::WrongOutput(cause) => Error::WrongOutput(cause.to_string()),
        MeasureError::Run(cause) => Error::Failed(cause.to_string()),
        MeasureError::Stopped => Error::Stopped,
    }
}
