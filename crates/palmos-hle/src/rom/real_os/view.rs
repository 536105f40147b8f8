//! What an observer or a debugger sees: the guest's instructions one by one, and the rest in sums.

use emu_core::{Address, Clocks};
use mc68ez328::Account;

use super::RealOs;
use super::state::EXIT;
use crate::backend::RunMode;
use crate::rom::call_stack::Call;
use crate::{Observer, OsWork, OsWorkKind, Trap};

#[derive(Clone, Debug)]
pub(super) struct View {
    /// Whether the instructions that the CPU now executes are shown.
    pub(super) is_shown: bool,
    /// The open call whose dispatch is yet to be reported, and whether that has ended.
    dispatch: Option<(Call, bool)>,
    /// Whether nothing of the guest's last call has been reported.
    is_new_call: bool,
}

impl Default for View {
    fn default() -> Self {
        Self { is_shown: true, dispatch: None, is_new_call: false }
    }
}

impl View {
    /// Shown code makes a call.
    pub(super) fn enter(&mut self, call: Call, is_open: bool) {
        (self.dispatch, self.is_new_call) = (is_open.then_some((call, false)), true);
    }

    /// The dispatcher leaves by a jump or a return, with only the return address on the stack.
    pub(super) fn follow_dispatch(&mut self, opcode: u16, sp: Address) {
        const RTE: u16 = 0x4E73;
        const RTS: u16 = 0x4E75;
        if let Some((call, has_ended)) = &mut self.dispatch {
            *has_ended |= matches!(opcode, RTE | RTS | 0x4EC0..=0x4EFF) && sp >= call.level();
        }
    }
}

impl RealOs {
    /// Whether the guest's call in progress is one whose instructions are shown. `TimGetTicks`
    /// marks the ends of a measurement, which must not fall within a call.
    pub(super) fn is_inside_open_call(&self) -> bool {
        let opens = |call: Call| call.trap != Trap::TIM_GET_TICKS && call.caller != EXIT;
        self.settings.opens_os_calls && self.call_stack.call().is_some_and(opens)
    }

    /// Books what follows to whoever the call stack says is running, and reports what was not shown.
    pub(super) fn change_account(&mut self, ended: Option<Call>, mode: &mut RunMode) {
        let account = self.call_stack.account();
        if account != self.account {
            self.stop_watching_stack();
            self.handheld.machine.set_account(account);
            self.account = account;
            self.watch_stack();
        }
        let is_shown = match account {
            Account::Program => true,
            // The kernel and other tasks have their own stacks, and are no part of a call tree.
            Account::OsCalls => {
                self.is_inside_open_call()
                    && self.view.dispatch.is_none_or(|(_, has_ended)| has_ended)
                    && self.is_on_guest_stack()
            }
            _ => false,
        };
        match (std::mem::replace(&mut self.view.is_shown, is_shown), is_shown) {
            (true, false) => self.departure = self.snapshot(),
            (false, true) => {
                if let RunMode::Observed(observer) = mode {
                    self.report_absence(ended, *observer);
                }
                (self.view.dispatch, self.view.is_new_call) = (None, false);
            }
            _ => {}
        }
    }

    pub(super) fn report_unfinished(&mut self, observer: &mut dyn Observer) {
        if !self.view.is_shown {
            self.report_absence(None, observer);
            (self.departure, self.view.is_new_call) = (self.snapshot(), false);
        }
    }

    fn report_absence(&self, ended: Option<Call>, observer: &mut dyn Observer) {
        let away = self.snapshot().breakdown - self.departure.breakdown;
        let dispatched = self.view.dispatch.map(|(call, _)| call);
        if let Some(call) = dispatched.or(ended).or(self.call_stack.call())
            && away.os_calls > Clocks(0)
        {
            let kind = match () {
                _ if dispatched.is_some() && self.view.is_shown => OsWorkKind::Dispatched,
                _ if dispatched.is_none() && ended.is_some() => OsWorkKind::Returned,
                _ if self.is_inside_open_call() => OsWorkKind::Kernel,
                _ if self.view.is_shown => OsWorkKind::CalledBack,
                _ => OsWorkKind::Unfinished,
            };
            observer.os_work(OsWork {
                caller: call.caller,
                trap: call.trap,
                clocks: away.os_calls,
                kind,
                is_resumed: !self.view.is_new_call,
                level: call.level(),
                sp: self.handheld.machine.cpu().registers.sp(),
            });
        }
        if away.interrupts > Clocks(0) {
            observer.interrupt(away.interrupts);
        }
    }
}
