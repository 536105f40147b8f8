//! Palm OS without a ROM: the host does each system call's work, and charges its real cost.
//!
//! There is one task and no user interface. The system's own state lives on the host, where a
//! guest cannot damage it; only what the ABI exposes is in guest memory.

mod abi;
mod arena;
mod codes;
mod costs;
mod dispatch;
mod globals;
mod guest_memory;
mod heap;
mod launch;
mod output;
mod run;
mod store;
mod stubs;
mod ticker;
mod traps;

use std::collections::{BTreeMap, BTreeSet};

use emu_core::{Address, Clocks};
use mc68ez328::Machine;

use crate::system::{Backend, Pace};
use crate::{Database, Event, Fault, LoadedResource, Peaks, SetupError, Trap};

/// The HLE of Palm OS, with its machine.
#[derive(Clone)]
pub(crate) struct Os {
    machine: Machine,
    costs: &'static costs::Costs,
    heaps: heap::Heaps,
    store: store::Store,
    ticker: ticker::Ticker,
    libraries: traps::Libraries,
    services: traps::Services,
    output: output::Output,
    task: Option<launch::Task>,
    call: dispatch::Call,
    /// The guest's own routines for system calls.
    patches: BTreeMap<Trap, Address>,
    /// The vector table before the guest ran, to tell which handlers are its own.
    first_vectors: Vec<u8>,
    /// Whether storage is write-protected, as it is unless a bare program lies there.
    protects_storage: bool,
    estimated: BTreeSet<Trap>,
    /// The `TRAP`s that only hand over to the host.
    uncounted_instructions: u64,
}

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
        self.machine.restart_phase();
        self.ticker.restart_phase();
        self.estimated.clear();
    }

    fn resume(&mut self, deadline: Clocks, mut pace: Pace) -> Result<Event, Fault> {
        self.run(deadline, &mut pace)
    }

    fn instructions(&self) -> u64 {
        self.machine.instructions() - self.uncounted_instructions
    }

    fn resources(&self) -> Vec<LoadedResource> {
        let databases = self.store.databases.iter().filter(|stored| stored.has_resources());
        let entries = databases.flat_map(|stored| stored.entries.iter().map(move |e| (stored, e)));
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

    fn reset_peaks(&mut self) {
        self.heaps.reset_peak();
        if let Some(task) = &mut self.task {
            task.stack_mark = self.machine.cpu().registers.sp();
            self.machine.cpu_mut().watch_stack(task.stack.start);
        }
    }

    fn peaks(&self) -> Peaks {
        let mark = self.task.as_ref().map_or(0, |task| task.stack_mark.0);
        let stack_bytes = mark.saturating_sub(self.machine.cpu().lowest_sp().0);
        Peaks { stack_bytes, heap_bytes: self.heaps.peak() }
    }

    fn estimated_costs(&self) -> Vec<&'static str> {
        self.estimated.iter().filter_map(|trap| trap.name()).collect()
    }

    fn output(&self) -> String {
        self.output.text()
    }
}
