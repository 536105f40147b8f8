//! Shows a [`Probe`] what happens while the timer runs, with each clock of the CPU in exactly one
//! event. Refresh, LCD DMA and idle time belong to no event.

use emu_core::{Address, Backplane, Clocks, Leg, Legs, Registers, Tally};
use mc68ez328::Breakdown;
use palmos_hle::{Event, Fault, OsWork, System, Trap};

use crate::error::{RequestError, Result};
use crate::guest::{Phase, Section};
use crate::run::{Milestone, Monitor, RunResult, Workload};
use crate::symbols::Symbols;

/// How long the system runs before a probe is asked whether it has had enough.
const SLICE: Clocks = Clocks(1 << 18);

/// An instruction that has ended.
#[derive(Clone, Copy, Debug)]
pub struct Retired<'a> {
    pub address: Address,
    /// With wait states. A system call's `TRAP` has none.
    pub clocks: u64,
    /// As it left them.
    pub registers: &'a Registers,
    pub backplane: &'a Backplane,
}

/// What is told of each instruction, OS call and interrupt while the timer runs.
pub trait Probe {
    /// The code is in place. It may be said again before the first instruction, and as another
    /// application is launched.
    fn loaded(&mut self, symbols: &Symbols, system: &mut System);

    /// The timer has started, or the phase has begun, perhaps not for the first time.
    fn begin(&mut self, _system: &mut System) {}

    fn end(&mut self, _system: &mut System) {}

    fn instruction(&mut self, step: Retired);

    /// Whether hot code may run translated. It is then shown in legs as it runs, and in tallies
    /// before each [`end`](Self::end), in place of its instructions.
    const TAKES_LEGS: bool = false;

    /// Whether a leg must end between two instructions, which have both been shown.
    fn ends_leg(&mut self, _last: Address, _next: Address) -> bool {
        false
    }

    fn leg(&mut self, _leg: Leg, _backplane: &Backplane) {}

    fn tally(&mut self, _tally: Tally, _backplane: &Backplane) {}

    fn os_call(&mut self, caller: Address, trap: Trap, clocks: u64);

    /// Under a ROM, a call may come in several stretches.
    fn os_work(&mut self, work: OsWork) {
        self.os_call(work.caller, work.trap, work.clocks.0);
    }

    fn interrupt(&mut self, _clocks: u64) {}

    /// Called between slices of the run. `false` gives it up.
    fn should_continue(&mut self, _system: &mut System) -> bool {
        true
    }
}

/// The machine's own account of the time that was watched.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub breakdown: Breakdown,
    pub instructions: u64,
}

/// Runs `workload`, showing `probe` all of the timed work or one phase of it.
pub fn run_instrumented<P: Probe>(
    workload: &Workload,
    phase: Option<Phase>,
    probe: &mut P,
    progress: &mut dyn Monitor,
) -> Result<(RunResult, Totals)> {
    if phase.is_some() && matches!(workload, Workload::Program(..)) {
        return Err(RequestError::PhaseOfProgram.into());
    }
    let mut instrumenter = Instrumenter {
        probe,
        progress,
        phase,
        opened: None,
        is_in_other_call: false,
        totals: Totals::default(),
        accounted: 0,
        pending: Vec::new(),
    };
    Ok((workload.run(&mut instrumenter)?, instrumenter.totals))
}

/// An event that cannot be shown until it is known what follows.
#[derive(Debug)]
enum PendingEvent {
    /// An instruction that raised an exception at once. It may only be a way to reach the host.
    Raised(Address, Registers),
    /// If it is a `TimGetTicks`, its time comes after the mark that it causes.
    OsCall(Address, Trap, u64),
    OsWork(OsWork),
    Interrupt(u64),
}

struct Instrumenter<'a, P> {
    probe: &'a mut P,
    progress: &'a mut dyn Monitor,
    phase: Option<Phase>,
    /// The counters when the present span began; `None` between spans.
    opened: Option<Totals>,
    /// A library call outside all spans runs at full speed.
    is_in_other_call: bool,
    totals: Totals,
    /// The CPU's time up to which there have been events.
    accounted: u64,
    pending: Vec<PendingEvent>,
}

