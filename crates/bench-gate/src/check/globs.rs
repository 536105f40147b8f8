//! Patterns among an entry's `sources`.

use std::path::{Path, PathBuf};

use bench_measure::compile::Source;
use glob::{MatchOptions, Pattern};

use crate::error::EntryError;

/// The paths, relative to `folder`, with each pattern replaced by its sources in order of name.
pub(super) fn expand(patterns: &[String], folder: &Path) -> Result<Vec<PathBuf>, EntryError> {
    let mut paths = Vec::new();
    for pattern in patterns {
        let is_literal = !pattern.contains(['*', '?', '[']) || folder.join(pattern).exists();
        let found = if is_literal { vec![pattern.into()] } else { matches(pattern, folder)? };
        for path in found {
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
    }
    Ok(paths)
}

fn matches(pattern: &str, folder: &Path) -> Result<Vec<PathBuf>, EntryError> {
    let root = std::path::absolute(Path::new(".").join(folder)).unwrap_or(folder.to_owned());
    let whole = Path::new(&Pattern::escape(&root.to_string_lossy())).join(pattern);
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let found = glob::glob_with(&whole.to_string_lossy(), options)
        .map_err(|error| EntryError::BadPattern { pattern: pattern.into(), reason: error.msg })?;
    // Paths go into the image, which must not depend on where the gate file lies.
    let relative = |path: PathBuf| path.strip_prefix(&root).map_or(path.clone(), Path::to_owned);
    let sources: Vec<_> =
        found.flatten().filter(|path| Source::accepts(path)).map(relative).collect();
    if sources.is_empty() { Err(EntryError::NoMatch(pattern.into())) } else { Ok(sources) }
}
