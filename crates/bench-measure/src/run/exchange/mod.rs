//! The host's side of `guest/sdk/supercop/exchange.c`: it gives a folder's functions their operands
//! and their randomness, and takes their outputs, all in no emulated time.

mod attendant;
mod mailbox;

pub(super) use attendant::Attendant;
pub(super) use mailbox::{Mailbox, Order, Petition};
