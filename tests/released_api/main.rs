//! The Rust API of the first release, commit c569f91. The test is that this program compiles.
//!
//! It names every item that `cargo doc` showed for the four public crates, with its signature, its
//! fields and its traits. The list was derived from rustdoc's JSON for that commit. If a change
//! breaks this program, it breaks a user's too: mend the change, and only ever add to these files.

#![allow(clippy::type_complexity, reason = "each signature is spelled out in full")]

#[macro_use]
mod checks;

mod bench_runner;
mod emu_core;
mod mc68ez328;
mod palmos_hle;
