//! Takes a copy of the system from the second run of a job, for an inquest to start from.

use std::ops::RangeInclusive;

use emu_core::Clocks;
use palmos_hle::{Event, Fault, System};

use super::referee::Referee;
use crate::run::monitor::Monitor;

/// A copy cannot call the host, so it is taken after the last host call that leaves the guards whole.
pub(in crate::run) struct Snapshot<'a> {
    referee: &'a Referee<'a>,
    /// The host calls after which the library's call was in progress, counted from 1.
    wanted: RangeInclusive<u64>,
    served: u64,
    has_just_served: bool,
    pub(in crate::run) system: Option<System>,
}

impl<'a> Snapshot<'a> {
    pub(in crate::run) fn new(referee: &'a Referee<'a>, wanted: RangeInclusive<u64>) -> Self {
        Self { referee, wanted, served: 0, has_just_served: false, system: None }
    }
}

impl Monitor for Snapshot<'_> {
    fn advance(&mut self, system: &mut System, deadline: Clocks) -> Option<Result<Event, Fault>> {
        if self.has_just_served && self.wanted.contains(&self.served) {
            if self.referee.damage(system).is_some() {
                return None;
            }
            self.system = Some(system.clone());
        }
        let event = (self.served < *self.wanted.end()).then(|| system.run(deadline))?;
        self.has_just_served = event == Ok(Event::HostCall);
        self.served += u64::from(self.has_just_served);
        Some(event)
    }
}
