//! What can go wrong under a real ROM.

use emu_core::DoubleFault;
use mc68ez328::{ConfigError, Device};

use crate::Trap;

/// Why a ROM did not do what was asked of it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BootError {
    /// The machine cannot be built.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// The CPU halted.
    #[error("{0}: the ROM may be damaged, or made for another device")]
    Halted(#[from] DoubleFault),
    /// Palm OS raised a fatal alert, with this text.
    #[error("Palm OS stopped with a fatal alert: {0}")]
    Fatal(String),
    /// No application came to wait for events, or the display stayed dark.
    #[error(
        "the ROM does not start on the {0} board: name the device that it was taken from with --device"
    )]
    NotStarted(Device),
    /// The taps that complete Setup did not.
    #[error(
        "the taps that complete Setup in Palm OS 3.3 and 3.5 did not lead this ROM to its launcher"
    )]
    NoLauncher,
    /// An application does not take events, so the host cannot make calls.
    #[error("an application is still running: let it end first")]
    Busy,
    /// A system call never returned.
    #[error("Palm OS did not return from {0}")]
    NoReturn(Trap),
    /// An awaited interrupt does not come.
    #[error(
        "the tick, the battery check or the clock does not interrupt as in Palm OS 3.3 and 3.5"
    )]
    NoTick,
    /// Waiting for ticks keeps the CPU busy for far longer than they should take.
    #[error("Palm OS never comes to rest between ticks: the ROM may be damaged")]
    NeverIdle,
    /// A system call gave no pointer or handle.
    #[error("Palm OS answered {0} with a null pointer")]
    Null(Trap),
    /// A system call failed.
    #[error("Palm OS refused {trap} with error {code:#06X}")]
    Refused {
        /// The call.
        trap: Trap,
        /// Its error code.
        code: u16,
    },
    /// Palm OS did not enter this application.
    #[error("Palm OS did not launch {0:?}: its stack may not fit the dynamic heap")]
    NotLaunched(String),
    /// No application has this name.
    #[error("no application is called '{name}'; the device has {}", known.join(", "))]
    UnknownApplication {
        /// The name.
        name: String,
        /// The names that there are.
        known: Vec<String>,
    },
    /// More text was drawn than is kept.
    #[error("the text that was drawn has passed its limit of 16 MB")]
    TooMuchText,
}
