//! A run under the control of GDB, through its remote protocol.

mod arch;
mod control;
mod debugger;
mod link;
mod server;
mod symbol_file;
mod target;
mod wire;

pub use debugger::{Debugged, debug};
pub use server::serve_gdb;
