//! A program or an application that is running, under a monitor.

use std::time::Duration;

use emu_core::{Address, Clocks};
use mc68ez328::{Machine, Picture};
use palmos_hle::{Action, BootError, Event, Fault, FaultKind, System};

use super::monitor::{Milestone, Monitor};
use super::operator::{ActionEnd, Operated};
use super::program::Program;
use super::samples::Counters;
use crate::device::Platform;
use crate::error::{Crash, CrashCause, Error, Result, RunError, last_lines};
use crate::error::{StepFailure, StepProblem};
use crate::results::Span;
use crate::symbols::Symbols;

pub(super) struct Session<'a> {
    program: &'a Program,
    system: System,
    symbols: Symbols,
    monitor: &'a mut dyn Monitor,
    cycle_limit: u64,
    deadline: Clocks,
    /// D0, once it has returned.
    result: Option<u32>,
    /// The step that is being taken, for messages.
    pub(super) step: String,
}

impl<'a> Session<'a> {
    /// A fresh device, about to run the program's first instruction.
    pub(super) fn start(
        program: &'a Program,
        platform: &Platform,
        cycle_limit: u64,
        monitor: &'a mut dyn Monitor,
    ) -> Result<Self> {
        let (mut system, modules) = program.start(platform)?;
        let symbols = Symbols::new(&system, modules);
        monitor.mark(Milestone::Loaded(&symbols), &mut system);
        let (deadline, step) = (system.now() + Clocks(cycle_limit), String::new());
        Ok(Self { program, system, symbols, monitor, cycle_limit, deadline, result: None, step })
    }

    pub(super) fn system(&self) -> &System {
        &self.system
    }

    pub(super) fn result(&self) -> Option<u32> {
        self.result
    }

    pub(super) fn mark(&mut self, mark: Milestone) {
        self.monitor.mark(mark, &mut self.system);
    }

    pub(super) fn counters(&self) -> Counters {
        Counters::of(&self.system, 0)
    }

    pub(super) fn span_since(&self, start: &Counters) -> Span {
        let Counters { breakdown, instructions, .. } = self.counters().since(start);
        Span { cycles: breakdown.total(), instructions, breakdown }
    }

    pub(super) fn run_to_end(&mut self) -> Result<()> {
        self.run().map(drop)
    }

    pub(super) fn ended_before(&self, step: usize) -> Error {
        RunError::EndedBeforeStep { program: self.program.name(), step }.into()
    }

    /// Runs until the program or the action in progress ends.
    fn run(&mut self) -> Result<ActionEnd> {
        while self.result.is_none() {
            match self.monitor.advance(&mut self.system, self.deadline).ok_or(Error::Stopped)? {
                Ok(Event::Exited(d0)) => self.result = Some(d0),
                Ok(Event::ActionEnded { is_done: true }) => return Ok(ActionEnd::Done),
                Ok(Event::ActionEnded { is_done: false }) => return Ok(ActionEnd::TimeUp),
                Ok(Event::Deadline) if self.system.now() >= self.deadline => {
                    let pc = self.system.registers().pc();
                    return Err(self.crash(pc, CrashCause::CycleLimit(self.cycle_limit)));
                }
                Ok(_) => {}
                Err(Fault {
                    kind: FaultKind::Action(cause @ BootError::UnknownApplication { .. }),
                    ..
                }) => {
                    let (step, problem) = (self.step.clone(), StepProblem::Refused(cause));
                    let failure = StepFailure { step, problem, output: Vec::new() };
                    return Err(RunError::Step(Box::new(failure)).into());
                }
                Err(fault) => return Err(self.crash(fault.pc, CrashCause::Fault(fault))),
            }
        }
        Ok(ActionEnd::Exited)
    }

    fn crash(&self, pc: Address, cause: CrashCause) -> Error {
        let crash = self.symbols.crash(&self.system, &self.program.name(), pc, cause);
        let (output, can_use_rom) =
            (last_lines(&self.system.output()), self.program.is_application());
        Crash { output, can_use_rom, ..crash }.into()
    }
}

impl Operated for Session<'_> {
    type Error = Error;

    fn machine(&mut self) -> &mut Machine {
        self.system.machine_mut()
    }

    fn output(&self) -> String {
        self.system.output()
    }

    fn perform(&mut self, action: Action, limit: Duration) -> Result<ActionEnd> {
        let is_launch = matches!(action, Action::Launch(_));
        if self.system.start(action, limit).map_err(Error::run)? {
            return Ok(ActionEnd::Done);
        }
        let end = self.run()?;
        if is_launch && end == ActionEnd::Done {
            // Palm OS may have moved the code while it was not locked.
            self.symbols = Symbols::new(&self.system, Vec::new());
            self.monitor.mark(Milestone::Loaded(&self.symbols), &mut self.system);
        }
        Ok(end)
    }

    fn screen_at_rest(&self, limit: Duration) -> Option<Picture> {
        let mut copy = self.system.clone();
        if copy.start(Action::AwaitRest { polling: limit }, limit) == Ok(false) {
            while copy
                .run(Clocks::NEVER)
                .is_ok_and(|event| matches!(event, Event::Ticks(_) | Event::HostCall))
            {}
        }
        copy.machine().screen()
    }
}
