//! High-level emulation (HLE) of Palm OS, without a ROM: the host does each system call's work, and
//! charges its real cost. There is one task and no user interface.
//!
//! Each layer knows only those before it: `state` holds the data, `kernel` has the operations that
//! system calls share, `traps` has the calls, and `dispatch`, `run` and `launch` drive them.

mod abort;
mod backend;
mod codes;
mod costs;
mod dispatch;
mod globals;
mod kernel;
mod last_error;
mod launch;
mod run;
mod state;
mod stubs;
mod traps;
mod usage;
mod value;

pub(crate) use state::Os;
