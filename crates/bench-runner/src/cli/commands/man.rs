//! `bench-runner man`

use std::path::PathBuf;

use bench_io::files;
use clap_mangen::Man;

use crate::cli::console::print_verbatim;
use crate::cli::error::{Error, Outcome, Result};

/// Print the man page, or write one for each command
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:
  bench-runner man --out ~/.local/share/man/man1")]
pub(crate) struct Args {
    /// Write bench-runner.1, bench-runner-run.1 and the others into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

fn page(command: &clap::Command) -> Result<(String, String)> {
    let bare = command.clone().after_help(None::<&str>);
    let man = Man::new(bare).source(format!("bench-runner {}", bench_io::VERSION));
    let mut roff = Vec::new();
    man.render(&mut roff).map_err(Error::ManPage)?;
    let examples = command.get_after_help().map(|text| unfilled(&text.to_string()));
    let examples = examples.map(|text| format!(".SH USE\n{text}")).unwrap_or_default();
    Ok((man.get_filename(), String::from_utf8_lossy(&roff).into_owned() + &examples))
}

/// Roff that keeps the lines and the characters, so that a command can be copied.
fn unfilled(text: &str) -> String {
    let text = text.replace('\\', r"\e").replace('-', r"\-").replace('\'', r"\(aq");
    let lines: String =
        text.replace('~', r"\(ti").lines().map(|line| format!("\\&{line}\n")).collect();
    format!(".nf\n{lines}.fi\n")
}

pub(super) fn execute(args: &Args, program: clap::Command) -> Result<Outcome> {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    let Some(folder) = &args.out else {
        return print_verbatim(&page(&program)?.1).map(|()| Outcome::Success);
    };
    files::prepare_folder(folder)?;
    for command in program.get_subcommands().chain([&program]) {
        let (name, roff) = page(command)?;
        files::write(&folder.join(name), roff)?;
    }
    Ok(Outcome::Success)
}
