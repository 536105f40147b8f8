//! Keeps a command from writing over a file that it needs, before it has spent any time.

use std::path::{Path, PathBuf};

use bench_io::files;

use super::error::{Result, UsageError};

/// Fails if an output is another output, one of `inputs` or a file that has been read, under
/// whatever name.
pub(super) fn check<'a>(
    outputs: impl IntoIterator<Item = &'a PathBuf>,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    inputs.into_iter().for_each(|path| files::note_input(path));
    let outputs: Vec<_> = outputs.into_iter().map(PathBuf::as_path).collect();
    if outputs.contains(&Path::new(files::STANDARD_INPUT)) {
        return Err(UsageError::OutputToStdout.into());
    }
    Ok(files::check_outputs(outputs)?)
}
