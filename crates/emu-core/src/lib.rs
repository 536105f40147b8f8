//! A Motorola 68000, exact to the bus cycle.
//!
//! A [`Cpu`] owns its [`Ram`], and asks a [`Bus`] for every cycle outside the [`RamWindow`].
//! Exceptions come back to the caller, who has the CPU [take](Cpu::take) them or emulates
//! their handlers on the host (high-level emulation, HLE). The feature `translator` adds a JIT
//! compiler, a faster [`Engine`] with the same counts.
//!
//! ```
//! use emu_core::{Address, Backplane, Bus, BusCycle, BusError, Clocks, Cpu, Exception};
//! use emu_core::{Ram, RamWindow, Stop};
//!
//! struct NoDevices;
//!
//! impl Bus for NoDevices {
//!     fn read(&mut self, _: BusCycle, _: &mut Backplane) -> Result<u16, BusError> {
//!         Err(BusError)
//!     }
//!     fn write(&mut self, _: BusCycle, _: u16, _: &mut Backplane) -> Result<(), BusError> {
//!         Err(BusError)
//!     }
//!     fn peek(&self, _: Address, _: &Backplane) -> Option<u16> {
//!         None
//!     }
//! }
//!
//! let mut ram = Ram::new(4096);
//! ram.set_window(RamWindow { readable: 4096, writable: 4096, wait_states: 0 });
//! ram.write(Address(0x400), &[0x70, 42, 0x4E, 0x40])?; // moveq #42,d0; trap #0
//! let mut cpu = Cpu::new(NoDevices, ram);
//! cpu.jump(Address(0x400));
//! assert_eq!(cpu.run(Clocks::NEVER), Stop::Exception(Exception::Trap(0)));
//! assert_eq!((cpu.registers.d(0), cpu.backplane.timeline.now()), (42, Clocks(4)));
//! # Ok::<(), emu_core::OutsideRam>(())
//! ```

mod alu;
mod bus;
mod cpu;
mod exception;
mod interpreter;
#[doc(hidden)]
pub mod isa;
mod observer;
mod registers;
mod run;
#[cfg(feature = "translator")]
mod translator;
mod units;

pub use alu::timing::AluTiming;
pub use bus::ram::{OutsideRam, Ram, RamWindow};
pub use bus::rom::RomWindow;
pub use bus::stall::{Stall, StallTable};
pub use bus::timeline::Timeline;
pub use bus::{Backplane, Bus, BusCycle, BusError, Direction, LoggedCycle, Width};
pub use cpu::{Cpu, Engine, Stop};
pub use exception::{AccessFault, DoubleFault, Exception};
pub use isa::disassemble::{Disassembly, Flow, disassemble};
pub use observer::{Leg, Legs, Observer, Tally};
pub use registers::Registers;
pub use units::{Address, Clocks};
