//! Times and verifies a guest that was built from a SUPERCOP, PQClean or NIST folder.

mod halt;
mod memo;
mod session;
mod timing;
mod verification;

pub(super) use timing::run;
pub(crate) use verification::{Expected, verify};
