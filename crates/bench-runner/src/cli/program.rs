//! The program's entry point.

use std::ffi::OsString;
use std::process::ExitCode;

use bench_io::process::interrupt;
use bench_io::text::{note, warn};
use clap::{CommandFactory, FromArgMatches, Parser};

use super::commands::Command;
use super::console::report_error;
use super::idle_flags;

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

/// The `bench-runner` program.
pub fn main() -> ExitCode {
    let arguments = join_units(std::env::args_os());
    let matches = Cli::command().get_matches_from(&arguments);
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    idle_flags::warnings(&matches).iter().for_each(|words| warn(words));
    interrupt::enable();
    let ended = cli.command.execute(Cli::command);
    interrupt::yield_to_any();
    match ended {
        Ok(outcome) => ExitCode::from(outcome as u8),
        Err(error) if error.is_stopped() => ExitCode::SUCCESS,
        Err(error) => {
            report_error(&error);
            if let Some(command) = error.needs_rom().then(|| with_rom(&arguments)).flatten() {
                note(&format!(
                    "The real Palm OS has this call. With a dump of your Palm's ROM, run:\n  {command}"
                ));
            }
            error.exit_code()
        }
    }
}

/// The same command line with `--rom`, quoted for a shell, if the command takes that flag.
fn with_rom(arguments: &[OsString]) -> Option<String> {
    let typed = arguments.iter().skip(1).map(|argument| argument.to_string_lossy());
    let mut words: Vec<_> = ["bench-runner".into()].into_iter().chain(typed).collect();
    let program = Cli::command();
    let mut flags = program.find_subcommand(&**words.get(1)?)?.get_arguments();
    // An export is for a real Palm, and is only tried on the HLE.
    flags.find(|flag| flag.get_long() == Some("rom")).filter(|_| words[1] != "export")?;
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.splice(end..end, ["--rom".into(), "FILE".into()]);
    shlex::try_join(words.iter().map(|word| &**word)).ok()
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

#[cfg(test)]
mod tests {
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
