//! A guest under the real Palm OS, behind the same interface as under the HLE.

mod backend;
mod run;
mod state;

pub(crate) use state::RealOs;
