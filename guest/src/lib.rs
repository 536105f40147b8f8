//! The programs that run on the emulated Palm.
//!
//! `catalogue` says which algorithms there are, `build` compiles C and assembly against the embedded
//! SDK, `image` reads the resulting ELF files, and `roms` lists the built-in ones.
//! `calibration` says how far the `paper` flags are from CodeWarrior.
//!
//! This crate is a part of `bench-runner`. Only what that crate re-exports is a stable interface.

#[doc(hidden)]
pub mod build;
#[doc(hidden)]
pub mod calibration;
pub mod catalogue;
#[doc(hidden)]
pub mod image;
#[doc(hidden)]
pub mod roms;
