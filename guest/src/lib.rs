//! The programs that run on the emulated Palm: which there are, how to build them, and how to
//! read the result.

pub mod build;
pub mod catalogue;
pub mod image;
pub mod roms;
