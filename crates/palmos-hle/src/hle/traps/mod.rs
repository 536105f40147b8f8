//! The system calls, by manager. Each function's parameters are the call's, in C order.

/// Wraps a plain function in the calling convention.
macro_rules! handler {
    ($function:expr) => {
        (|os| crate::hle::kernel::abi::Routine::invoke($function, os))
            as crate::hle::kernel::abi::Handler
    };
}

/// Lists a module's routines under their names in `data/trap-names.txt`.
macro_rules! routines {
    ($($name:ident: $function:expr,)*) => {
        pub(super) const ROUTINES: &[(&str, crate::hle::kernel::abi::Handler)] =
            &[$((stringify!($name), handler!($function)),)*];
    };
}

/// The routine for a selector, where one trap serves many.
macro_rules! by_selector {
    ($selector:expr; $($pattern:pat => $function:expr,)*) => {
        match $selector {
            $($pattern => Some(handler!($function)),)*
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

use super::kernel::abi::Handler;
pub(super) use libraries::{SYS_LIB_INSTALL, finish_install, library_function};
pub(super) use memory::lock;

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
