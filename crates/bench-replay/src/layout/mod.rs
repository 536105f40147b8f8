//! What `replay` and `explore` show, in every format.

mod data;
mod figures;
mod provenance;
mod rankings;
mod report;
mod tables;

pub use data::{Explored, Replayed};
pub use report::{USUAL_TOP, exploration_report, replay_report};
