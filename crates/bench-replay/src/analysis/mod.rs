//! From a paper to the runs that it needs, and from their records to cells and verdicts.

mod accuracy;
mod cell;
mod evaluate;
mod exploration;
mod plan;
mod replay;
mod search;
mod statistics;
mod verdict;

pub(crate) use accuracy::{Accuracy, Explanation, LARGE};
#[cfg(test)]
pub(crate) use cell::Measured;
pub(crate) use cell::{Cell, Code};
pub use exploration::Exploration;
pub(crate) use plan::{CellPlan, plans};
pub use replay::{Replay, ReplayPlan};
pub(crate) use search::Point;
pub use search::Ranking;
pub(crate) use verdict::{Judgement, Verdict};
