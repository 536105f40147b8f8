//! Real Palm OS, from the user's ROM.
//!
//! The ROM is never patched, and none of its private variables is read. The host works it as a
//! user does, with pen and keys, and as an application does, with system calls.

mod actions;
mod applications;
mod attendant;
mod boot;
mod call_stack;
mod calls;
mod costs;
mod drawn_text;
mod found;
mod handheld;
mod heap_use;
mod image;
mod install;
mod peek;
mod phase;
mod real_os;
mod setup;

pub use boot::Rom;
pub use handheld::Handheld;
pub use image::RomError;
pub(crate) use real_os::RealOs;