impl<P: Probe> Instrumenter<'_, P> {
    fn open(&mut self, system: &mut System) {
        self.catch_up(system);
        self.probe.begin(system);
        self.opened =
            Some(Totals { breakdown: system.breakdown(), instructions: system.instructions() });
    }

    /// A step of `--do` may begin or end in the middle of an OS call.
    fn catch_up(&mut self, system: &mut System) {
        let held = self.pending.len();
        system.show_unfinished(self);
        if self.pending.len() > held {
            self.release(self.pending.len(), backplane(system));
        }
    }

    fn close(&mut self, system: &mut System) {
        self.catch_up(system);
        if let Some(start) = self.opened.take() {
            for tally in system.machine_mut().cpu_mut().take_tallies() {
                self.probe.tally(tally, backplane(system));
            }
            self.probe.end(system);
            self.totals.breakdown = self.totals.breakdown + (system.breakdown() - start.breakdown);
            self.totals.instructions += system.instructions() - start.instructions;
        }
    }

    /// Shows the first `count` events that are held.
    #[inline(never)]
    fn release(&mut self, count: usize, backplane: &Backplane) {
        for event in self.pending.drain(..count).filter(|_| self.opened.is_some()) {
            match event {
                PendingEvent::Raised(address, ref registers) => {
                    self.probe.instruction(Retired { address, clocks: 0, registers, backplane });
                }
                PendingEvent::OsCall(caller, trap, clocks) => {
                    self.probe.os_call(caller, trap, clocks)
                }
                PendingEvent::OsWork(work) => self.probe.os_work(work),
                PendingEvent::Interrupt(clocks) => self.probe.interrupt(clocks),
            }
        }
    }

    #[inline(never)]
    fn hold_raised(&mut self, address: Address, registers: &Registers) {
        self.pending.push(PendingEvent::Raised(address, registers.clone()));
    }
}

impl<P: Probe> emu_core::Observer for Instrumenter<'_, P> {
    fn instruction(&mut self, address: Address, registers: &Registers, backplane: &Backplane) {
        let now = backplane.timeline.now().0;
        // Between spans the difference may be anything, as not all is observed there.
        let clocks = now.wrapping_sub(std::mem::replace(&mut self.accounted, now));
        if !self.pending.is_empty() {
            self.release(self.pending.len(), backplane);
        }
        if clocks == 0 {
            self.hold_raised(address, registers);
        } else if self.opened.is_some() {
            self.probe.instruction(Retired { address, clocks, registers, backplane });
        }
    }

    fn takes_legs(&self) -> bool {
        P::TAKES_LEGS && self.opened.is_some()
    }

    fn ends_leg(&mut self, last: Address, next: Address) -> bool {
        self.probe.ends_leg(last, next)
    }

    fn legs(&mut self, legs: Legs, backplane: &Backplane) {
        self.accounted += legs.clocks();
        legs.for_each(|leg| self.probe.leg(leg, backplane));
    }
}

impl<P: Probe> palmos_hle::Observer for Instrumenter<'_, P> {
    fn os_call(&mut self, caller: Address, trap: Trap, clocks: Clocks) {
        self.accounted += clocks.0;
        self.pending.push(PendingEvent::OsCall(caller, trap, clocks.0));
    }

    fn os_work(&mut self, work: OsWork) {
        self.accounted += work.clocks.0;
        self.pending.push(PendingEvent::OsWork(work));
    }

    fn interrupt(&mut self, clocks: Clocks) {
        self.accounted += clocks.0;
        self.pending.push(PendingEvent::Interrupt(clocks.0));
    }
}

impl<P: Probe> Monitor for Instrumenter<'_, P> {
    fn advance(&mut self, system: &mut System, deadline: Clocks) -> Option<Result<Event, Fault>> {
        self.release(self.pending.len(), backplane(system));
        if self.is_in_other_call {
            return Some(system.run(deadline));
        } else if !self.probe.should_continue(system) {
            return None;
        }
        let event = system.run_observed(deadline.min(system.now() + SLICE), self);
        let kept = match event {
            Ok(Event::HostCall | Event::Exited(_)) => {
                self.pending.pop_if(|last| matches!(last, PendingEvent::Raised(..)));
                None
            }
            Ok(Event::Ticks(_)) => self.pending.iter().rposition(|event| {
                matches!(event, PendingEvent::OsCall(..) | PendingEvent::OsWork(_))
            }),
            _ => None,
        };
        self.release(kept.unwrap_or(self.pending.len()), backplane(system));
        Some(event)
    }

    fn mark(&mut self, mark: Milestone, system: &mut System) {
        match (mark, self.phase) {
            (Milestone::Loaded(symbols), _) => {
                self.accounted = backplane(system).timeline.now().0;
                self.probe.loaded(symbols, system);
            }
            (Milestone::TimerStarted, None) => self.open(system),
            (Milestone::Entering(call), Some(phase))
                if (call.section, call.phase) == (Section::Timed, phase) =>
            {
                self.open(system);
            }
            (Milestone::TimerStopped, None) | (Milestone::Left, Some(_)) => self.close(system),
            _ => {}
        }
        self.is_in_other_call = matches!(mark, Milestone::Entering(_)) && self.opened.is_none();
    }

    fn progress(&mut self, done: f64) {
        self.progress.progress(done);
    }
}

fn backplane(system: &System) -> &Backplane {
    &system.machine().cpu().backplane
}
