//! Drives each peripheral through its registers, as software does.

mod arbiter;
mod boards;
mod chip_selects;
mod interrupts;
mod lcd;
mod ports;
mod power;
mod pwm;
mod rig;
mod rtc;
mod spi;
mod system;
mod timer;
mod timing;
mod uart;
