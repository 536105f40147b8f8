//! A Motorola 68000, exact to the bus cycle.

mod alu;
mod alu_timing;
mod bus;
mod cpu;
mod decode;
mod disassemble;
mod exception;
mod instruction;
mod interpreter;
mod ram;
mod registers;
mod statement;
mod timeline;
#[cfg(feature = "translator")]
mod translator;
mod units;

pub use alu_timing::AluTiming;
pub use bus::{Backplane, Bus, BusCycle, BusError, Direction, LoggedCycle, Width};
pub use cpu::{Cpu, Engine, Observer, Stop};
pub use disassemble::{Disassembly, Flow, disassemble};
pub use exception::{AccessFault, DoubleFault, Exception};
pub use ram::{OutsideRam, Ram, RamWindow};
pub use registers::Registers;
pub use timeline::Timeline;
pub use units::{Address, Clocks};
