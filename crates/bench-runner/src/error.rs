//! Why there is no result.

use std::io;
use std::path::{Path, PathBuf};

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

impl Error {
    pub(crate) fn file(path: &Path, problem: impl ToString) -> Self {
        Self::File { path: path.to_owned(), problem: problem.to_string() }
    }

    pub(crate) fn failed(problem: impl ToString) -> Self {
        Self::Failed(problem.to_string())
    }

    /// A failure to write to a stream. A reader that has left is no fault of ours.
    pub(crate) fn writing(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::Stopped,
            _ => Self::Failed(format!("the output could not be written: {error}")),
        }
    }
}

/// `; did you mean 'x'?` if one of `known` is near enough to `typed`, or else nothing.
pub(crate) fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let typed = typed.to_lowercase();
    let scored = known.into_iter().map(|name| (strsim::jaro_winkler(&typed, name), name));
    let best = scored.filter(|(score, _)| *score > 0.75).min_by(|a, b| b.0.total_cmp(&a.0));
    best.map(|(_, name)| format!("; did you mean '{name}'?")).unwrap_or_default()
}
