//! A program or an application with its device, its files and its steps: what `exec` runs.

use std::time::Duration;

use palmos_hle::Action;

use super::memory;
use super::monitor::{Milestone, Monitor, NoMonitor};
use super::operator::{Operated, Operator};
use super::program::Program;
use super::session::Session;
use crate::device::Platform;
use crate::error::{RequestError, Result};
use crate::request::{Interaction, Step};
use crate::results::{Execution, Span, TakenStep, WhatIf};

/// An application that polls for input never sleeps. It has this long to start before the first
/// input, and this long to do its work if there are no steps.
const POLLING_AT_START: Duration = Duration::from_secs(2);
const POLLING_WITHOUT_STEPS: Duration = Duration::from_secs(30);

/// One run of a program or an application.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub program: Program,
    /// The device, with its ROM and the files to install.
    pub platform: Platform,
    /// What is done to an application under a ROM.
    pub interaction: Interaction,
    /// The one step that a [`Monitor`] is to time, counted from 1, in place of the whole run.
    pub timed_step: Option<usize>,
    saves_screenshots: bool,
}

impl Invocation {
    /// A run without steps.
    pub fn new(program: Program, platform: Platform) -> Self {
        let interaction = Interaction::default();
        Self { program, platform, interaction, timed_step: None, saves_screenshots: true }
    }

    /// The same run, with these steps.
    pub fn with_interaction(self, interaction: Interaction) -> Self {
        Self { interaction, ..self }
    }

    /// The same run, which writes no file: for all but one of several runs.
    pub fn without_screenshots(&self) -> Self {
        Self { saves_screenshots: false, ..self.clone() }
    }

    /// Fails if its parts do not go together.
    pub fn check(&self) -> Result<(), RequestError> {
        let Interaction { steps, screenshot, .. } = &self.interaction;
        let is_worked = !steps.is_empty() || screenshot.is_some();
        let has_rom = self.platform.rom.is_some();
        if !self.program.is_application() && (has_rom || is_worked) {
            Err(RequestError::RomForProgram(self.program.name()))
        } else if is_worked && !has_rom {
            Err(RequestError::StepsWithoutRom)
        } else if let Some(step) = self.timed_step.filter(|step| !(1..=steps.len()).contains(step))
        {
            Err(RequestError::NoSuchStep { step, count: steps.len() })
        } else {
            Ok(())
        }
    }

    /// Runs it on a fresh device, until the last step or until it returns.
    pub fn execute(&self, monitor: &mut dyn Monitor) -> Result<Execution> {
        self.check()?;
        let run_once = |platform: &_, monitor: &mut dyn Monitor| self.run_once(platform, monitor);
        let (mut execution, misfit) = match self.program.image() {
            Some(image) => memory::program::run(
                &self.program.name(),
                image,
                &self.platform,
                monitor,
                run_once,
            )?,
            None => (run_once(&self.platform, monitor)?, None),
        };
        execution.fits_palm = misfit.is_none();
        execution.fits_palm_reason = misfit.map(|misfit| misfit.to_string());
        if let Some(hardware) = self.platform.what_if {
            let real = Self { platform: self.platform.real(), ..self.without_screenshots() };
            let real = real.execute(&mut NoMonitor)?;
            execution.what_if = Some(WhatIf::comparing(hardware, real.cycles, execution.cycles));
        }
        Ok(execution)
    }

