//! `bench-runner completions`

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Outcome, print_verbatim};
use crate::Result;

/// Print the script that lets a shell complete commands and options
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:
  bench-runner completions bash > ~/.local/share/bash-completion/completions/bench-runner")]
pub(super) struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(super) fn execute(args: &Args) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "bench-runner", &mut script);
    print_verbatim(&String::from_utf8_lossy(&script))?;
    Ok(Outcome::Success)
}
