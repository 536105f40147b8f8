//! A guest under the real Palm OS, behind the same interface as under the HLE.

mod backend;
mod run;
mod state;
mod switch;
mod view;

pub(crate) use state::RealOs;
