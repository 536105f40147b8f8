//! Tests that run whole guests.

mod catalogue;
mod toy_rom;
