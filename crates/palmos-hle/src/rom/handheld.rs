//! A device running its ROM, worked from the outside.

use std::time::Duration;

use emu_core::{Address, Clocks, Exception};
use mc68ez328::{Event, Key, Machine, Point};

use super::attendant::{Attendant, clocks};
use super::peek::{fatal_alert, read};
use crate::{Action, BootError};

/// A device running a ROM. All its durations are emulated time.
#[derive(Clone, Debug)]
pub struct Handheld {
    pub(super) machine: Machine,
    pub(super) attendant: Attendant,
}

impl Handheld {
    /// Long enough for Palm OS, which samples pen and keys on its tick, to see a steady press.
    pub const PRESS: Duration = Duration::from_millis(200);
    /// Long enough for it to open another application.
    pub const REACTION: Duration = Duration::from_millis(1500);

    /// The hardware, for its screen and its time.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// The hardware, for its serial port.
    pub fn machine_mut(&mut self) -> &mut Machine {
        &mut self.machine
    }

    /// Lets it run.
    pub fn wait(&mut self, duration: Duration) -> Result<(), BootError> {
        self.perform(Action::Wait, duration).map(drop)
    }

    /// Taps the screen or the writing area, and waits 1.5 s for the reaction.
    pub fn tap(&mut self, point: Point) -> Result<(), BootError> {
        self.touch(point)?;
        self.wait(Self::REACTION)
    }

    pub(super) fn touch(&mut self, point: Point) -> Result<(), BootError> {
        self.machine.set_pen(Some(point));
        self.wait(Self::PRESS)?;
        self.machine.set_pen(None);
        Ok(())
    }

    /// Presses a button, and waits 1.5 s for the reaction.
    pub fn press(&mut self, key: Key) -> Result<(), BootError> {
        self.machine.set_key(key, true);
        self.wait(Self::PRESS)?;
        self.machine.set_key(key, false);
        self.wait(Self::REACTION)
    }

    /// Runs until `wanted` accepts an exception, which is left untaken, and says whether it did
    /// so within `limit`.
    pub(super) fn run_until(
        &mut self,
        limit: Duration,
        mut wanted: impl FnMut(&Machine, Exception) -> bool,
    ) -> Result<bool, BootError> {
        self.run_attending(limit, |handheld, exception| Ok(wanted(&handheld.machine, exception)))
    }

    /// As [`run_until`](Self::run_until), where `wanted` may make calls of its own.
    pub(super) fn run_attending(
        &mut self,
        limit: Duration,
        mut wanted: impl FnMut(&mut Self, Exception) -> Result<bool, BootError>,
    ) -> Result<bool, BootError> {
        // The ROM changes the clock as it starts, so time is converted a slice at a time.
        const SLICE: Duration = Duration::from_millis(10);
        let mut left = limit;
        while !left.is_zero() {
            let slice = left.min(SLICE);
            left -= slice;
            let deadline = self.machine.now() + clocks(slice, &self.machine);
            while let Some(exception) = self.next_exception(deadline)? {
                if wanted(self, exception)? {
                    return Ok(true);
                }
                if let Some(text) = fatal_alert(&self.machine, exception) {
                    return Err(BootError::Fatal(text));
                }
                self.machine.take(exception)?;
            }
        }
        Ok(false)
    }

    fn next_exception(&mut self, deadline: Clocks) -> Result<Option<Exception>, BootError> {
        loop {
            match self.machine.run(deadline) {
                Event::Exception(exception) => return Ok(Some(exception)),
                Event::Interrupt(level) => return Ok(Some(Exception::Interrupt(level))),
                Event::WatchdogReset => self.machine.reset()?,
                _ => return Ok(None),
            }
        }
    }

    pub(super) fn pc(&self) -> Address {
        self.machine.cpu().registers.pc()
    }

    /// The bytes of RAM or flash at `address`, or zeros if there are none.
    pub(super) fn read<const N: usize>(&self, address: Address) -> [u8; N] {
        read(&self.machine, address)
    }

    /// Stores bytes at an address that Palm OS gave.
    pub(super) fn write(&mut self, address: Address, bytes: &[u8]) -> Result<(), BootError> {
        let written = self.machine.ram_mut().write(address, bytes);
        written.map_err(|outside| BootError::Fatal(outside.to_string()))
    }
}
