//! All that the HLE knows. It lives on the host, where a guest cannot damage it.

mod arena;
mod headers;
pub(crate) mod heap;
mod journal;
pub(crate) mod libraries;
pub(crate) mod services;
pub(crate) mod store;
pub(crate) mod task;
pub(crate) mod ticker;

use std::collections::{BTreeMap, BTreeSet};

use emu_core::Address;
use mc68ez328::Machine;

use super::costs::{Costs, Price};
use crate::Trap;
use crate::backend::Output;
use crate::edition::{Edition, Version};
use heap::Heaps;
use libraries::Libraries;
use services::Services;
use store::Store;
use task::Task;
use ticker::Ticker;

/// The HLE of Palm OS, with its machine.
#[derive(Clone)]
pub(crate) struct Os {
    pub(crate) machine: Machine,
    pub(crate) costs: &'static Costs,
    pub(crate) heaps: Heaps,
    pub(crate) store: Store,
    pub(crate) ticker: Ticker,
    pub(crate) libraries: Libraries,
    pub(crate) services: Services,
    pub(crate) output: Output,
    pub(crate) task: Option<Task>,
    pub(crate) call: Call,
    /// The guest's own routines for system calls.
    pub(crate) patches: BTreeMap<Trap, Address>,
    /// The vector table before the guest ran, to tell which handlers are its own.
    pub(crate) first_vectors: Vec<u8>,
    /// Whether storage is write-protected, as it is unless a bare program lies there.
    pub(crate) protects_storage: bool,
    pub(crate) estimated: BTreeSet<Trap>,
    /// The `TRAP`s that only hand over to the host.
    pub(crate) uncounted_instructions: u64,
}

/// The system call in progress.
#[derive(Clone, Debug, Default)]
pub(crate) struct Call {
    pub(crate) next_argument: Address,
    /// Where the guest goes on afterwards. A routine may change it.
    pub(crate) resume_at: Address,
    /// What has yet to be charged.
    pub(crate) price: Price,
}

impl Os {
    pub(crate) fn restart_phase(&mut self) {
        self.machine.restart_phase();
        self.ticker.restart_phase();
        self.estimated.clear();
    }

    pub(crate) fn reset_stack_peak(&mut self) {
        if let Some(task) = &mut self.task {
            task.deepest = task.depth(self.machine.cpu().lowest_sp());
            task.stack_mark = self.machine.cpu().registers.sp();
            self.machine.cpu_mut().watch_stack(task.stack.start);
        }
    }

    pub(crate) fn version(&self) -> Version {
        Edition::of(self.machine.config().device).version
    }

    /// The task that makes the call in progress.
    pub(crate) fn task(&self) -> &Task {
        self.task.as_ref().expect("only a task makes calls")
    }
}
