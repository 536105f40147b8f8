//! Keeps a command from writing over a file that it needs.

use std::path::{Path, PathBuf};

use bench_io::files;

use super::error::{Result, UsageError};

/// Fails if an output is one of the inputs, or another output, under whatever name.
pub(super) fn check<'a>(
    overwrite: impl IntoIterator<Item = &'a PathBuf>,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let mut taken: Vec<_> = inputs.into_iter().filter_map(|path| place(path)).collect();
    for output in overwrite {
        if output == Path::new(files::STANDARD_INPUT) {
            return Err(UsageError::OutputToStdout.into());
        }
        let place = place(output);
        if place.as_ref().is_some_and(|place| taken.contains(place)) {
            return Err(UsageError::OutputInUse(output.clone()).into());
        }
        taken.extend(place);
    }
    Ok(())
}

/// Where a file is or would be. A pipe or a device holds nothing to lose.
fn place(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return path.canonicalize().ok().filter(|place| place.is_file());
    }
    Some(Path::new(".").join(path.parent()?).canonicalize().ok()?.join(path.file_name()?))
}
