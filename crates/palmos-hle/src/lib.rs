//! Palm OS 3.x on an emulated Palm V, Vx, IIIx or IIIc.
//!
//! A [`System`] installs [`Database`]s and runs an application or a bare program. By default it
//! uses high-level emulation (HLE): the host performs each system call, and charges the guest what
//! the real routine costs. Given a [`Rom`], it runs the real Palm OS instead.
//!
//! ```
//! use emu_core::{Address, Clocks};
//! use mc68ez328::{Config, Device};
//! use palmos_hle::{Event, Segment, Settings, System};
//!
//! let code = [0x70, 42, 0x4E, 0x75]; // moveq #42,d0; rts
//! let segment = Segment { address: Address(0x4000), data: &code, size: 4 };
//! let settings = Settings::new(Config::new(Device::Ideal));
//! let mut system = System::with_program(settings, segment.address, &[segment])?;
//! assert_eq!(system.run(Clocks(1000))?, Event::Exited(42));
//! assert_eq!(system.now(), Clocks(4 + 16));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backend;
mod charset;
mod database;
mod edition;
mod error;
mod float_work;
mod four_cc;
mod hle;
mod rom;
mod settings;
mod system;
mod ticks;
mod trap;

#[doc(hidden)]
pub use backend::Access;
pub use backend::{
    Action, Event, LoadedResource, MemoryUse, Observer, OsWork, OsWorkKind, Peaks, Segment,
};
pub use charset::encode as encode_text;
pub use database::{Database, DatabaseError, Entries, Record, Resource};
pub use error::{BootError, Fault, FaultKind, SetupError};
pub use four_cc::{BadFourCc, FourCc};
pub use rom::{Handheld, Rom, RomError};
pub use settings::Settings;
pub use system::System;
pub use trap::Trap;
