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
        let text = diagnostics(&output.stderr);
        return Err(BuildError::Tool(match file_in_utf16(&text) {
            Some(file) => {
                format!("{file} is in UTF-16, which the compiler cannot read; save it in UTF-8")
            }
            None => text.trim_end().into(),
        }));
    }
    Ok(output)
}

/// GCC stumbles over the byte-order mark, and then over every other byte.
fn file_in_utf16(diagnostics: &str) -> Option<&str> {
    let mut strays = diagnostics.lines().filter_map(|line| line.split_once(":1:1: error: stray "));
    strays.find(|(_, byte)| byte.contains(r"\377") || byte.contains(r"\376")).map(|(file, _)| file)
}

/// What a tool has to say about the user's code.
pub(super) fn diagnostics(stderr: &[u8]) -> String {
    let text = String::from_utf8_lossy(stderr);
    text.split_inclusive('\n').filter(|line| !line.contains(flags::DISABLED_PASS_NOTE)).collect()
}
