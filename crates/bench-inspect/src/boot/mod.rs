//! A real Palm OS ROM, booted and worked as a person would.

mod session;
mod steps;

pub use session::{BootRequest, BootSummary, Booted};
pub use steps::{Step, Steps, parse_seconds, parse_steps};
