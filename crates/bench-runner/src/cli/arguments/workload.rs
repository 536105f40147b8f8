//! The arguments of the commands that look into a run of either `run` or `exec`.

use std::path::{Path, PathBuf};

use bench_measure::device::{Platform, RomFile};
use bench_measure::guest::Phase;
use bench_measure::request::Benchmark;
use bench_measure::run::{Invocation, Program, Workload};
use clap::{ArgGroup, Args, ValueEnum};

use super::benchmark::{BenchmarkArgs, Entries, is_built_in};
use super::combinations::only;
use super::gate::Take;
use super::interaction::{InteractionArgs, check_screenshots};
use crate::cli::error::{Result, UsageError};

/// What `run` or `exec` takes.
#[derive(Args, Debug)]
#[command(group(ArgGroup::new("real_os").args(["rom", "gate"]).multiple(true)))]
#[command(group(ArgGroup::new("any_steps").args(["scripts", "gate"]).multiple(true)))]
pub(crate) struct WorkloadArgs {
    #[command(flatten)]
    pub(crate) benchmark: BenchmarkArgs,

    /// With --rom, follow each OS call into the routines below it
    #[arg(long, requires = "real_os", help_heading = "Device")]
    open_os: bool,

    #[command(flatten)]
    interaction: InteractionArgs,

    /// Look at this step of --do alone, counted from 1
    #[arg(long, value_name = "N", requires = "any_steps", help_heading = "Steps under a ROM")]
    step: Option<usize>,
}

impl WorkloadArgs {
    /// Every combination for these names, which may also be programs.
    pub(crate) fn workloads_of(&self, names: &[PathBuf], take: Take) -> Result<Vec<Workload>> {
        if let Some(entries) = self.benchmark.entries(names, take)? {
            return self.workloads_from(entries);
        }
        let mut workloads = Vec::new();
        for names in names.chunk_by(|a, b| program(a).is_none() && program(b).is_none()) {
            match program(&names[0]) {
                Some(program) => {
                    let invocations = self.invocations(&names[0], &program)?;
                    workloads.extend(invocations.into_iter().map(Workload::from));
                }
                None => {
                    workloads.extend(self.benchmarks_of(names)?.into_iter().map(Workload::from))
                }
            }
        }
        Ok(workloads)
    }

    /// For a command that takes one at a time.
    pub(crate) fn workload(&self, command: &'static str) -> Result<Workload> {
        only(self.workloads_of(&self.benchmark.names, Take::First)?, command)
    }

    pub(crate) fn benchmarks_of(&self, names: &[PathBuf]) -> Result<Vec<Benchmark>> {
        self.watched(self.benchmark.benchmarks_of(names)?)
    }

    fn workloads_from(&self, entries: Entries) -> Result<Vec<Workload>> {
        let mut workloads = Vec::new();
        if !entries.benchmarks.is_empty() {
            workloads.extend(self.watched(entries.benchmarks)?.into_iter().map(Workload::from));
        }
        let runs = entries.programs.len();
        for entry in entries.programs {
            let interaction = self.interaction.over(&entry.interaction, self.benchmark.files())?;
            check_screenshots(&interaction, runs)?;
            let invocation = Invocation::new(entry.program, entry.platform);
            workloads.push(self.watched_program(invocation.with_interaction(interaction))?.into());
        }
        Ok(workloads)
    }

    fn watched_program(&self, mut invocation: Invocation) -> Result<Invocation> {
        (invocation.platform.settings.opens_os_calls, invocation.timed_step) =
            (self.open_os, self.step);
        invocation.check().map_err(bench_measure::error::Error::from)?;
        Ok(invocation)
    }

    fn watched(&self, mut benchmarks: Vec<Benchmark>) -> Result<Vec<Benchmark>> {
        if let Some(flag) = self.interaction.flag().or(self.step.map(|_| "--step")) {
            return Err(UsageError::FlagForApplications(flag).into());
        }
        for benchmark in &mut benchmarks {
            benchmark.platform.settings.opens_os_calls = self.open_os;
        }
        Ok(benchmarks)
    }

    /// Whether any flag was given that bears on a run.
    pub(crate) fn shapes_a_run(&self) -> bool {
        self.benchmark.benchmark_flag().or(self.interaction.flag()).is_some()
            || self.benchmark.platform.names_a_machine()
    }

    fn invocations(&self, name: &Path, program: &Program) -> Result<Vec<Invocation>> {
        if let Some(flag) = self.benchmark.flag_foreign_to_programs() {
            return Err(UsageError::FlagForProgram { program: name.to_owned(), flag }.into());
        }
        let interaction = self.interaction.interaction([], self.benchmark.files())?;
        let platforms = self.benchmark.platform.platforms()?;
        let programs = self.benchmark.names.iter().filter(|name| self::program(name).is_some());
        check_screenshots(&interaction, platforms.len() * programs.count())?;
        let rom = self.benchmark.rom.as_deref().map(RomFile::read).transpose()?;
        let invocation = |platform| {
            let platform = Platform { rom: rom.clone(), ..platform };
            self.watched_program(
                Invocation::new(program.clone(), platform).with_interaction(interaction.clone()),
            )
        };
        platforms.into_iter().map(invocation).collect()
    }
}

pub(crate) fn is_program(name: &Path) -> bool {
    program(name).is_some()
}

fn program(name: &Path) -> Option<Program> {
    (!is_built_in(name) && name.is_file()).then(|| Program::from_file(name).ok()).flatten()
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum PhaseName {
    Setup,
    Bulk,
}

#[derive(Args, Debug)]
pub(crate) struct PhaseArgs {
    /// Look at the library's key set-up alone, or at its other work
    #[arg(long, value_enum, ignore_case = true)]
    phase: Option<PhaseName>,
}

impl PhaseArgs {
    pub(crate) fn phase(&self) -> Option<Phase> {
        self.phase.map(|name| match name {
            PhaseName::Setup => Phase::Setup,
            PhaseName::Bulk => Phase::Bulk,
        })
    }
}

#[derive(Args, Debug)]
pub(crate) struct TopArgs {
    /// How many rows to show; 0 for all
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
}

impl TopArgs {
    pub(crate) fn rows(&self) -> usize {
        if self.top == 0 { usize::MAX } else { self.top }
    }
}
