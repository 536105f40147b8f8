//! Holds a guest to the rules of a call: it keeps the caller's registers, and writes only to memory
//! that it was given.
//!
//! The checks look at the state before and after a call, so they cost the guest nothing and the
//! host little. Only when one fails is the call run again, to find the instruction at fault.

mod convention;
mod guards;
mod inquest;
mod referee;
mod snapshot;
mod walk;

pub(super) use inquest::Inquest;
pub(super) use referee::Referee;
pub(super) use snapshot::Snapshot;
