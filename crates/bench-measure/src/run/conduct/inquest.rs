//! Finds the instruction by which a call broke a rule.

use emu_core::{Address, Clocks};
use mc68ez328::FLASH_BASE;
use palmos_hle::System;

use super::convention::{Convention, PRESERVED, preserved};
use super::guards::Guards;
use super::walk::{Walk, last_slice};
use crate::error::{Crash, CrashCause, Misconduct, Trespass};
use crate::symbols::{Module, Symbols};

/// A call that went wrong, to be made again.
pub(in crate::run) struct Inquest<'a> {
    pub(in crate::run) guest: &'a str,
    pub(in crate::run) call: &'a str,
    /// The system as the call began, or as it last went on after asking something of the host.
    pub(in crate::run) start: System,
    /// When it ended or was stopped.
    pub(in crate::run) end: Clocks,
    pub(in crate::run) symbols: Symbols,
    pub(in crate::run) driver: Module,
}

impl Inquest<'_> {
    /// The first write to guarded memory. `None` if the guest is not to blame.
    pub(super) fn stray_write(&self, guards: &Guards) -> Option<Crash> {
        let is_damaged = |system: &System| guards.damage(system).is_some();
        let mut walk = last_slice(&self.start, self.end, |_| false, is_damaged);
        loop {
            let pc = walk.step()?.pc;
            if let Some(address) = guards.damage(&walk.system) {
                let misconduct = guards.judge(address, &walk.system)?;
                return (!self.driver.holds(pc)).then(|| self.blame(&walk, pc, misconduct));
            }
        }
    }

    /// The last write to a byte of the heap's own, which the system has found damaged.
    pub(super) fn heap_damage(&self, address: Address) -> Option<Crash> {
        let byte = |system: &System| system.read(address, 1).ok().map(|bytes| bytes[0]);
        let mut last = byte(&self.start);
        let has_changed = |system: &System| std::mem::replace(&mut last, byte(system)) != last;
        let mut walk = last_slice(&self.start, self.end, has_changed, |_| false);
        let (mut last, mut crash) = (byte(&walk.system), None);
        while let Some(step) = walk.step() {
            if std::mem::replace(&mut last, byte(&walk.system)) != last {
                let misconduct = Misconduct::Write { address, trespass: Trespass::ChunkHeader };
                crash = Some(self.blame(&walk, step.pc, misconduct));
            }
        }
        crash
    }

    /// A return with the wrong registers or to the wrong place, if there is one.
    pub(super) fn bad_return(&self, convention: &Convention) -> Option<Crash> {
        let has_left = |system: &System| {
            let pc = system.registers().pc();
            !self.is_code(pc) || self.driver.holds(pc)
        };
        let mut walk = last_slice(&self.start, self.end, |_| false, has_left);
        let mut writers = [None; PRESERVED.len()];
        let mut imbalance = None;
        loop {
            let (pc, before) = (walk.system.registers().pc(), preserved(walk.system.registers()));
            let expected = walk.frames.last().map(|frame| frame.return_address);
            if let Some(target) = walk.next_return()
                && Some(target) != expected
                && !self.is_code(target)
            {
                return imbalance.or_else(|| Some(self.wild_return(&walk, target)));
            }

            let step = walk.step()?;
            let registers = walk.system.registers();
            let after = preserved(registers);
            (0..after.len()).filter(|&i| after[i] != before[i]).for_each(|i| writers[i] = Some(pc));
            // Assembly may have its own conventions, so this alone is no fault.
            if let Some(frame) = step.left.filter(|frame| frame.sp + 4 != registers.sp()) {
                let excess = i64::from(registers.sp().0) - i64::from(frame.sp.0) - 4;
                imbalance = Some(self.blame(&walk, pc, Misconduct::StackPointer { excess }));
            }
            if self.driver.holds(registers.pc()) && !self.driver.holds(pc) {
                let culprit = convention.changed(registers).find_map(|i| writers[i]).unwrap_or(pc);
                return Some(self.blame(&walk, culprit, convention.breach(registers)?));
            }
        }
    }

    fn wild_return(&self, walk: &Walk, target: Address) -> Crash {
        let registers = walk.system.registers();
        let misconduct = match walk.frames.last() {
            Some(frame) if frame.sp == registers.sp() => Misconduct::ReturnAddress(target),
            Some(frame) => Misconduct::StackPointer {
                excess: i64::from(registers.sp().0) - i64::from(frame.sp.0),
            },
            None => Misconduct::WildReturn(target),
        };
        self.blame(walk, registers.pc(), misconduct)
    }

    fn is_code(&self, address: Address) -> bool {
        let is_in_flash = |offset| (offset as usize) < self.start.machine().flash().len();
        self.symbols.module_at(address).is_some()
            || address.0.checked_sub(FLASH_BASE.0).is_some_and(is_in_flash)
    }

    fn blame(&self, walk: &Walk, pc: Address, misconduct: Misconduct) -> Crash {
        const CALLERS_SHOWN: usize = 3;
        let cause = CrashCause::Misconduct { call: self.call.to_owned(), misconduct };
        let sites = walk.frames.iter().rev().filter(|frame| !self.driver.holds(frame.site));
        let callers = sites.filter_map(|frame| self.symbols.describe(frame.site));
        let callers = callers.filter(|place| !place.starts_with("library_")).take(CALLERS_SHOWN);
        Crash {
            callers: callers.collect(),
            ..self.symbols.crash(&walk.system, self.guest, pc, cause)
        }
    }
}
