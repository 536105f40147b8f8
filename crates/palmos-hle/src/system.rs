//! A device with Palm OS on it, as the host sees it.

use std::fmt;
use std::time::Duration;

use emu_core::{Address, Clocks, OutsideRam, Registers};
use mc68ez328::{Breakdown, Machine};

use crate::backend::{Backend, RunMode};
use crate::hle::Os;
use crate::rom::RealOs;
use crate::{Action, Database, Event, Fault, LoadedResource, MemoryUse, Observer, Peaks, Segment};
use crate::{Rom, Settings, SetupError};

/// A device with Palm OS on it. The same calls give the same counts on any host.
pub struct System(Box<dyn Backend>);

impl System {
    /// What the HLE leaves where the real Palm OS leaves bytes of its own: in a new chunk, and
    /// below the stack pointer after an interrupt.
    pub const RUBBISH: u8 = crate::backend::RUBBISH;

    /// A device with nothing installed, whose system calls the HLE answers.
    pub fn new(settings: Settings) -> Result<Self, SetupError> {
        Ok(Self(Box::new(Os::for_applications(settings)?)))
    }

    /// A device that runs the real Palm OS, and has reached its launcher. System calls and
    /// interrupts are executed, and so take their time on every device.
    pub fn with_rom(settings: Settings, rom: &Rom) -> Result<Self, SetupError> {
        Ok(Self(Box::new(RealOs::new(settings, rom)?)))
    }

    /// A device that is about to call `entry` as a subroutine. The segments are writable, and the
    /// heaps and the stack keep clear of them.
    pub fn with_program(
        settings: Settings,
        entry: Address,
        segments: &[Segment],
    ) -> Result<Self, SetupError> {
        Ok(Self(Box::new(Os::with_program(settings, entry, segments)?)))
    }

    /// Puts a database into storage, in place of any with the same name.
    pub fn install(&mut self, database: &Database) -> Result<(), SetupError> {
        self.0.install(database)
    }

    /// Prepares the normal launch of an installed application. `parameters` is copied to the
    /// dynamic heap and passed as its parameter block.
    pub fn launch(&mut self, name: &str, parameters: Option<&[u8]>) -> Result<(), SetupError> {
        self.0.launch(name, parameters)
    }

    /// Restarts the tick, the RTC's second, refresh, the battery check and the time since the
    /// last input, so that the counts that follow do not depend on what ran before.
    pub fn restart_phase(&mut self) {
        self.0.restart_phase();
    }

    /// Runs until an event, or until [`now`](Self::now) reaches `deadline`.
    pub fn run(&mut self, deadline: Clocks) -> Result<Event, Fault> {
        self.0.resume(deadline, RunMode::Free)
    }

    /// As [`run`](Self::run), showing everything to `observer`. No count changes.
    pub fn run_observed(
        &mut self,
        deadline: Clocks,
        observer: &mut dyn Observer,
    ) -> Result<Event, Fault> {
        self.0.resume(deadline, RunMode::Observed(observer))
    }

    /// As [`run`](Self::run), for one instruction or system call.
    pub fn step(&mut self, deadline: Clocks) -> Result<Event, Fault> {
        self.0.resume(deadline, RunMode::Step)
    }

    /// Under a ROM, starts an action, and says whether it is done already. If not, the runs that
    /// follow carry it out, and one returns [`Event::ActionEnded`] within `limit` of emulated time.
    pub fn start(&mut self, action: Action, limit: Duration) -> Result<bool, SetupError> {
        self.0.start(action, limit)
    }

    /// Shows `observer` the time so far of any call or interrupt that is in progress.
    pub fn show_unfinished(&mut self, observer: &mut dyn Observer) {
        self.0.show_unfinished(observer);
    }

    /// The time so far. Booting a ROM, and the host's own calls to it, take none.
    pub fn now(&self) -> Clocks {
        self.0.now()
    }

    /// What that time was spent on.
    pub fn breakdown(&self) -> Breakdown {
        self.0.breakdown()
    }

    /// The guest's own instructions so far. A system call is one, and a host call none.
    pub fn instructions(&self) -> u64 {
        self.0.instructions()
    }

    /// The CPU's registers.
    pub fn registers(&self) -> &Registers {
        &self.machine().cpu().registers
    }

    /// Reads RAM or flash, at no cost to the guest.
    pub fn read(&self, address: Address, length: usize) -> Result<&[u8], OutsideRam> {
        self.machine().bytes(address, length).ok_or(OutsideRam { address, length })
    }

    /// Writes RAM, storage included, at no cost to the guest.
    pub fn write(&mut self, address: Address, bytes: &[u8]) -> Result<(), OutsideRam> {
        self.machine_mut().ram_mut().write(address, bytes)
    }

    /// The hardware.
    pub fn machine(&self) -> &Machine {
        self.0.machine()
    }

    /// The hardware, for a debugger's changes. Run it only through the system.
    pub fn machine_mut(&mut self) -> &mut Machine {
        self.0.machine_mut()
    }

    /// Where the resources of the installed databases lie.
    pub fn resources(&self) -> Vec<LoadedResource> {
        self.0.resources()
    }

    /// Measures [`peaks`](Self::peaks) from the present stack pointer and use of the heap.
    pub fn reset_peaks(&mut self) {
        self.0.reset_heap_peak();
        self.0.reset_stack_peak();
    }

    /// As [`reset_peaks`](Self::reset_peaks), for the stack alone.
    pub fn reset_stack_peak(&mut self) {
        self.0.reset_stack_peak();
    }

    /// The most stack and heap used.
    pub fn peaks(&self) -> Peaks {
        self.0.peaks()
    }

    /// What the guest has needed of the device's memory. Only the HLE can tell.
    pub fn memory_use(&self) -> Option<MemoryUse> {
        self.0.memory_use()
    }

    /// The system calls since the last [`restart_phase`](Self::restart_phase) whose cost is an
    /// estimate, not a measurement.
    pub fn estimated_costs(&self) -> Vec<&'static str> {
        self.0.estimated_costs()
    }

    /// The text drawn or printed. Draws on one row are joined directly.
    pub fn output(&self) -> String {
        self.0.output()
    }
}

impl Clone for System {
    fn clone(&self) -> Self {
        Self(self.0.duplicate())
    }
}

impl fmt::Debug for System {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("System").field(self.machine()).finish()
    }
}
