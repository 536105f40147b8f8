//! The HLE as a back end of [`System`](crate::System).

use emu_core::Clocks;
use mc68ez328::Machine;

use super::Os;
use crate::backend::{Backend, RunMode};
use crate::{Database, Event, Fault, LoadedResource, MemoryUse, Peaks, SetupError};

impl Backend for Os {
    fn duplicate(&self) -> Box<dyn Backend> {
        Box::new(self.clone())
    }

    fn machine(&self) -> &Machine {
        &self.machine
    }

    fn machine_mut(&mut self) -> &mut Machine {
        &mut self.machine
    }

    fn install(&mut self, database: &Database) -> Result<(), SetupError> {
        self.install_database(database)
    }

    fn launch(&mut self, name: &str, parameters: Option<&[u8]>) -> Result<(), SetupError> {
        self.launch_application(name, parameters)
    }

    fn restart_phase(&mut self) {
        Os::restart_phase(self);
    }

    fn resume(&mut self, deadline: Clocks, mut mode: RunMode) -> Result<Event, Fault> {
        self.run(deadline, &mut mode)
    }

    fn instructions(&self) -> u64 {
        self.machine.instructions() - self.uncounted_instructions
    }

    fn resources(&self) -> Vec<LoadedResource> {
        let databases = self.store.databases.iter().filter(|stored| stored.has_resources());
        let entries =
            databases.flat_map(|stored| stored.entries.iter().map(move |entry| (stored, entry)));
        let loaded = entries.filter_map(|(stored, entry)| {
            let chunk = self.heaps.by_handle(entry.handle)?;
            Some(LoadedResource {
                database: crate::charset::decode(&stored.name),
                kind: entry.kind,
                id: entry.id,
                address: chunk.address,
                size: chunk.size,
            })
        });
        loaded.collect()
    }

    fn reset_heap_peak(&mut self) {
        self.heaps.reset_peak();
    }

    fn reset_stack_peak(&mut self) {
        Os::reset_stack_peak(self);
    }

    fn peaks(&self) -> Peaks {
        let mark = self.task.as_ref().map_or(0, |task| task.stack_mark.0);
        let stack_bytes = mark.saturating_sub(self.machine.cpu().lowest_sp().0);
        Peaks { stack_bytes, heap_bytes: self.heaps.peak() }
    }

    fn memory_use(&self) -> Option<MemoryUse> {
        self.usage()
    }

    fn estimated_costs(&self) -> Vec<&'static str> {
        self.estimated.iter().filter_map(|trap| trap.name()).collect()
    }

    fn output(&self) -> String {
        self.output.text()
    }
}
