//! Why there is no comparison.

use std::num::ParseIntError;
use std::path::PathBuf;
use std::sync::Arc;

use bench_guest::catalogue::UnknownChoice;
use bench_io::files::FileError;
use bench_io::formats::json_file::JsonError;
use bench_io::formats::toml_file::TomlError;
use bench_io::text::Suggestion;
use bench_measure::error::{Error as MeasureError, StepError, StepsError, ValueError};
use mc68ez328::UnknownDevice;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no comparison.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Measure(#[from] MeasureError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    GateFile(Box<FileError<GateFileError>>),
    #[error(transparent)]
    Baseline(#[from] FileError<BaselineError>),
    #[error(
        "{}: no saved result ({cause}); save one with `bench-runner run NAME --format json > FILE`",
        path.display()
    )]
    NoSavedResult { path: PathBuf, cause: JsonError },
    /// A case makes no sense. That is the gate's fault, and not the command line's.
    #[error(transparent)]
    BadCase(MeasureError),
    #[error("the gate has '{0}' twice; drop one, or give it its own `name` or options")]
    DuplicateCase(String),
    #[error("{0}\nThe baseline is left as it was.")]
    NotRecorded(Arc<EntryError>),
    #[error(transparent)]
    Unbuilt(Arc<EntryError>),
    #[error("{gate} has no entry '{name}'{hint}\nIt has: {}", known.join(", "))]
    UnknownEntry { gate: String, name: String, hint: Suggestion, known: Vec<String> },
}

/// Why the test for constant time, which this crate does not know, could not be made.
pub type LeakTestError = Box<dyn std::error::Error + Send + Sync>;

/// Why an entry gives no result, although the gate file is sound.
#[derive(Debug, thiserror::Error)]
pub enum EntryError {
    #[error("it cannot be tested for constant time (`vary` stands for --vary): {0}")]
    Untested(LeakTestError),
    #[error(transparent)]
    Measure(#[from] MeasureError),
    #[error("no source file matches '{0}'; patterns are relative to the gate file")]
    NoMatch(String),
    #[error("'{pattern}' is no pattern: {reason}")]
    BadPattern { pattern: String, reason: &'static str },
}

/// A mistake in a gate file.
#[derive(Debug, thiserror::Error)]
pub enum GateFileError {
    #[error(transparent)]
    Toml(#[from] TomlError),
    #[error("it has neither a [[benchmark]] nor limits")]
    Empty,
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error("{key} = \"{text}\": {problem}")]
    Value { key: &'static str, text: String, problem: BadValue },
    #[error(
        "each [[benchmark]] needs one of `name`, `file` and `sources`, and only `sources` go with \
         the keys of `build`"
    )]
    NoGuest,
    #[error("`{key}` goes with an application, and this entry is a guest")]
    KeyForPrograms { key: &'static str },
    #[error("a program or an application takes no `{key}`")]
    KeyForGuests { key: &'static str },
    #[error("`manifest` goes with a library in a PRC `file`")]
    ManifestWithoutLibrary,
    #[error(transparent)]
    Steps(#[from] StepsError),
    #[error(transparent)]
    Entry(#[from] EntryError),
    #[error("{guest} takes no message, so no `size`")]
    SizeOfOperation { guest: String },
    #[error(
        "a gate has at most {cases} benchmarks, counting each device, clock and size, and each at \
         most {seeds} seeds; split it"
    )]
    TooLarge { cases: usize, seeds: usize },
    /// A guest or an option that the file names.
    #[error(transparent)]
    Measure(#[from] MeasureError),
}

/// Why a key of a gate file cannot have its value.
#[derive(Debug, thiserror::Error)]
pub enum BadValue {
    #[error(transparent)]
    Quantity(#[from] ValueError),
    #[error(transparent)]
    Seconds(#[from] StepError),
    #[error(transparent)]
    Number(#[from] ParseIntError),
    #[error(transparent)]
    Device(#[from] UnknownDevice),
    #[error(transparent)]
    KindOrVariant(#[from] UnknownChoice),
}

/// What is wrong with a baseline's file.
#[derive(Debug, thiserror::Error)]
pub enum BaselineError {
    #[error("there is no baseline; record one with `bench-runner check --update`")]
    Missing,
    #[error(transparent)]
    Toml(#[from] TomlError),
    #[error("'{0}' is recorded twice")]
    DuplicateRecord(String),
    #[error(
        "not a baseline, so it is not replaced; delete it, or name another file with --baseline"
    )]
    OtherFile,
    #[error("it would be too large to read back; split the gate")]
    TooLarge,
}

/// A limit that cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum LimitError {
    #[error("write METRIC=AMOUNT, such as cycles=0.5%")]
    NotAPair,
    #[error("'{0}' is none of cycles, stack, heap, code")]
    UnknownMetric(String),
    #[error("the limit of {metric} is '{amount}'; write a count, or a share such as \"0.5%\"")]
    BadAmount { metric: &'static str, amount: String },
}
