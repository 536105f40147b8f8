//! The MC68EZ328 (DragonBall EZ), and the Palm V and Palm IIIc boards around it.
//!
//! A [`Machine`] is CPU, chip and board together. Peripherals are not ticked: they catch up when
//! a register is touched or an event falls due.
//!
//! Numbers such as "9.2.1" in comments are sections of Motorola's *MC68EZ328 User's Manual*,
//! Rev. 1. Each peripheral's module opens with what it does not model.
//!
//! ```
//! use emu_core::{Address, Clocks};
//! use mc68ez328::{Config, Device, Event, Machine};
//!
//! let mut machine = Machine::new(Config::new(Device::PalmV), [].into())?;
//! machine.apply_firmware_settings();
//! machine.ram_mut().write(Address(0x4000), &[0x60, 0xFE])?; // bra.s to itself
//! machine.cpu_mut().jump(Address(0x4000));
//! assert_eq!(machine.run(Clocks(100_000)), Event::Deadline);
//! assert!(machine.breakdown().refresh > Clocks(0));
//! assert_eq!(machine.breakdown().total(), machine.now());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod accounting;
mod board;
mod chip;
mod config;
mod contention;
mod machine;
mod memory_map;
mod peripherals;
mod picture;
mod register;

pub use accounting::{Account, Breakdown, Cost, WaitStates};
pub use board::{FLASH_BASE, FLASH_SIZE, Key, Point};
pub use chip::Chip;
pub use config::{Config, ConfigError, Device, Hertz, UnknownDevice};
pub use machine::{Dismissed, Event, Machine};
pub use picture::Picture;
pub use register::Register;
