//! Charts as SVG, narrow enough to read on a phone.

mod bars;
mod canvas;
mod lines;
mod model;
mod scale;
mod svg;

pub use model::{Axis, Chart, Mark, Series, Shape};
