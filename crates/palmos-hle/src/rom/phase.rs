//! Brings Palm OS's periodic work to a known phase, by idling in the application's place.

use emu_core::Clocks;

use super::Handheld;
use super::calls::Argument::Word;
use super::calls::{CALL_TIMEOUT, ILLEGAL, STUB, reached};
use crate::ticks::{TICKS_PER_BATTERY_CHECK, TICKS_PER_SECOND};
use crate::{BootError, Settings, Trap};

/// A battery check executes for 50,000 clocks in Palm OS 3.3 and for 110,000 in 3.5, and no other
/// tick for much over 10,000.
pub(super) const LONG_HANDLER: Clocks = Clocks(25_000);
/// By then the last tap and its click are forgotten.
const SETTLING_TICKS: u32 = TICKS_PER_SECOND;

/// Waits for one interrupt.
pub(super) const AWAIT_INTERRUPT: [u16; 3] = [0x4E72, 0x2000, ILLEGAL];

impl Handheld {
    /// Ends just after a battery check, with the last input as long ago as `settings` say.
    pub(super) fn restart_phase(&mut self, settings: &Settings) -> Result<(), BootError> {
        let auto_off = settings.auto_off_seconds;
        self.call("SysSetAutoOffTime", &[Word(0)])?;
        self.idle_for(SETTLING_TICKS)?;
        for _ in 0..2 * TICKS_PER_BATTERY_CHECK {
            if self.await_interrupt()? > LONG_HANDLER {
                break;
            }
        }
        if auto_off > 0 {
            // Once the time has run out, it makes no difference how long ago.
            let seconds = settings.seconds_since_input.min(u32::from(auto_off) + 1);
            let since_input = seconds * TICKS_PER_SECOND;
            self.idle_for(since_input.next_multiple_of(TICKS_PER_BATTERY_CHECK) - since_input)?;
            self.call("SysSetAutoOffTime", &[Word(auto_off)])?;
            self.call("EvtResetAutoOffTimer", &[])?;
            self.idle_for(since_input)?;
        }
        self.machine.restart_phase();
        Ok(())
    }

    fn idle_for(&mut self, ticks: u32) -> Result<(), BootError> {
        // Each call has its own patience, but thousands of slow ones would take hours. Twice
        // the time asked for, at no less than the usual clock, is more than any handlers need.
        let clock = self.machine.clock().0.max(self.machine.config().device.clock().0);
        let allowance = 2 * u64::from(ticks) * u64::from(clock / TICKS_PER_SECOND);
        let start = self.ticks()?;
        let limit = self.executed() + Clocks(allowance);
        // Should the tick have been stopped, the naps run out.
        for _ in 0..2 * ticks {
            if self.ticks()?.wrapping_sub(start) >= ticks {
                break;
            } else if self.executed() > limit {
                return Err(BootError::NeverIdle);
            }
            self.await_interrupt()?;
        }
        Ok(())
    }

    pub(super) fn ticks(&mut self) -> Result<u32, BootError> {
        Ok(self.call_trap(Trap::TIM_GET_TICKS, &[])?.d0)
    }

    /// Waits for an interrupt, and returns how long its handler executed.
    fn await_interrupt(&mut self) -> Result<Clocks, BootError> {
        let before = self.executed();
        let woke = self.preserving_registers(|handheld| {
            handheld.enter_stub(&AWAIT_INTERRUPT)?;
            handheld.run_until(CALL_TIMEOUT, |machine, raised| reached(machine, raised, STUB + 4))
        })?;
        woke.then(|| self.executed() - before).ok_or(BootError::NoTick)
    }

    fn executed(&self) -> Clocks {
        self.machine.cpu().backplane.timeline.execution()
    }
}
