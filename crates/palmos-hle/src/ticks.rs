//! The system tick, which is the same in every edition.

pub(crate) const TICKS_PER_SECOND: u32 = 100;
pub(crate) const TICKS_PER_BATTERY_CHECK: u32 = 500;
