//! Follows Palm OS from one application to the next, after an [`Action::Launch`](crate::Action).

use emu_core::Address;

use super::RealOs;
use super::state::{Application, EXIT};
use crate::backend::RunMode;
use crate::rom::attendant::Progress;
use crate::rom::call_stack::{Call, CallStack, Territory};
use crate::{Event, FaultKind, Trap};

/// All the time between two applications is booked to one call of `SysAppLaunch`.
const LAUNCH: Trap = Trap(0xA08E);

impl RealOs {
    /// The application has returned. If it was asked to make way, Palm OS goes on.
    pub(super) fn begin_switch(&mut self, mode: &mut RunMode) -> Option<Event> {
        let Progress::Switching(next) = self.handheld.attendant.progress else { return None };
        // No stack pointer is so high, so only the next application's entry ends the call.
        let call = Call { trap: LAUNCH, caller: EXIT, sp: Address(u32::MAX) };
        self.call_stack.enter_call(call);
        self.view.enter(call, false);
        self.change_account(None, mode);
        let application = self.application.as_mut()?;
        (application.successor, application.territory) = (Some(next), Territory::default());
        self.handheld.machine.cpu_mut().jump(application.launcher);
        Some(Event::HostCall)
    }

    /// Follows an instruction between the two. Returns the call that it ended.
    pub(super) fn follow_switch(&mut self, opcode: u16) -> Option<Call> {
        let registers = &self.handheld.machine.cpu().registers;
        let application = self.application.as_mut()?;
        let code = application.successor.map(|next| self.handheld.code_of(&next));
        match code.filter(|code| code.start == registers.pc()) {
            Some(code) => {
                (application.is_new, application.territory.code) = (true, code);
                let launch = Call { trap: LAUNCH, caller: EXIT, sp: registers.sp() };
                self.call_stack = CallStack::default();
                Some(launch)
            }
            None => self.call_stack.stepped(opcode, registers, &application.territory),
        }
    }

    /// The next application is at its first instruction.
    pub(super) fn complete_switch(&mut self) -> Result<Event, FaultKind> {
        let Some(last) = self.application.take() else { return Err(FaultKind::NotLaunched) };
        let mut next = self.uncounted(Application::adopt)?;
        next.earlier_stack_bytes = last.stack_bytes(last.lowest_sp);
        next.territory.code = last.territory.code;
        self.application = Some(next);
        self.watch_stack();
        (self.action_limit, self.handheld.attendant.progress) = (None, Progress::Waiting);
        Ok(Event::ActionEnded { is_done: true })
    }
}
