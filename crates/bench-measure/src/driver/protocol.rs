//! What the driver tells the host.

use crate::error::RunError;
use crate::request::Job;

/// What the driver tells the host, in D1 of a `TRAP #13`. `script.h` says what D0 holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DriverEvent {
    Ready,
    Sample,
    Timer,
    Enter,
    Leave,
    Loaded,
}

impl DriverEvent {
    pub(crate) fn decode(d1: u32) -> Option<Self> {
        use DriverEvent::*;
        [Ready, Sample, Timer, Enter, Leave, Loaded].get(d1 as usize).copied()
    }
}

/// What a nonzero result of the driver means.
pub(crate) fn driver_failure(result: u32, job: &Job) -> RunError {
    let guest = job.guest.name().to_owned();
    match result >> 16 {
        2 => RunError::HeapTooSmall { guest, device: job.platform.settings.machine.device },
        3 => RunError::LibraryNotLoaded { guest, code: result as u16 },
        _ => RunError::DriverGaveUp { guest, result },
    }
}
