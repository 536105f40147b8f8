//! The command line: one file a command, each with its `Args` and its `execute`.

pub(crate) mod arguments;
mod boot;
mod build;
mod check;
mod ci_format;
mod compare;
mod completions;
mod costs;
mod debug;
mod exec;
mod explore;
mod export;
mod leakage;
mod list;
mod man;
mod outputs;
mod profile;
mod progress;
mod replay;
mod run;
mod study;
mod subjects;
mod trace;
mod what_if;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use serde::Serialize;

use crate::report::{self, printable};
use crate::{Error, Result};

/// Counts the cycles that cryptographic code takes on an emulated Palm V, Vx, IIIx or IIIc
#[derive(Debug, Parser)]
#[command(name = "bench-runner", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "Example:
  bench-runner run ssc2 --clock 16mhz

Exit codes: 0 success, 1 error, 2 usage, 3 regression or leak found.";

#[derive(Debug, Subcommand)]
enum Command {
    List(list::Args),
    Run(run::Args),
    Exec(exec::Args),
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
    fn execute(&self) -> Result<Outcome> {
        match self {
            Self::List(args) => list::execute(args),
            Self::Run(args) => run::execute(args),
            Self::Exec(args) => exec::execute(args),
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
            Self::Completions(args) => completions::execute(args),
            Self::Man(args) => man::execute(args),
        }
    }
}

/// How a command ends when it has done its work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Success = 0,
    /// A regression or a leak.
    Found = 3,
}

/// The `bench-runner` program.
pub fn main() -> ExitCode {
    match Cli::parse_from(join_units(std::env::args_os())).command.execute() {
        Ok(outcome) => ExitCode::from(outcome as u8),
        Err(Error::Stopped) => ExitCode::SUCCESS,
        Err(error) => {
            complain(&error);
            ExitCode::from(if matches!(error, Error::Usage(_)) { 2 } else { 1 })
        }
    }
}

/// Reads `--clock 16 mhz` as if it had been quoted.
fn join_units(typed: impl Iterator<Item = OsString>) -> Vec<OsString> {
    const UNITS: [&str; 10] = ["hz", "khz", "mhz", "ghz", "b", "bytes", "kb", "kib", "mb", "mib"];
    let mut joined: Vec<OsString> = Vec::new();
    for argument in typed {
        let first = argument.to_str().and_then(|list| list.split(',').next()).unwrap_or_default();
        let is_unit = UNITS.iter().any(|unit| first.eq_ignore_ascii_case(unit));
        match &mut joined[..] {
            [.., flag, number] if is_unit && (flag == "--clock" || flag == "--size") => {
                number.push(argument);
            }
            _ => joined.push(argument),
        }
    }
    joined
}

fn complain(error: &Error) {
    note(&format!("error: {error}"));
}

/// Writes a line for the user, not for a script, to stderr.
fn note(text: &str) {
    // There is nowhere left to report a failure of this.
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

/// Writes text for a terminal to stdout.
fn print(text: &str) -> Result<()> {
    print_verbatim(&printable(text))
}

fn print_json(body: impl Serialize) -> Result<()> {
    print_verbatim(&report::json(body))
}

/// Writes a document that has done its own escaping to stdout.
fn print_verbatim(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(Error::writing)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_is_well_formed_and_has_an_example() {
        Cli::command().debug_assert();
        for command in Cli::command().get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(help.contains(&format!("bench-runner {}", command.get_name())), "{command}");
        }
    }
}
