//! The command line. It parses arguments, calls the crate that does the work, and prints.

mod arguments;
mod commands;
mod console;
mod error;
mod idle_flags;
mod origin;
mod overwrite;
mod program;

pub use program::main;
