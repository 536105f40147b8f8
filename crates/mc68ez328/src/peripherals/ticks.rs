//! Time as the peripherals count it.

/// A duration, as the two clocks that drive peripherals count it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ticks {
    pub(crate) system: u64,
    pub(crate) crystal: u64,
}

impl Ticks {
    pub(crate) const NEVER: Self = Self { system: u64::MAX, crystal: u64::MAX };

    pub(super) fn system(system: u64) -> Self {
        Self { system, ..Self::NEVER }
    }

    pub(super) fn crystal(crystal: u64) -> Self {
        Self { crystal, ..Self::NEVER }
    }

    pub(super) fn earlier(self, other: Self) -> Self {
        Self { system: self.system.min(other.system), crystal: self.crystal.min(other.crystal) }
    }
}

/// Adds `ticks` to a counter that wraps at `period`, and returns how often it did.
pub(crate) fn divide(counter: &mut u64, ticks: u64, period: u64) -> u64 {
    let total = (*counter).min(period - 1) + ticks;
    // Mostly it does not wrap, and then there is no need to divide.
    let wraps = if total < period { 0 } else { total / period };
    *counter = total - wraps * period;
    wraps
}
