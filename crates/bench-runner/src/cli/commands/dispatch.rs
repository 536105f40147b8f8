//! The list of commands.

use clap::Subcommand;

use super::{
    boot, build, check, compare, completions, costs, debug, exec, explore, export, leakage, list,
    man, profile, replay, run, survey, trace,
};
use crate::cli::error::{Outcome, Result};

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    List(list::Args),
    Run(run::Args),
    Exec(exec::Args),
    Survey(survey::Args),
    Replay(replay::Args),
    Explore(explore::Args),
    Build(build::Args),
    Export(export::Args),
    Check(check::Args),
    Compare(compare::Args),
    Profile(profile::Args),
    Trace(trace::Args),
    Debug(debug::Args),
    Leakage(leakage::Args),
    Boot(boot::Args),
    Costs(costs::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    /// `program` describes the whole command line, for the commands that document it.
    pub(crate) fn execute(&self, program: fn() -> clap::Command) -> Result<Outcome> {
        match self {
            Self::List(args) => list::execute(args),
            Self::Run(args) => run::execute(args),
            Self::Exec(args) => exec::execute(args),
            Self::Survey(args) => survey::execute(args),
            Self::Replay(args) => replay::execute(args),
            Self::Explore(args) => explore::execute(args),
            Self::Build(args) => build::execute(args),
            Self::Export(args) => export::execute(args),
            Self::Check(args) => check::execute(args),
            Self::Compare(args) => compare::execute(args),
            Self::Profile(args) => profile::execute(args),
            Self::Trace(args) => trace::execute(args),
            Self::Debug(args) => debug::execute(args),
            Self::Leakage(args) => leakage::execute(args),
            Self::Boot(args) => boot::execute(args),
            Self::Costs(args) => costs::execute(args),
            Self::Completions(args) => completions::execute(args, program()),
            Self::Man(args) => man::execute(args, program()),
        }
    }
}
