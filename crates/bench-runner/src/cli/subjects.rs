//! The arguments of the commands that look into a run of either `run` or `exec`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::arguments::{BenchmarkArgs, is_built_in};
use crate::guest::Phase;
use crate::program::Program;
use crate::subject::Subject;
use crate::{Error, Result};

impl BenchmarkArgs {
    /// Every combination for these names, which may also be programs.
    pub(super) fn subjects_of(&self, names: &[PathBuf]) -> Result<Vec<Subject>> {
        let mut subjects = Vec::new();
        for names in names.chunk_by(|a, b| program(a).is_none() && program(b).is_none()) {
            let Some(program) = program(&names[0]) else {
                subjects.extend(self.benchmarks_of(names)?.into_iter().map(Subject::from));
                continue;
            };
            if let Some(flag) = self.benchmark_flag() {
                let name = names[0].display();
                return Err(Error::Usage(format!("{name} is a program, and takes no {flag}")));
            }
            let platforms = self.platform.platforms()?.into_iter();
            subjects.extend(platforms.map(|it| Subject::Program(Box::new(program.clone()), it)));
        }
        Ok(subjects)
    }

    /// For a command that takes one at a time.
    pub(super) fn subject(&self, command: &str) -> Result<Subject> {
        super::arguments::only(self.subjects_of(&self.names)?, command)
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
pub(super) struct PhaseArgs {
    /// Look at the library's key set-up alone, or at its other work
    #[arg(long, value_enum, ignore_case = true)]
    phase: Option<PhaseName>,
}

impl PhaseArgs {
    pub(super) fn phase(&self) -> Option<Phase> {
        self.phase.map(|name| match name {
            PhaseName::Setup => Phase::Setup,
            PhaseName::Bulk => Phase::Bulk,
        })
    }
}

#[derive(Args, Debug)]
pub(super) struct TopArgs {
    /// How many rows to show; 0 for all
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
}

impl TopArgs {
    pub(super) fn rows(&self) -> usize {
        if self.top == 0 { usize::MAX } else { self.top }
    }
}
