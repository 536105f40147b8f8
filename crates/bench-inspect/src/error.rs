//! Why a tool has nothing to show.

use std::convert::Infallible;
use std::io;
use std::path::PathBuf;

use bench_io::files::FileError;
use bench_io::formats::json_file::JsonError;
use bench_io::text::Suggestion;
use bench_measure::error::{Error as MeasureError, StartError};
use emu_core::OutsideRam;
use gdbstub::stub::GdbStubError;
use palmos_hle::BootError;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a tool has nothing to show.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Measure(#[from] MeasureError),
    #[error(transparent)]
    Selection(#[from] SelectionError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{}: not a profile ({cause}); `profile --format json` writes one", path.display())]
    NotAProfile { path: PathBuf, cause: JsonError },

    #[error("with secret {number} (seed {seed}): {cause}")]
    Trial { number: u32, seed: u64, cause: Box<MeasureError> },
    #[error(transparent)]
    SecretOutsideRam(#[from] OutsideRam),
    #[error(transparent)]
    Message(io::Error),

    #[error("cannot listen on port {port}: {cause}; --port chooses another")]
    Listen { port: u16, cause: io::Error },
    /// The host failed while the session was being set up.
    #[error(transparent)]
    Session(io::Error),
    #[error("the connection to GDB broke off: {0}")]
    Connection(#[from] ConnectionError),

    #[error(transparent)]
    Rom(FileError<StartError>),
    #[error(transparent)]
    Install(StartError),
    #[error(transparent)]
    Launch(BootError),
}

impl Error {
    /// What ends a run that its user has given up.
    pub(crate) const STOPPED: Self = Self::Measure(MeasureError::Stopped);

    pub(crate) fn is_stopped(&self) -> bool {
        matches!(self, Self::Measure(MeasureError::Stopped))
    }
}

/// The request names something to look at that the run does not have.
#[derive(Debug, thiserror::Error)]
pub enum SelectionError {
    #[error("no function called '{name}' was executed{hint}")]
    UnknownFunction { name: String, hint: Suggestion },
    #[error("no symbol is called '{name}'{hint}")]
    UnknownSymbol { name: String, hint: Suggestion },
    #[error("{guest}: {problem}")]
    Secret { guest: String, problem: SecretError },
    #[error("a program's secret is a global variable, and this file names none")]
    NoVariables,
    #[error("name the program's secret global variable with --vary")]
    NoVariableNamed,
    #[error("--addresses needs the data flow, which --method compare does not follow")]
    AddressesWithoutFlow,
    #[error(
        "typed text can only be compared; leave out --method, or mark the secret with CLASSIFY"
    )]
    FlowOfTypedText,
    #[error("the program has no variable called '{name}'{hint}")]
    UnknownVariable { name: String, hint: Suggestion },
    #[error(
        "an application's secret is the text that it is given: add --rom FILE and --do 'type TEXT', \
         with letters or digits, and leave out --vary"
    )]
    NothingTyped,
    #[error("{0} is larger than the limit of 1 MB")]
    VariableTooLarge(String),
}

/// Why a benchmark's input cannot be the secret.
#[derive(Debug, thiserror::Error)]
pub enum SecretError {
    #[error("--vary takes key, message or inputs, not '{0}'")]
    Unknown(String),
    #[error("it has no key to vary")]
    NoKey,
    #[error("it has no message to vary")]
    NoMessage,
    #[error("a message that varies has at most 1 MB; lower --size")]
    MessageTooLong,
    #[error("--key and --input would hold still what is to vary; leave them out")]
    InputsGiven,
}

/// Why GDB can no longer be served.
#[derive(Debug, thiserror::Error)]
pub enum ConnectionError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("{0}")]
    Protocol(GdbStubError<Infallible, io::Error>),
}
