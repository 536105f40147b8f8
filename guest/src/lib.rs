//! The programs that run on the emulated Palm.
//!
//! The [`catalogue`] says which algorithms there are, [`build`] compiles C and assembly against the
//! embedded SDK, and [`image`] reads the resulting ELF files. To measure a guest, use the crate
//! `bench-runner`.

pub mod build;
pub mod catalogue;
pub mod image;
/// For `cargo roms` only.
#[doc(hidden)]
pub mod roms;
