//! The method `flow`: follows the secret with the taint tracker, and looks for witnesses.

mod analysis;
mod candidates;
mod follower;
mod frames;

pub(super) use analysis::{Analysis, Lead};
pub(super) use frames::Frames;
