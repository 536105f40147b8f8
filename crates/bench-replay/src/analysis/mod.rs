//! From a paper to the runs that it needs, and from their records to cells and conclusions.

mod accuracy;
mod cell;
mod comparison;
mod evaluate;
mod exploration;
mod judgement;
mod plan;
mod provenance;
mod replay;
mod search;
mod seeds;
mod statistics;
mod uncertainty;

pub(crate) use accuracy::{Accuracy, Explanation, LARGE};
pub(crate) use cell::{Cell, Code, Measured};
pub use exploration::Exploration;
#[cfg(test)]
pub(crate) use judgement::Verdict;
pub(crate) use judgement::{Conclusion, Judgement};
pub(crate) use plan::{CellPlan, plans};
pub(crate) use provenance::Program;
pub use provenance::{Commit, Provenance};
pub use replay::{Replay, ReplayPlan};
pub(crate) use search::Point;
pub use search::Ranking;
pub(crate) use uncertainty::{ERROR_BOUNDS, ErrorBounds};
