//! The arguments of the commands that look into a run of either `run` or `exec`.

use std::path::{Path, PathBuf};

use bench_measure::guest::Phase;
use bench_measure::run::{Program, Workload};
use clap::{Args, ValueEnum};

use super::benchmark::{BenchmarkArgs, is_built_in};
use super::combinations::only;
use crate::cli::error::{Result, UsageError};

impl BenchmarkArgs {
    /// Every combination for these names, which may also be programs.
    pub(crate) fn workloads_of(&self, names: &[PathBuf]) -> Result<Vec<Workload>> {
        let mut workloads = Vec::new();
        for names in names.chunk_by(|a, b| program(a).is_none() && program(b).is_none()) {
            let Some(program) = program(&names[0]) else {
                workloads.extend(self.benchmarks_of(names)?.into_iter().map(Workload::from));
                continue;
            };
            if let Some(flag) = self.benchmark_flag() {
                return Err(UsageError::FlagForProgram { program: names[0].clone(), flag }.into());
            }
            let platforms = self.platform.platforms()?.into_iter();
            workloads.extend(
                platforms.map(|platform| Workload::Program(Box::new(program.clone()), platform)),
            );
        }
        Ok(workloads)
    }

    /// For a command that takes one at a time.
    pub(crate) fn workload(&self, command: &'static str) -> Result<Workload> {
        only(self.workloads_of(&self.names)?, command)
    }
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
