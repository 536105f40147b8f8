//! What the two back ends have in common: the HLE, and real Palm OS from a ROM.

mod action;
mod events;
mod memory;
mod output;

use std::time::Duration;

use emu_core::Clocks;
use mc68ez328::{Breakdown, Machine};

use crate::{Database, Fault, SetupError};
pub use action::Action;
pub use events::{Access, Event, Observer, OsWork, OsWorkKind};
pub(crate) use events::{HOST_TRAP, RunMode};
pub use memory::{LoadedResource, MemoryUse, Peaks, Segment};
pub(crate) use memory::{RUBBISH, switches_stack};
pub(crate) use output::{Output, OutputFull};

/// What differs between a real Palm OS and the HLE. The methods are those of
/// [`System`](crate::System).
pub(crate) trait Backend: Send + Sync {
    fn duplicate(&self) -> Box<dyn Backend>;
    fn machine(&self) -> &Machine;
    fn machine_mut(&mut self) -> &mut Machine;
    fn install(&mut self, database: &Database) -> Result<(), SetupError>;
    fn launch(&mut self, name: &str, parameters: Option<&[u8]>) -> Result<(), SetupError>;
    fn restart_phase(&mut self);
    fn resume(&mut self, deadline: Clocks, mode: RunMode) -> Result<Event, Fault>;
    fn instructions(&self) -> u64;
    fn resources(&self) -> Vec<LoadedResource>;
    fn reset_heap_peak(&mut self);
    fn reset_stack_peak(&mut self);
    fn peaks(&self) -> Peaks;
    fn estimated_costs(&self) -> Vec<&'static str>;
    fn output(&self) -> String;

    fn memory_use(&self) -> Option<MemoryUse> {
        None
    }

    fn start(&mut self, _action: Action, _limit: Duration) -> Result<bool, SetupError> {
        Err(SetupError::NeedsRom)
    }

    fn show_unfinished(&mut self, _observer: &mut dyn Observer) {}

    fn now(&self) -> Clocks {
        self.machine().now()
    }

    fn breakdown(&self) -> Breakdown {
        self.machine().breakdown()
    }
}
