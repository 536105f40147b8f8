//! How the code of a SUPERCOP, PQClean or NIST folder is checked: by round trips, and against the
//! answers that come with it. The caller makes the calls, as an [`Implementation`].

mod call;
mod flaw;
mod generator;
pub mod nist;
pub mod round_trip;
pub mod supercop;
#[cfg(test)]
mod tests;

pub use call::{Call, Caller, Function, Implementation, Reply};
pub use flaw::Flaw;
pub use generator::{Generator, SEED_BYTES};
