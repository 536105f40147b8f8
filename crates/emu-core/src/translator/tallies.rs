//! What translated code counts for a profiler.
//!
//! Within a tree, the way to each instruction is fixed. So the code counts only where it leaves a
//! tree, and the clocks that depend on data; all else follows from those.

use crate::Address;
use crate::observer::Tally;

/// One instruction at one place in a tree. It comes after its parent.
pub(super) struct Step {
    pub(super) address: u32,
    /// With wait states, and without what depends on data.
    pub(super) clocks: u32,
    pub(super) parent: Option<usize>,
}

/// Translated code keeps one for each step.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct StepCounts {
    /// How often the tree was left just after this step.
    pub(super) departures: u64,
    pub(super) data_clocks: u64,
}

/// Turns the counts into tallies, and zeroes them.
pub(super) fn drain(steps: &[Step], counts: &mut [StepCounts], tallies: &mut Vec<Tally>) {
    for (index, step) in steps.iter().enumerate().rev() {
        let StepCounts { departures: executions, data_clocks } = std::mem::take(&mut counts[index]);
        if let Some(parent) = step.parent {
            counts[parent].departures += executions;
        }
        let clocks = executions * u64::from(step.clocks) + data_clocks;
        if executions > 0 {
            tallies.push(Tally { address: Address(step.address), executions, clocks });
        }
    }
}
