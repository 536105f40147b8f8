//! `bench-runner completions`

use clap_complete::Shell;

use crate::cli::console::print_verbatim;
use crate::cli::error::{Outcome, Result};

/// Print the script that lets a shell complete commands and options
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:
  bench-runner completions bash > ~/.local/share/bash-completion/completions/bench-runner")]
pub(crate) struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(super) fn execute(args: &Args, mut program: clap::Command) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "bench-runner", &mut script);
    print_verbatim(&String::from_utf8_lossy(&script))?;
    Ok(Outcome::Success)
}
