//! Takes a freshly started ROM through Setup to the launcher.

use std::time::Duration;

use emu_core::{Clocks, Exception};
use mc68ez328::Point;

use super::Handheld;
use super::attendant::Attendant;
use super::calls::Argument::{Long, Out, Word};
use super::peek::trap_of;
use crate::{BootError, FourCc, Trap};

const LAUNCHER: FourCc = FourCc(*b"lnch");
/// Palm OS 3.3 takes three seconds to start.
const START_UP: Duration = Duration::from_secs(20);

const ANYWHERE: Point = Point { x: 80, y: 80 };
const TARGETS: [Point; 3] =
    [Point { x: 10, y: 10 }, Point { x: 150, y: 150 }, Point { x: 80, y: 60 }];
const NEXT: Point = Point { x: 62, y: 152 };
const DONE: Point = Point { x: 98, y: 152 };

impl Handheld {
    /// Taps through Setup, which calibrates the digitiser, and stops as the launcher first asks
    /// for an event. The launcher has yet to draw itself.
    pub fn finish_setup(&mut self) -> Result<(), BootError> {
        self.await_events()?;
        self.wait(Self::REACTION)?;
        // A ROM can come up on the wrong board, with wrong timing, but it cannot show anything.
        if self.machine.screen().is_none() {
            return Err(BootError::NotStarted(self.machine.config().device.board()));
        }
        for point in [ANYWHERE, ANYWHERE].into_iter().chain(TARGETS).chain([NEXT]) {
            self.tap(point)?;
        }
        self.touch(DONE)?;

        // Setup takes a few more events before it ends.
        const MOST_EVENTS: usize = 100;
        let patience = Clocks(START_UP.as_secs() * u64::from(self.machine.clock().0));
        let deadline = self.machine.now() + patience;
        for _ in 0..MOST_EVENTS {
            self.await_events().map_err(|error| match error {
                BootError::NotStarted(_) => BootError::NoLauncher,
                other => other,
            })?;
            if self.current_application()? == LAUNCHER {
                self.attendant = Attendant::default();
                return Ok(());
            } else if self.machine.now() > deadline {
                break;
            }
            self.machine.take(Exception::Trap(15))?;
        }
        Err(BootError::NoLauncher)
    }

    /// Runs until an application is about to ask for an event: a safe place for the host's calls.
    pub(super) fn await_events(&mut self) -> Result<(), BootError> {
        const GET_EVENT: Trap = Trap(0xA11D);
        let asks = |machine: &_, exception| trap_of(machine, exception) == Some(GET_EVENT);
        let board = self.machine.config().device.board();
        self.run_until(START_UP, asks)?.then_some(()).ok_or(BootError::NotStarted(board))
    }

    /// Its creator code.
    fn current_application(&mut self) -> Result<FourCc, BootError> {
        let id = self.call("SysCurAppDatabase", &[Out, Out])?.out[1];
        let mut arguments = [Long(0); 13];
        (arguments[0], arguments[1], arguments[12]) = (Word(0), Long(id), Out);
        Ok(self.call("DmDatabaseInfo", &arguments)?.out[0].into())
    }
}
