//! Runs of one guest at several sizes.

mod analysis;
mod layout;

pub(crate) use analysis::{Crossing, Fit, Series, crossings, series};
pub(crate) use layout::fits_text;
pub use layout::plot;
