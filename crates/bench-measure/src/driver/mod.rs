//! The host's side of `guest/driver`: the application, and the script that it runs.

mod installation;
mod protocol;
mod script;

pub(crate) use installation::{DRIVER_IMAGE, GLOBALS_SIZES, Installation, stack_with_spare};
pub(crate) use protocol::{DriverEvent, driver_failure};
pub(crate) use script::Script;
