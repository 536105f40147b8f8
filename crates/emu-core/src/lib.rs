//! A Motorola 68000, exact to the bus cycle.

mod bus;
mod exception;
mod ram;
mod registers;
mod timeline;
mod units;

pub use bus::{Backplane, Bus, BusCycle, BusError, Direction, Width};
pub use exception::{AccessFault, DoubleFault, Exception};
pub use ram::{OutsideRam, Ram, RamWindow};
pub use registers::Registers;
pub use timeline::Timeline;
pub use units::{Address, Clocks};
