//! Applies the rules of a call to each call of a run, and names the instruction that breaks one.

use emu_core::{Address, Registers};
use palmos_hle::{FaultKind, System};

use super::convention::Convention;
use super::guards::Guards;
use super::inquest::Inquest;
use crate::driver::Script;
use crate::error::{Crash, CrashCause};
use crate::guest::Call;
use crate::request::Job;

/// The first calls of a run are watched for writes below their stack pointer, which slows the JIT.
const CALLS_WITH_PAINTED_STACK: u64 = 32;

#[derive(Default)]
pub(in crate::run) struct Referee<'a> {
    /// The real Palm OS has its own use for the bytes around a chunk, so there are none under it.
    guards: Option<Guards<'a>>,
    convention: Convention,
    /// How many calls have begun.
    calls: u64,
}

impl<'a> Referee<'a> {
    /// For a driver that has allocated the buffers of the script at `base`.
    pub(in crate::run) fn new(
        job: &'a Job,
        script: &Script,
        base: Address,
        system: &mut System,
    ) -> Self {
        let is_hle = job.platform.rom.is_none();
        let guards = is_hle.then(|| Guards::new(&job.binding, script, base, system)).flatten();
        Self { guards, ..Self::default() }
    }

    /// Readies the system for a call. Returns whether its own lowest stack pointer is needed.
    pub(in crate::run) fn prepare(&mut self, job: &Job, system: &mut System) -> bool {
        self.calls += 1;
        let is_foreign = job.binding.code.image.is_none();
        self.convention = Convention::enter(registers(system), is_foreign);
        let guards = self.guards.as_mut().filter(|_| self.calls <= CALLS_WITH_PAINTED_STACK);
        guards.map(|guards| guards.paint_stack(system)).is_some()
    }

    /// The call is about to begin, on `length` bytes of the message.
    pub(in crate::run) fn enter(&mut self, call: &Call, length: u32, system: &System) {
        if let Some(guards) = &mut self.guards {
            guards.set(call, length, &self.convention, system);
        }
    }

    /// Whether the call, which has returned, seems to have broken a rule.
    pub(in crate::run) fn suspects(&mut self, lowest_sp: u32, system: &System) -> bool {
        self.guards.iter_mut().for_each(|guards| guards.close_stack(lowest_sp));
        self.damage(system).is_some() || self.breach(system, "").is_some()
    }

    /// The call has kept the rules.
    pub(in crate::run) fn leave(&self, system: &mut System) {
        self.convention.leave(registers(system));
    }

    /// What the registers of a call that has returned show.
    pub(in crate::run) fn breach(&self, system: &System, call: &str) -> Option<CrashCause> {
        let misconduct = self.convention.breach(system.registers())?;
        Some(CrashCause::Misconduct { call: call.to_owned(), misconduct })
    }

    /// The rule that the call has broken, if any. `system` is as it left it, with or without a fault.
    pub(in crate::run) fn rule(
        &mut self,
        inquest: &Inquest,
        system: &System,
        fault: Option<&FaultKind>,
    ) -> Option<Crash> {
        if let Some((address, guards)) = self.damage(system).zip(self.guards.as_mut()) {
            match inquest.stray_write(guards) {
                // Whatever is executed after a bad return may write anywhere.
                Some(crash) if crash.place.is_none() => {
                    return inquest.bad_return(&self.convention).or(Some(crash));
                }
                Some(crash) => return Some(crash),
                None => guards.excuse(address),
            }
        }
        match fault {
            Some(&FaultKind::HeapDamaged(address)) => inquest.heap_damage(address),
            _ => inquest.bad_return(&self.convention),
        }
    }

    pub(in crate::run) fn damage(&self, system: &System) -> Option<Address> {
        self.guards.as_ref()?.damage(system)
    }
}

fn registers(system: &mut System) -> &mut Registers {
    &mut system.machine_mut().cpu_mut().registers
}
