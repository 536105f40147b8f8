//! Why there is no survey. A folder that fails is no error, but a row.

use std::path::PathBuf;

use bench_batch::BatchError;
use bench_guest::build::BuildError;
use bench_io::files::FileError;
use bench_io::text::number::counted;

/// Why there is no survey.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Batch(#[from] BatchError),
    #[error(transparent)]
    Compiler(#[from] BuildError),
    #[error(transparent)]
    Request(#[from] bench_measure::error::Error),
    #[error("{}: no implementation is here; each is a folder with an api.h", .0.display())]
    NoImplementation(PathBuf),
    #[error(
        "--include and --exclude leave none of the {}, whose names are such as {example}",
        counted(*found as u64, "implementation")
    )]
    NoneIncluded { found: usize, example: String },
    #[error("no implementation here has the operation {}", .0.join(" or "))]
    NoneWithOperation(Vec<String>),
}

/// A text that is not what its flag takes.
#[derive(Debug, thiserror::Error)]
pub enum ValueError {
    #[error("a quote is not closed")]
    OpenQuote,
    #[error("'{0}' is no flag: it must start with a hyphen")]
    NotAFlag(String),
    #[error("{}", .0.msg)]
    Pattern(#[from] glob::PatternError),
    #[error("choose among {}", .0.join(", "))]
    Operation(Vec<&'static str>),
}
