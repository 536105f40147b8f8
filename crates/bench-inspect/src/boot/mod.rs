//! A real Palm OS ROM, booted and worked as a person would.

mod session;

pub use session::{BootRequest, BootSummary, Booted};
