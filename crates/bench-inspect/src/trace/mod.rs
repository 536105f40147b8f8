//! Each instruction of a run, as it happens.

mod model;
mod tracer;
mod writer;

pub use tracer::{Selection, write_trace};
