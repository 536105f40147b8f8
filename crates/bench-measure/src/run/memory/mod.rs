//! Chooses between the real device's memory and extended memory, and judges whether a real Palm
//! has what a run needed. Both memories give the same counts.

mod attempt;
mod fit;
pub(super) mod guest;
pub(super) mod program;
