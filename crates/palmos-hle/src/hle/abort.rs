//! The ways in which a system call ends without its usual result.

use emu_core::Address;

use super::codes::Code;
use super::globals::UnpackError;
use crate::FaultKind;
use crate::backend::OutputFull;

/// Why a system call does not end with its usual result.
#[derive(Debug)]
pub(crate) enum Abort {
    /// It returns an error, or the value that stands for one.
    Error(Code),
    /// Its arguments would crash a device.
    Misuse(Misuse),
    /// It ends the run.
    Fault(Box<FaultKind>),
}

pub(crate) type Outcome<T = ()> = Result<T, Abort>;

impl From<Code> for Abort {
    fn from(code: Code) -> Self {
        Self::Error(code)
    }
}

impl From<OutputFull> for Abort {
    fn from(_: OutputFull) -> Self {
        Self::Misuse(Misuse::TooMuchOutput)
    }
}

impl From<FaultKind> for Abort {
    fn from(kind: FaultKind) -> Self {
        Self::Fault(Box::new(kind))
    }
}

impl From<Misuse> for Abort {
    fn from(misuse: Misuse) -> Self {
        Self::Misuse(misuse)
    }
}

/// What is wrong with a call. Its text becomes the reason of a [`FaultKind::BadCall`].
#[derive(Debug, thiserror::Error)]
pub(crate) enum Misuse {
    #[error("a pointer is null")]
    NullPointer,
    #[error("{length} bytes at {address} lie outside memory")]
    OutsideMemory { address: Address, length: usize },
    #[error("address error (vector 3): {0} is odd")]
    OddAddress(Address),
    #[error("it leads to the odd address {0}")]
    OddTarget(Address),
    #[error("the string at {0} has no end")]
    UnterminatedString(Address),
    #[error("the name is longer than {limit} bytes")]
    NameTooLong { limit: usize },

    #[error("{0} is not the start of an allocated chunk")]
    UnknownPointer(Address),
    #[error("{0} is not the handle of an allocated chunk")]
    UnknownHandle(Address),
    #[error("the chunk is already locked {0} times")]
    TooManyLocks(u8),
    #[error("the chunk is under-locked: it is not locked")]
    NotLocked,
    #[error("the record is already busy")]
    RecordBusy,
    #[error("{0} is a fixed chunk, which has no handle")]
    NoHandle(Address),
    #[error("{0} is in the dynamic heap, and not in storage")]
    NotInStorage(Address),
    #[error("{count} bytes at offset {offset} do not fit a chunk of {size}")]
    OutsideChunk { count: u32, offset: u32, size: u32 },
    #[error("{0} is no open database")]
    DatabaseNotOpen(Address),
    #[error("the database's identifier is 0")]
    NullDatabase,
    #[error("the database is not open for writing")]
    ReadOnly,
    #[error("the database has no entry with the index {0}")]
    NoSuchEntry(u16),
    #[error("the resource 'data' 0 {0}")]
    Globals(#[from] UnpackError),

    #[error(
        "A5 is {0}, which does not lead to the application's record; Palm OS owns A5 and the long \
         that it points to, so rebuild the guest, or compile it with -ffixed-a5"
    )]
    ChangedA5(Address),
    #[error("the vector of TRAP #15 has been overwritten with {0}, perhaps through a null pointer")]
    LostDispatcher(Address),

    #[error("no library has the reference number {0}")]
    UnknownLibrary(u16),
    #[error("no library is being installed")]
    NoInstallation,
    #[error("a delay of {0} ticks never ends on Palm OS; ask for 1 or more")]
    EndlessDelay(i32),
    #[error("nothing catches the exception {0}")]
    UncaughtException(i32),
    #[error("there is no selector {0}")]
    UnknownFloatSelector(u16),
    #[error("the selector 0x{0:04X} is not emulated")]
    UnknownHostSelector(u16),
    #[error("{0} is no open file")]
    FileNotOpen(Address),

    #[error("it knows no conversion %{}", .0.escape_ascii())]
    UnknownConversion(u8),
    #[error("the text is longer than any chunk")]
    TextTooLong,
    #[error("the output has passed its limit of 16 MB")]
    TooMuchOutput,
}
