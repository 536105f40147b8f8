//! Why a guest cannot start.

use emu_core::Address;
use mc68ez328::{ConfigError, Device};

use crate::{BootError, DatabaseError, FourCc};

/// Why a system cannot be built, or cannot install or launch something.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The machine cannot be built.
    #[error(transparent)]
    Machine(#[from] ConfigError),
    /// Palm OS could not hold the database.
    #[error(transparent)]
    Database(#[from] DatabaseError),
    /// The ROM did not do what was asked of it.
    #[error(transparent)]
    Boot(#[from] BootError),
    /// Storage has no room for a database.
    #[error("{name:?} does not fit the storage left on {device}")]
    StorageFull {
        /// The database's name.
        name: String,
        /// The device.
        device: Device,
    },
    /// The database of this name is open or protected.
    #[error("{0:?} is in use, and cannot be replaced")]
    InUse(String),
    /// No database has this name.
    #[error("no database named {0:?} is installed")]
    NotInstalled(String),
    /// The database of this name holds records, and cannot be launched.
    #[error("{0:?} is a record database, not an application")]
    RecordDatabase(String),
    /// The database of this name is a library, and cannot be launched.
    #[error("{0:?} is a shared library, not an application")]
    Library(String),
    /// The database of this name has no code to launch.
    #[error("{0:?} is not an application: it has no code in a resource 'code' 1")]
    NoCode(String),
    /// The dynamic heap has no room for something that a launch needs.
    #[error("{what} of {bytes} bytes does not fit the dynamic heap of {device}")]
    HeapFull {
        /// That thing, such as "a stack".
        what: &'static str,
        /// Its size.
        bytes: u64,
        /// The device.
        device: Device,
    },
    /// A program's segment lies beyond RAM.
    #[error(
        "the program's {size} bytes at {address} lie outside the {megabytes} MB of RAM of \
         {device}; link it lower, as with -Wl,-Ttext=0x4000",
        megabytes = device.ram_size() >> 20
    )]
    OutsideRam {
        /// Where the segment starts.
        address: Address,
        /// Its size in memory.
        size: u32,
        /// The device.
        device: Device,
    },
    /// A program's segments leave no gap for its stack.
    #[error("the program leaves no room for a stack in the RAM of {0}")]
    NoRoomForStack(Device),
    /// A program cannot start at this address.
    #[error("the entry point {0} is odd, or lies outside the program")]
    BadEntry(Address),
    /// The HLE was asked for an [`Action`](crate::Action).
    #[error("only a real Palm OS takes input: give a ROM")]
    NeedsRom,
}

impl SetupError {
    /// Why a database without code cannot be launched, given which resources 0 it has.
    pub(crate) fn no_application(
        name: &str,
        has_resources: bool,
        has: impl Fn(FourCc) -> bool,
    ) -> Self {
        match has_resources {
            false => Self::RecordDatabase(name.to_owned()),
            true if has(FourCc::LIBRARY) || has(FourCc::GLIB) => Self::Library(name.to_owned()),
            true => Self::NoCode(name.to_owned()),
        }
    }
}
