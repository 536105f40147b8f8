//! Carries out an [`Action`] with the calls that a keyboard's driver and the launcher make.

use std::time::Duration;

use emu_core::Exception;

use super::Handheld;
use super::attendant::{Errand, Progress};
use super::calls::Argument::{self, Long, Word};
use super::calls::{CARD, NULL, Returned};
use super::install::NORMAL_LAUNCH;
use super::peek::trap_of;
use crate::{Action, BootError};

impl Handheld {
    /// Runs until the action is done, and says whether that was within `limit`. The calls that
    /// draw text are not followed to their end, and [`Action::AwaitRest`] takes any sleep for rest.
    pub fn perform(&mut self, action: Action, limit: Duration) -> Result<bool, BootError> {
        self.attendant.start(action, &self.machine);
        if self.attendant.is_done() {
            return Ok(true);
        }
        let is_done = self.run_attending(limit, |handheld, exception| {
            let Some(trap) = trap_of(&handheld.machine, exception) else { return Ok(false) };
            let caller = handheld.machine.cpu().instruction_address();
            if let Some(errand) = handheld.attendant.see(trap, &handheld.machine)? {
                return handheld.run_errand(errand).map(|()| handheld.attendant.is_done());
            }
            Ok(match &handheld.attendant.progress {
                Progress::Switching(next) => handheld.code_of(next).contains(&caller),
                progress => matches!(progress, Progress::Drawing(_) | Progress::Done),
            })
        })?;
        if is_done {
            self.machine.take(Exception::Trap(15))?;
        }
        Ok(is_done)
    }

    /// The text that has been drawn since Setup was finished. Draws on one row are joined directly.
    pub fn output(&self) -> String {
        self.attendant.drawn.output.text()
    }

    pub(super) fn run_errand(&mut self, errand: Errand) -> Result<(), BootError> {
        self.attendant.progress = match errand {
            Errand::EnqueueKey(key) => {
                let arguments = [Word(key.into()), Word(0), Word(0)];
                match self.call_as_interrupt("EvtEnqueueKey", &arguments)?.ok() {
                    Ok(_) => Progress::Done,
                    // The queue is full.
                    Err(_) => Progress::Typing(key),
                }
            }
            Errand::WakeUp(name) => {
                self.call_as_interrupt("EvtWakeup", &[])?;
                Progress::Launching(name)
            }
            Errand::Switch(name) => {
                let next = self.find_application(&name)?;
                self.call("SysUIAppSwitch", &[CARD, Long(next.id), NORMAL_LAUNCH, NULL])?.ok()?;
                Progress::Switching(next)
            }
        };
        Ok(())
    }

    /// With interrupts masked, since one could switch to another task and never come back.
    fn call_as_interrupt(
        &mut self,
        name: &str,
        arguments: &[Argument],
    ) -> Result<Returned, BootError> {
        const MASK: u16 = 0x0700;
        self.preserving_registers(|handheld| {
            let registers = &mut handheld.machine.cpu_mut().registers;
            registers.set_sr(registers.sr() | MASK);
            handheld.call(name, arguments)
        })
    }
}
