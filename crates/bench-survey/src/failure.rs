//! An error of one folder, as its row.

use std::path::Path;

use bench_guest::build::BuildError;
use bench_measure::error::{Error, Failure, FileProblem, GuestFault, RunError};

use crate::row::{Row, Status};

const MOST_CHARACTERS: usize = 300;

pub(crate) fn row(error: &Error, folder: &Path) -> Row {
    let cause = Some(cause(error, folder));
    Row { status: status(error), cause, needed_bytes: error.memory_needed(), ..Row::default() }
}

fn status(error: &Error) -> Status {
    match (error, error.failure()) {
        (Error::Run(RunError::Build(BuildError::CompilerTime(_))), _) => Status::BuildTimeout,
        (Error::Run(RunError::Build(BuildError::NoCxx(_))), _) => Status::HostError,
        (Error::File(file), _) if matches!(file.problem, FileProblem::Access(_)) => {
            Status::HostError
        }
        (Error::Run(RunError::LibraryNotLoaded { .. } | RunError::DriverGaveUp { .. }), _) => {
            Status::Fault
        }
        (_, Some(Failure::Skipped)) => Status::Skipped,
        (_, Some(Failure::Build)) | (Error::Request(_), None) => Status::BuildFailed,
        (_, Some(Failure::WrongAnswer)) => Status::WrongAnswer,
        (_, Some(Failure::Fault)) => Status::Fault,
        (_, Some(Failure::Limit)) if error.memory_needed().is_some() => Status::OutOfMemory,
        (_, Some(Failure::Limit)) => Status::CycleLimit,
        (_, None) => Status::HostError,
    }
}

/// One line, which names the folder's files without the way to them.
fn cause(error: &Error, folder: &Path) -> String {
    let text = match error {
        Error::Fault(GuestFault::Crash(crash)) => {
            let place = crash.place.as_ref().map(|place| format!(", in {place}"));
            format!("{}{}", first_line(&crash.cause.to_string()), place.unwrap_or_default())
        }
        Error::Run(RunError::Build(BuildError::Tool(text) | BuildError::Layout(text))) => {
            complaint(text).to_owned()
        }
        Error::File(file) if file.path == folder => {
            first_line(&file.problem.to_string()).to_owned()
        }
        _ => first_line(&error.to_string()).to_owned(),
    };
    let ways = [Path::new(".").join(folder), folder.to_owned()];
    let ways = ways.iter().filter(|way| way.file_name().is_some());
    let text = ways.fold(text, |text, way| text.replace(&way.join("").display().to_string(), ""));
    text.chars().take(MOST_CHARACTERS).collect()
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

/// A compiler's first lines only say where it was: `In function 'f':`.
fn complaint(text: &str) -> &str {
    let signs = ["error", "fatal error", "Error", "undefined reference", "multiple definition"];
    let is_complaint = |line: &&str| {
        !line.ends_with([':', ',']) && signs.iter().any(|sign| line.contains(&format!(": {sign}")))
    };
    text.lines().find(is_complaint).unwrap_or_else(|| first_line(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_header_is_the_cause_and_not_the_file_that_included_it() {
        let missing = "a.h:2:10: fatal error: sys/wait.h: No such file or directory";
        assert_eq!(complaint(&format!("In file included from a.c:17:\n{missing}\n")), missing);
    }
}
