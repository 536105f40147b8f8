//! Whether an output replaces a file, or adds to one that others write to as well.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::place::{Place, links};

/// It names the Markdown file to which each command of a step in GitHub Actions adds.
const STEP_SUMMARY: &str = "GITHUB_STEP_SUMMARY";

/// How an output reaches its file.
#[derive(Debug)]
pub(super) enum Destination {
    /// A plain file, which may be new. The path is no link, so that a link stays one.
    Replaced(PathBuf),
    /// Our own standard output or error, wherever the shell has sent it.
    Stream(File),
    /// A pipe, a device, or a file that the shell has opened, such as `/dev/fd/3`.
    Appended,
    StepSummary,
}

impl Destination {
    pub(super) fn of(path: &Path) -> Self {
        let existing = fs::metadata(path).ok();
        let summary = std::env::var_os(STEP_SUMMARY).and_then(|name| Place::of(name.as_ref()));
        if let Some(stream) = existing.as_ref().and_then(|found| own_stream(path, found)) {
            Self::Stream(stream)
        } else if summary.is_some() && summary == Place::of(path) {
            Self::StepSummary
        } else if existing.is_some_and(|found| !found.is_file()) || links(path).any(is_descriptor) {
            Self::Appended
        } else {
            Self::Replaced(links(path).last().unwrap_or_else(|| path.to_owned()))
        }
    }
}

fn is_descriptor(path: PathBuf) -> bool {
    let is_listing = |folder: &Path| folder.starts_with("/proc") && folder.ends_with("fd");
    path.parent().is_some_and(|folder| folder == Path::new("/dev/fd") || is_listing(folder))
}

/// Opened afresh, the file would have a position of its own, and one writer would cover the other.
#[cfg(unix)]
fn own_stream(path: &Path, found: &fs::Metadata) -> Option<File> {
    use std::io::{stderr, stdout};
    use std::os::fd::AsFd;

    let streams = [stdout().as_fd().try_clone_to_owned(), stderr().as_fd().try_clone_to_owned()];
    let place = |found: &fs::Metadata| Place::of_existing(path, found);
    let is_same = |stream: &File| stream.metadata().is_ok_and(|own| place(&own) == place(found));
    streams.into_iter().flatten().map(File::from).find(is_same)
}

#[cfg(not(unix))]
fn own_stream(_: &Path, _: &fs::Metadata) -> Option<File> {
    None
}
