//! Runs the compiler and the binary utilities.

use std::io;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use super::error::BuildError;
use super::{flags, watchdog};

pub(super) const PREFIX: &str = "m68k-linux-gnu-";

/// One of Debian's cross tools.
pub(super) fn tool(name: &str) -> Command {
    Command::new(format!("{PREFIX}{name}"))
}

pub(super) fn run(command: &mut Command) -> Result<Output, BuildError> {
    run_within(command, None)
}

/// As [`run`], but a tool that takes longer than `limit` is stopped.
pub(super) fn run_within(
    command: &mut Command,
    limit: Option<Duration>,
) -> Result<Output, BuildError> {
    let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let output = match (child, limit) {
        (Ok(child), Some(limit)) => watchdog::wait(child, limit)?,
        (child, _) => child.and_then(Child::wait_with_output),
    };
    let output = output.map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            BuildError::MissingTool(command.get_program().display().to_string())
        }
        _ => error.into(),
    })?;
    if !output.status.success() {
        return Err(BuildError::Tool(diagnostics(&output.stderr).trim_end().into()));
    }
    Ok(output)
}

/// What a tool has to say about the user's code.
pub(super) fn diagnostics(stderr: &[u8]) -> String {
    let text = String::from_utf8_lossy(stderr);
    text.split_inclusive('\n').filter(|line| !line.contains(flags::DISABLED_PASS_NOTE)).collect()
}
