//! The papers as data: their tables, the run behind each cell, their claims and their errata.

mod annotations;
mod catalogue;
mod claim;
mod gap;
mod run_spec;
mod selector;
mod space;
mod table;
mod unit;

pub(crate) use annotations::{Drawing, Figure, RemarkKind};
pub(crate) use catalogue::Paper;
pub use catalogue::PaperId;
pub(crate) use claim::{Claim, Need, Sum, Test};
pub(crate) use gap::Gap;
pub use run_spec::RunSpec;
pub(crate) use selector::Selector;
pub(crate) use space::{Parameter, Space};
pub(crate) use table::{Line, SearchQuery, Stated, Table, Value};
pub(crate) use unit::{Phase, Unit, Work};
