//! Shows a [`Witness`] what happens while the timer runs, with each clock of the CPU in exactly one
//! event. Refresh, LCD DMA and idle time belong to no event.

mod sites;

use emu_core::{Address, Backplane, Clocks, Registers};
use mc68ez328::Breakdown;
use palmos_hle::{Event, Fault, System, Trap};

use crate::guest::{Phase, Section};
use crate::measure::{Mark, Monitor};
use crate::subject::{Ending, Subject};
use crate::symbols::Symbols;
use crate::{Error, Result};

pub(crate) use sites::{Code, Site, Sites};

/// How long the system runs before a witness is asked whether it has had enough.
const SLICE: Clocks = Clocks(1 << 18);

/// An instruction that has ended.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step<'a> {
    pub(crate) address: Address,
    /// With wait states. A system call's `TRAP` has none.
    pub(crate) clocks: u64,
    /// As it left them.
    pub(crate) registers: &'a Registers,
    pub(crate) backplane: &'a Backplane,
}

pub(crate) trait Witness {
    /// The code is in place. It may be said again, but not after the first instruction.
    fn loaded(&mut self, symbols: &Symbols, system: &mut System);

    /// The timer has started, or the phase has begun, perhaps not for the first time.
    fn begin(&mut self, _system: &mut System) {}

    fn end(&mut self, _system: &mut System) {}

    fn instruction(&mut self, step: Step);

    fn os_call(&mut self, caller: Address, trap: Trap, clocks: u64);

    fn interrupt(&mut self, _clocks: u64) {}

    /// Called between slices of the run. `false` gives it up.
    fn goes_on(&mut self, _system: &mut System) -> bool {
        true
    }
}

/// The machine's own account of the time that was watched.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Totals {
    pub(crate) breakdown: Breakdown,
    pub(crate) instructions: u64,
}

/// Runs `subject`, showing `witness` all of the timed work or one phase of it.
pub(crate) fn watch<W: Witness>(
    subject: &Subject,
    phase: Option<Phase>,
    witness: &mut W,
    progress: &mut dyn Monitor,
) -> Result<(Ending, Totals)> {
    if phase.is_some() && matches!(subject, Subject::Program(..)) {
        return Err(Error::Usage("a program has no phases; leave out --phase".into()));
    }
    let mut watch = Watch {
        witness,
        progress,
        phase,
        opened: None,
        is_in_other_call: false,
        totals: Totals::default(),
        accounted: 0,
        held: Vec::new(),
    };
    Ok((subject.run(&mut watch)?, watch.totals))
}

/// An event that cannot be shown until it is known what follows.
#[derive(Debug)]
enum Held {
    /// An instruction that raised an exception at once. It may only be a way to reach the host.
    Raised(Address, Registers),
    /// If it is a `TimGetTicks`, its time comes after the mark that it causes.
    OsCall(Address, Trap, u64),
    Interrupt(u64),
}

struct Watch<'a, W> {
    witness: &'a mut W,
    progress: &'a mut dyn Monitor,
    phase: Option<Phase>,
    /// The counters when the present span began; `None` between spans.
    opened: Option<Totals>,
    /// A library call outside all spans runs at full speed.
    is_in_other_call: bool,
    totals: Totals,
    /// The CPU's time up to which there have been events.
    accounted: u64,
    held: Vec<Held>,
}

impl<W: Witness> Watch<'_, W> {
    fn open(&mut self, system: &mut System) {
        self.witness.begin(system);
        self.opened =
            Some(Totals { breakdown: system.breakdown(), instructions: system.instructions() });
    }

    fn close(&mut self, system: &mut System) {
        if let Some(start) = self.opened.take() {
            self.witness.end(system);
            self.totals.breakdown = self.totals.breakdown + (system.breakdown() - start.breakdown);
            self.totals.instructions += system.instructions() - start.instructions;
        }
    }

    /// Shows the first `count` events that are held.
    #[inline(never)]
    fn release(&mut self, count: usize, backplane: &Backplane) {
        for event in self.held.drain(..count).filter(|_| self.opened.is_some()) {
            match event {
                Held::Raised(address, ref registers) => {
                    self.witness.instruction(Step { address, clocks: 0, registers, backplane });
                }
                Held::OsCall(caller, trap, clocks) => self.witness.os_call(caller, trap, clocks),
                Held::Interrupt(clocks) => self.witness.interrupt(clocks),
            }
        }
    }

    #[inline(never)]
    fn hold_raised(&mut self, address: Address, registers: &Registers) {
        self.held.push(Held::Raised(address, registers.clone()));
    }
}

impl<W: Witness> emu_core::Observer for Watch<'_, W> {
    fn instruction(&mut self, address: Address, registers: &Registers, backplane: &Backplane) {
        let now = backplane.timeline.now().0;
        // Between spans the difference may be anything, as not all is observed there.
        let clocks = now.wrapping_sub(std::mem::replace(&mut self.accounted, now));
        if !self.held.is_empty() {
            self.release(self.held.len(), backplane);
        }
        if clocks == 0 {
            self.hold_raised(address, registers);
        } else if self.opened.is_some() {
            self.witness.instruction(Step { address, clocks, registers, backplane });
        }
    }
}

impl<W: Witness> palmos_hle::Observer for Watch<'_, W> {
    fn os_call(&mut self, caller: Address, trap: Trap, clocks: Clocks) {
        self.accounted += clocks.0;
        self.held.push(Held::OsCall(caller, trap, clocks.0));
    }

    fn interrupt(&mut self, clocks: Clocks) {
        self.accounted += clocks.0;
        self.held.push(Held::Interrupt(clocks.0));
    }
}

impl<W: Witness> Monitor for Watch<'_, W> {
    fn advance(&mut self, system: &mut System, deadline: Clocks) -> Option<Result<Event, Fault>> {
        self.release(self.held.len(), backplane(system));
        if self.is_in_other_call {
            return Some(system.run(deadline));
        } else if !self.witness.goes_on(system) {
            return None;
        }
        let event = system.run_observed(deadline.min(system.now() + SLICE), self);
        let kept = match event {
            Ok(Event::HostCall | Event::Exited(_)) => {
                self.held.pop_if(|last| matches!(last, Held::Raised(..)));
                None
            }
            Ok(Event::Ticks(_)) => self.held.iter().rposition(|it| matches!(it, Held::OsCall(..))),
            _ => None,
        };
        self.release(kept.unwrap_or(self.held.len()), backplane(system));
        Some(event)
    }

    fn mark(&mut self, mark: Mark, system: &mut System) {
        match (mark, self.phase) {
            (Mark::Loaded(symbols), _) => {
                self.accounted = backplane(system).timeline.now().0;
                self.witness.loaded(symbols, system);
            }
            (Mark::TimerStarted, None) => self.open(system),
            (Mark::Entering(call), Some(phase))
                if (call.section, call.phase) == (Section::Timed, phase) =>
            {
                self.open(system);
            }
            (Mark::TimerStopped, None) | (Mark::Left, Some(_)) => self.close(system),
            _ => {}
        }
        self.is_in_other_call = matches!(mark, Mark::Entering(_)) && self.opened.is_none();
    }

    fn progress(&mut self, done: f64) {
        self.progress.progress(done);
    }
}

fn backplane(system: &System) -> &Backplane {
    &system.machine().cpu().backplane
}
