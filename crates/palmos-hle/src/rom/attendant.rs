//! Watches the system calls of a running ROM: it keeps the text that they draw, and finds the
//! moments at which an [`Action`] can be carried out.

use std::time::Duration;

use emu_core::{Address, Clocks};
use mc68ez328::Machine;

use super::drawn_text::{DrawnText, TextSearch, drawn_by};
use super::found::FoundApplication;
use crate::{Action, BootError, Trap};

const GET_EVENT: Trap = Trap(0xA11D);
/// The kernel calls it whenever no task is ready.
pub(super) const DOZE: Trap = Trap(0xA08D);
/// `EvtGetEvent`, `EvtGetPen`, `KeyCurrentState`, `EvtEventAvail` and `EvtSysEventAvail`.
const POLLS: [Trap; 5] = [GET_EVENT, Trap(0xA11E), Trap(0xA2A2), Trap(0xA2CC), Trap(0xA2CD)];

/// What is left of an action.
#[derive(Clone, Debug, Default)]
pub(super) enum Progress {
    #[default]
    Waiting,
    Typing(u8),
    /// The application must be woken, so that it asks for another event.
    Waking(String),
    Launching(String),
    /// The running application has been told to stop.
    Switching(FoundApplication),
    Searching(TextSearch),
    /// The call that draws the text returns here.
    Drawing(Address),
    Settling {
        polling: Clocks,
        first_poll: Option<Clocks>,
    },
    Done,
}

/// A call that the host should make before the one that it has just seen.
#[derive(Clone, Debug)]
pub(super) enum Errand {
    EnqueueKey(u8),
    WakeUp(String),
    Switch(String),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Attendant {
    pub(super) drawn: DrawnText,
    pub(super) progress: Progress,
    /// Where the `EvtGetEvent` in progress returns to.
    awaited_return: Option<Address>,
}

impl Attendant {
    /// Gives up any earlier action.
    pub(super) fn start(&mut self, action: Action, machine: &Machine) {
        self.progress = match action {
            Action::Wait => Progress::Waiting,
            Action::Type(character) => Progress::Typing(character),
            Action::Launch(name) => Progress::Waking(name),
            Action::AwaitText { text, skip } => {
                let mut search = TextSearch::new(&text, &self.drawn, skip);
                match search.finds(&self.drawn) {
                    true => Progress::Done,
                    false => Progress::Searching(search),
                }
            }
            Action::AwaitRest { polling } => {
                Progress::Settling { polling: clocks(polling, machine), first_poll: None }
            }
        };
    }

    pub(super) fn is_done(&self) -> bool {
        matches!(self.progress, Progress::Done)
    }

    /// Sees a call whose `TRAP` has yet to be taken.
    pub(super) fn see(
        &mut self,
        trap: Trap,
        machine: &Machine,
    ) -> Result<Option<Errand>, BootError> {
        let return_address = machine.cpu().instruction_address() + 4;
        if let Some((text, row)) = drawn_by(trap, machine) {
            self.drawn.add(&text, row).map_err(|_| BootError::TooMuchText)?;
            if let Progress::Searching(search) = &mut self.progress
                && search.finds(&self.drawn)
            {
                self.progress = Progress::Drawing(return_address);
            }
        }
        if trap == GET_EVENT {
            self.awaited_return = Some(return_address);
        }
        let is_poll = POLLS.contains(&trap);
        Ok(match &mut self.progress {
            Progress::Typing(key) if is_poll || trap == DOZE => Some(Errand::EnqueueKey(*key)),
            Progress::Waking(name) | Progress::Launching(name) if trap == GET_EVENT => {
                Some(Errand::Switch(name.clone()))
            }
            // A switch can be asked for only in the application's own task.
            Progress::Waking(name) if is_poll || trap == DOZE => Some(Errand::WakeUp(name.clone())),
            Progress::Settling { polling, first_poll } => {
                let now = machine.now();
                let has_polled = is_poll && now - *first_poll.get_or_insert(now) >= *polling;
                if has_polled || trap == DOZE && self.awaited_return.is_some() {
                    self.progress = Progress::Done;
                }
                None
            }
            _ => None,
        })
    }

    /// Sees that the CPU has come to `pc` within a call, or out of one.
    pub(super) fn reach(&mut self, pc: Address) {
        self.awaited_return.take_if(|address| *address == pc);
        if matches!(self.progress, Progress::Drawing(address) if address == pc) {
            self.progress = Progress::Done;
        }
    }
}

/// At the machine's present clock.
pub(super) fn clocks(duration: Duration, machine: &Machine) -> Clocks {
    let clocks = duration.as_micros() * u128::from(machine.clock().0) / 1_000_000;
    Clocks(clocks.try_into().unwrap_or(u64::MAX))
}
