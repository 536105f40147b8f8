//! The system calls, by manager. Each function's parameters are the call's, in C order.

/// Lists a module's routines under their names in `data/trap-names.txt`.
macro_rules! routines {
    ($($name:ident: $function:expr,)*) => {
        pub(super) const ROUTINES: &[(&str, super::Handler)] =
            &[$((stringify!($name), |os| crate::hle::abi::Routine::invoke($function, os)),)*];
    };
}

/// The routine for a selector, where one trap serves many.
macro_rules! by_selector {
    ($selector:expr; $($pattern:pat => $function:expr,)*) => {
        match $selector {
            $($pattern => Some((|os| crate::hle::abi::Routine::invoke($function, os)) as super::Handler),)*
            _ => None,
        }
    };
}

mod application;
mod blocks;
mod databases;
mod display;
mod errors;
mod features;
mod floats;
mod format;
mod host_control;
mod interface;
mod libraries;
mod memory;
mod records;
mod resources;
mod strings;
mod time;

use mc68ez328::Device;

use super::Os;
use super::abi::Outcome;
pub(super) use libraries::{LIBRARY_TABLE_BYTES, Libraries, SYS_LIB_INSTALL};
pub(super) use libraries::{finish_install, library_function};
pub(super) use memory::lock;

pub(super) type Handler = fn(&mut Os) -> Outcome;

pub(super) const ALL: &[&[(&str, Handler)]] = &[
    application::ROUTINES,
    blocks::ROUTINES,
    databases::ROUTINES,
    display::ROUTINES,
    errors::ROUTINES,
    features::ROUTINES,
    floats::ROUTINES,
    host_control::ROUTINES,
    interface::ROUTINES,
    libraries::ROUTINES,
    memory::ROUTINES,
    records::ROUTINES,
    resources::ROUTINES,
    strings::ROUTINES,
    time::ROUTINES,
];

/// The state of the smaller managers.
#[derive(Clone, Debug, Default)]
pub(super) struct Services {
    /// What `TimSetSeconds` has added to the clock.
    clock_adjustment: u32,
    random_state: u32,
    /// How often the memory semaphore is held for writing.
    storage_writers: u32,
    /// How often the application has asked for an event.
    polls: u32,
    features: features::Features,
    files: host_control::Files,
    /// The rounding mode and the exception flags.
    float_status: u32,
}

impl Services {
    pub(super) fn new(device: Device) -> Self {
        Self { features: features::of_system(device), ..Self::default() }
    }
}

/// For a call that has no effect here.
fn nothing(_: &mut Os) -> Outcome {
    Ok(())
}
