//! `TRAP #15`: from the trap word to a routine, and back to the caller with the cost charged.

use std::collections::HashMap;
use std::sync::LazyLock;

use emu_core::Address;
use mc68ez328::Cost;

use super::abort::{Abort, Misuse, Outcome};
use super::costs::Term;
use super::kernel::abi::Handler;
use super::kernel::strictness;
use super::last_error::LastError;
use super::{Os, stubs, traps};
use crate::edition::Version;
use crate::{FaultKind, Trap};

const RUBBISH: u32 = 0xDEAD_BEEF;

#[derive(Clone, Copy)]
struct Slot {
    handler: Handler,
    /// For the data manager's calls, in each version.
    last_error: Option<[LastError; 2]>,
    reads_a5_since: Option<Version>,
}

static SLOTS: LazyLock<Vec<Option<Slot>>> = LazyLock::new(|| {
    let numbers: HashMap<_, _> = crate::trap::named().map(|(trap, name)| (name, trap)).collect();
    let mut slots = vec![None; Trap::SYSTEM_CALLS];
    for &(name, handler) in traps::ALL.iter().copied().flatten() {
        let reads_a5_since = strictness::reads_a5_since(name);
        let rules = [Version::V3_3, Version::V3_5].map(|version| LastError::of(name, version));
        let last_error = name.starts_with("Dm").then_some(rules);
        slots[numbers[name].index()] = Some(Slot { handler, last_error, reads_a5_since });
    }
    slots
});

#[cold]
fn bad_call(trap: Trap, misuse: Misuse) -> FaultKind {
    FaultKind::BadCall { trap, reason: misuse.to_string() }
}

impl Os {
    /// Performs the call whose `TRAP #15` is at `pc`, and leaves its cost in `self.call`.
    #[inline]
    pub(super) fn dispatch(&mut self, pc: Address) -> Result<Trap, FaultKind> {
        let (trap, outcome) = if pc == stubs::LIBRARY_INSTALLED {
            self.uncounted_instructions += 1;
            (traps::SYS_LIB_INSTALL, traps::finish_install(self))
        } else if let Some(trap) = stubs::routine_at(pc) {
            (trap, self.enter_as_subroutine(trap))
        } else {
            let trap = Trap::from_word(self.machine.cpu().registers.prefetch()[1]);
            (trap, self.enter_by_trap(trap, pc + 4))
        };
        match outcome {
            Ok(()) | Err(Abort::Error(_)) if self.call.resume_at.0 % 2 == 1 => {
                return Err(bad_call(trap, Misuse::OddTarget(self.call.resume_at)));
            }
            Ok(()) | Err(Abort::Error(_)) => {}
            Err(Abort::Misuse(misuse)) => return Err(bad_call(trap, misuse)),
            Err(Abort::Fault(kind)) => return Err(*kind),
        }
        if std::mem::take(&mut self.call.price.is_estimate) {
            self.estimated.insert(trap);
        }
        self.machine.cpu_mut().jump(self.call.resume_at);
        Ok(trap)
    }

    #[inline]
    fn enter_by_trap(&mut self, trap: Trap, return_address: Address) -> Outcome {
        (self.call.next_argument, self.call.resume_at) = (self.sp(), return_address);
        self.check_trap()?;
        if let Some(function) = trap.library_function() {
            self.charge_instead(Term::LibraryDispatch);
            let function = traps::library_function(self, function)?;
            self.spoil_scratch_registers();
            self.registers().set_d(2, RUBBISH);
            self.call_guest(function, return_address)
        } else if let Some(&patch) = self.patches.get(&trap) {
            self.charge_instead(Term::SystemDispatch);
            self.call_guest(patch, return_address)
        } else {
            self.perform(trap)
        }
    }

    /// As the real dispatcher does, so that code which passes values in them fails here too.
    fn spoil_scratch_registers(&mut self) {
        (0..2).for_each(|number| self.registers().set_d(number, RUBBISH));
        (0..2).for_each(|number| self.registers().set_a(number, RUBBISH));
    }

    /// The guest has called the address that `SysGetTrapAddress` gave it.
    fn enter_as_subroutine(&mut self, trap: Trap) -> Outcome {
        self.uncounted_instructions += 1;
        self.call.resume_at = self.load(self.sp())?;
        let arguments = self.sp() + 4;
        self.call.next_argument = arguments;
        self.registers().set_a(7, arguments.0);
        let outcome = self.perform(trap);
        let (cost, saved) = (&mut self.call.price.cost, self.costs.term(Term::SystemDispatch).cost);
        *cost = Cost {
            clocks: cost.clocks.saturating_sub(saved.clocks),
            rom_cycles: cost.rom_cycles.saturating_sub(saved.rom_cycles),
            ram_cycles: cost.ram_cycles.saturating_sub(saved.ram_cycles),
        };
        outcome
    }

    #[inline]
    fn perform(&mut self, trap: Trap) -> Outcome {
        let Some(slot) = &SLOTS[trap.index()] else {
            return Err(FaultKind::UnknownTrap(trap).into());
        };
        slot.reads_a5_since.map_or(Ok(()), |since| self.check_a5(since))?;
        if self.runs_application() {
            self.spoil_scratch_registers();
        }
        self.call.price = self.costs.call(trap);
        let outcome = (slot.handler)(self);
        if self.heaps.visited > 0 {
            let chunks = std::mem::take(&mut self.heaps.visited);
            self.charge(Term::ChunkVisited, chunks);
        }
        if let Some(rules) = slot.last_error {
            self.store.last_error =
                rules[self.version() as usize].after(&outcome, self.store.last_error);
        }
        outcome
    }
}
