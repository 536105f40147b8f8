//! How changed hardware compares with the real device.

use serde::{Deserialize, Serialize};

use crate::device::Hardware;

/// How a run on changed hardware compares with the same run on the real device.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct WhatIf {
    /// What was changed.
    #[serde(flatten)]
    pub hardware: Hardware,
    /// The cycles without the changes, at the same clock.
    pub real_cycles: u64,
    /// `real_cycles` over the cycles with them.
    pub speed_up: f64,
}

impl WhatIf {
    pub(crate) fn comparing(hardware: Hardware, real_cycles: u64, cycles: u64) -> Self {
        Self { hardware, real_cycles, speed_up: real_cycles as f64 / cycles.max(1) as f64 }
    }
}
