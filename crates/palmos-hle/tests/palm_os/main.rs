//! Palm OS as a guest sees it.

#[macro_use]
mod guest;

mod conformance;
mod data;
mod devices;
mod files;
mod floats;
mod hostile;
mod launching;
mod libraries;
mod memory;
mod programs;
mod real_rom;
mod rom_files;
mod services;
mod strictness;
mod text;
mod timing;
