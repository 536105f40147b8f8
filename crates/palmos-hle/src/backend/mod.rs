//! What the two back ends have in common: the HLE, and real Palm OS from a ROM.

mod events;
mod memory;

use emu_core::Clocks;
use mc68ez328::{Breakdown, Machine};

use crate::{Database, Fault, SetupError};
pub use events::{Access, Event, Observer};
pub(crate) use events::{HOST_TRAP, RunMode};
pub(crate) use memory::RUBBISH;
pub use memory::{LoadedResource, MemoryUse, Peaks, Segment};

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

    fn now(&self) -> Clocks {
        self.machine().now()
    }

    fn breakdown(&self) -> Breakdown {
        self.machine().breakdown()
    }
}