    fn run_once(&self, platform: &Platform, monitor: &mut dyn Monitor) -> Result<Execution> {
        let mut session =
            Session::start(&self.program, platform, self.cycle_limit(platform), monitor)?;
        let start = session.counters();
        if self.timed_step.is_none() {
            session.mark(Milestone::TimerStarted);
        }
        let (start_up, steps) = match self.platform.rom {
            Some(_) => self.work(&mut session)?,
            None => session.run_to_end().map(|()| (None, Vec::new()))?,
        };
        match self.timed_step {
            None => session.mark(Milestone::TimerStopped),
            Some(step) if step > steps.len() => return Err(session.ended_before(step)),
            Some(_) => {}
        }

        let Span { cycles, instructions, breakdown } = session.span_since(&start);
        let machine = &platform.settings.machine;
        let system = session.system();
        Ok(Execution {
            what_if: None,
            program: self.program.name(),
            device: machine.device.name().to_owned(),
            clock_hz: machine.clock.0,
            cycles,
            instructions,
            seconds: cycles as f64 / f64::from(machine.clock.0),
            d0: session.result().unwrap_or(0),
            still_running: session.result().is_none(),
            output: system.output(),
            breakdown,
            start_up,
            steps,
            stack_bytes: system.peaks().stack_bytes,
            heap_bytes: system.peaks().heap_bytes,
            fits_palm: true,
            fits_palm_reason: None,
            estimated_costs: system.estimated_costs().into_iter().map(String::from).collect(),
            image_sha256: self.program.sha256().to_owned(),
            os_rom_sha256: self.platform.rom.as_ref().map(|file| file.sha256.clone()),
            version: bench_io::VERSION.to_owned(),
        })
    }

    /// By default, the steps' own time comes on top of the usual limit.
    fn cycle_limit(&self, platform: &Platform) -> u64 {
        let clock = f64::from(platform.settings.machine.clock.0);
        let steps = (self.interaction.longest().as_secs_f64() * clock) as u64;
        platform.max_cycles.unwrap_or(steps.saturating_add(Program::DEFAULT_MAX_CYCLES))
    }

    /// The last screenshot is taken after a failure too, since it often shows the cause.
    fn work(&self, session: &mut Session) -> Result<(Option<Span>, Vec<TakenStep>)> {
        let mut operator = Operator::new(self.interaction.step_limit);
        let taken = self
            .start_up(session)
            .and_then(|start_up| Ok((start_up, self.take_steps(&mut operator, session)?)));
        let path = self.interaction.screenshot.as_ref().filter(|_| self.saves_screenshots);
        let saved = path.map(|path| operator.save_screen(path, session));
        taken.and_then(|taken| saved.transpose().map(|_| taken))
    }

    /// Lets the application start, unless the first step is itself a wait.
    fn start_up(&self, session: &mut Session) -> Result<Option<Span>> {
        let (polling, limit) = match self.interaction.steps.first() {
            Some(Step::Wait(_) | Step::Until(_)) => return Ok(None),
            Some(_) => (POLLING_AT_START, self.interaction.step_limit),
            None => (POLLING_WITHOUT_STEPS, Duration::MAX),
        };
        let start = session.counters();
        session.perform(Action::AwaitRest { polling }, limit)?;
        Ok((!self.interaction.steps.is_empty()).then(|| session.span_since(&start)))
    }

    /// Once the application has ended, it takes no input, but what it has drawn is still there.
    fn take_steps(&self, operator: &mut Operator, session: &mut Session) -> Result<Vec<TakenStep>> {
        let mut taken = Vec::new();
        for (step, number) in self.interaction.steps.iter().zip(1..) {
            if session.result().is_some() && step.is_input() {
                break;
            }
            let (start, is_timed) = (session.counters(), self.timed_step == Some(number));
            if is_timed {
                session.mark(Milestone::TimerStarted);
            }
            session.step = step.to_string();
            if self.saves_screenshots || !matches!(step, Step::Screenshot(_)) {
                operator.take(step, session)?;
            }
            if is_timed {
                session.mark(Milestone::TimerStopped);
            }
            taken.push(TakenStep { step: step.to_string(), span: session.span_since(&start) });
        }
        Ok(taken)
    }
}

impl Program {
    /// Runs it on a fresh device, without steps.
    pub fn execute(&self, platform: &Platform, monitor: &mut dyn Monitor) -> Result<Execution> {
        Invocation::new(self.clone(), platform.clone()).execute(monitor)
    }
}
