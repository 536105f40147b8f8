//! Mistakes in a library's manifest.

use std::path::PathBuf;

use bench_guest::catalogue::{DescriptionError, Options, Value};
use bench_io::formats::toml_file::TomlError;
use bench_io::text::Suggestion;

use super::value::UnknownBenchmark;

/// Why a manifest does not say how to call its library.
#[derive(Debug, thiserror::Error)]
pub enum ManifestError {
    #[error(transparent)]
    Toml(#[from] TomlError),
    #[error("a manifest starts with `version = {expected}`")]
    NoVersion { expected: u32 },
    #[error("it is for another file: {} has sha256 {sha256}", library.display())]
    OtherLibrary { library: PathBuf, sha256: String },
    #[error("`algorithms` takes 1 to {most} names")]
    AlgorithmCount { most: usize },
    #[error("{0}; for any other algorithm, give its `shape`")]
    UnknownAlgorithm(#[from] UnknownBenchmark),
    #[error(transparent)]
    Description(#[from] DescriptionError),
    #[error("`piece_bytes` must be a multiple of {algorithm}'s block of {block}")]
    PartialBlock { algorithm: String, block: u32 },
    #[error("there is no option '{option}'{hint}")]
    UnknownOption { option: String, hint: Suggestion },
    #[error("{option} cannot be '{value}': choose {choices}")]
    BadOptionValue { option: String, value: String, choices: String },
    #[error("`{0}` is provided, and cannot be among the `buffers`")]
    ReservedBuffer(&'static str),
    #[error("no call under `work` takes `{buffer}` with {options}{}", unused_hint(buffer))]
    UnusedBuffer { buffer: &'static str, options: Options },
    #[error("each step under `{key}` needs a `function` or a `store`")]
    StepWithoutAction { key: &'static str },
    #[error("{call}: {problem}")]
    Call { call: String, problem: CallError },
    #[error(
        "{call} takes `message`, so it needs `length` or `message-length`, or else the manifest \
         needs `piece_bytes`"
    )]
    MessageWithoutLength { call: String },
}

fn unused_hint(buffer: &str) -> &'static str {
    if buffer == "result" { "; for a result in D0, write `returns = \"result\"`" } else { "" }
}

/// A mistake in one step of a manifest.
#[derive(Debug, thiserror::Error)]
pub enum CallError {
    #[error("functions count from 1 to {last}; trap 0xA805 is function 5")]
    FunctionNumber { last: u16 },
    #[error("only a timed call can take `message`")]
    UntimedMessage,
    #[error(
        "`length` is for a call that takes the message piece by piece; for all of it, use \
         `message-length`"
    )]
    MisplacedLength,
    #[error("{number} does not fit '{argument}'")]
    Overflow { number: i64, argument: String },
    #[error("'{0}' is no number")]
    NotANumber(String),
    #[error(
        "'{argument}' is no buffer, nor a `byte`, `word`, `long` or `double` with its value{hint}"
    )]
    UnknownBuffer { argument: String, hint: Suggestion },
    #[error("'{0}' is no place within one of the `buffers`")]
    OutsideBuffer(String),
    #[error("there is no '{0}'; operands count from 1, and need an algorithm with `bits`")]
    NoSuchOperand(String),
    #[error("`returns` needs a `function`, and a name that is no buffer's")]
    MisplacedReturn,
    #[error("only a call that takes `result` can return `result-length`")]
    LengthWithoutResult,
    #[error("D0 holds a result of 1 to 4 bytes, and this one has {bytes}; pass `result` instead")]
    ResultOutsideRegister { bytes: u32 },
    #[error("only a call with `returns = \"result\"` can be given the result so far")]
    CarriedWithoutReturn,
    #[error("'{name}' is no number, length or option{hint}")]
    UnknownValue { name: String, hint: Suggestion },
    #[error("`values.{option}` must give the library's number for {value}")]
    UnmappedValue { option: String, value: Value },
}

/// A `status` that names no part of a result.
#[derive(Debug, thiserror::Error)]
#[error("'{0}' is neither `byte` nor `word`")]
pub(crate) struct UnknownStatus(pub(crate) String);
