//! What the host keeps of a guest under the ROM: its application, its time and its stack.

use emu_core::{Address, Clocks};
use mc68ez328::{Account, Breakdown};

use super::view::View;
use crate::rom::call_stack::{CallStack, Territory};
use crate::rom::calls::Argument::Out;
use crate::rom::calls::{ILLEGAL, STUB};
use crate::rom::found::FoundApplication;
use crate::rom::heap_use::HeapUse;
use crate::rom::install::StoredDatabase;
use crate::rom::peek::stacked;
use crate::rom::{Handheld, Rom};
use crate::{BootError, Database, Fault, Settings, SetupError};

/// The application returns here, behind the room that calls use.
pub(super) const EXIT: Address = Address(STUB.0 + 8);

/// The machine's totals at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Snapshot {
    pub(super) breakdown: Breakdown,
    pub(super) instructions: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Application {
    /// Where it would have returned to.
    pub(super) launcher: Address,
    pub(super) territory: Territory,
    pub(super) stack_mark: Address,
    pub(super) lowest_sp: Address,
    /// The most stack that the applications before it used.
    pub(super) earlier_stack_bytes: u32,
    /// The application for which it has made way, while Palm OS starts that.
    pub(super) successor: Option<FoundApplication>,
    /// Whether the successor has just been entered.
    pub(super) is_new: bool,
    /// How it ended.
    pub(super) outcome: Option<Result<u32, Fault>>,
}

impl Application {
    /// Makes the application that is at its first instruction return to the host.
    pub(super) fn adopt(handheld: &mut Handheld) -> Result<Self, BootError> {
        let (launcher, sp) = (stacked(&handheld.machine, 0), handheld.machine.cpu().registers.sp());
        handheld.write(sp, &EXIT.0.to_be_bytes())?;
        handheld.write(EXIT, &ILLEGAL.to_be_bytes())?;
        let ends = handheld.call("SysGetStackInfo", &[Out, Out])?.out;
        let stack = Address(ends[0])..Address(ends[1]) + 1;
        Ok(Self {
            launcher: Address(launcher),
            territory: Territory { stack, ..Territory::default() },
            stack_mark: sp,
            lowest_sp: sp,
            earlier_stack_bytes: 0,
            successor: None,
            is_new: false,
            outcome: None,
        })
    }

    pub(super) fn stack_bytes(&self, lowest_sp: Address) -> u32 {
        self.stack_mark.0.saturating_sub(lowest_sp.0).max(self.earlier_stack_bytes)
    }
}

#[derive(Clone)]
pub(crate) struct RealOs {
    pub(super) handheld: Handheld,
    pub(super) settings: Settings,
    pub(super) installed: Vec<(Database, StoredDatabase)>,
    pub(super) application: Option<Application>,
    pub(super) call_stack: CallStack,
    pub(super) account: Account,
    pub(super) view: View,
    pub(super) watches_stack: bool,
    pub(super) heap: HeapUse,
    /// When the action in progress is given up, in the guest's time.
    pub(super) action_limit: Option<Clocks>,
    /// What the boot and the host's own calls took, which is no part of the guest's time.
    pub(super) hidden: Snapshot,
    /// The totals when the code that is shown was last left.
    pub(super) departure: Snapshot,
    /// `TimGetTicks` has to run before its value is known, but is reported as of its `TRAP`.
    pub(super) shows_departure: bool,
}

impl RealOs {
    pub(crate) fn new(settings: Settings, rom: &Rom) -> Result<Self, SetupError> {
        let mut handheld = rom.booted(settings.machine.device)?;
        let machine = &mut handheld.machine;
        machine.reconfigure(settings.machine)?;
        machine.start_tick();
        machine.cpu_mut().set_engine(settings.engine);
        machine.cpu_mut().set_timing(settings.alu_timing);
        let mut os = Self {
            handheld,
            settings,
            installed: Vec::new(),
            application: None,
            call_stack: CallStack::default(),
            account: Account::Program,
            view: View::default(),
            watches_stack: false,
            heap: HeapUse::default(),
            action_limit: None,
            hidden: Snapshot::default(),
            departure: Snapshot::default(),
            shows_departure: false,
        };
        os.hidden = os.snapshot();
        Ok(os)
    }

    /// The guest's totals.
    pub(super) fn snapshot(&self) -> Snapshot {
        let machine = &self.handheld.machine;
        Snapshot {
            breakdown: machine.breakdown() - self.hidden.breakdown,
            instructions: machine.instructions() - self.hidden.instructions,
        }
    }

    pub(super) fn shown(&self) -> Snapshot {
        if self.shows_departure { self.departure } else { self.snapshot() }
    }

    /// Does `work` at no cost to the guest.
    pub(super) fn uncounted<T>(&mut self, work: impl FnOnce(&mut Handheld) -> T) -> T {
        let before = self.snapshot();
        self.stop_watching_stack();
        let result = work(&mut self.handheld);
        self.watch_stack();
        let after = self.snapshot();
        self.hidden.breakdown = self.hidden.breakdown + (after.breakdown - before.breakdown);
        self.hidden.instructions += after.instructions - before.instructions;
        result
    }

    /// Lets an application that has returned hand back to the launcher.
    pub(super) fn return_to_launcher(&mut self) -> Result<(), BootError> {
        match &self.application {
            Some(Application { outcome: Some(Ok(_)), launcher, .. }) => {
                self.handheld.machine.cpu_mut().jump(*launcher);
                self.application = None;
                Ok(())
            }
            Some(_) => Err(BootError::Busy),
            None => Ok(()),
        }
    }

    pub(super) fn is_on_guest_stack(&self) -> bool {
        let sp = self.handheld.machine.cpu().registers.sp();
        self.application.as_ref().is_some_and(|running| running.territory.stack.contains(&sp))
    }

    /// Palm OS may also call the guest on another stack, whose size is not known.
    pub(super) fn watch_stack(&mut self) {
        if let (Some(application), Account::Program) = (&self.application, self.account)
            && self.is_on_guest_stack()
        {
            self.handheld.machine.cpu_mut().watch_stack(application.territory.stack.start);
            self.watches_stack = true;
        }
    }

    /// Palm OS has stacks of its own, and its use of the guest's is not the guest's doing.
    pub(super) fn stop_watching_stack(&mut self) {
        let lowest_sp = self.lowest_sp();
        if let Some(application) = &mut self.application {
            application.lowest_sp = lowest_sp;
        }
        self.handheld.machine.cpu_mut().watch_stack(Address(0));
        self.watches_stack = false;
    }

    pub(super) fn lowest_sp(&self) -> Address {
        let earlier = self.application.as_ref().map_or(Address(0), |running| running.lowest_sp);
        match self.watches_stack {
            true => earlier.min(self.handheld.machine.cpu().lowest_sp()),
            false => earlier,
        }
    }
}
