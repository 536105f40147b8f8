//! Finds and reads the file of test vectors that comes with a user's code.

use std::fs;
use std::path::{Path, PathBuf};

use bench_guest::catalogue::{Algorithm, Kind, KnownAnswer};
use bench_io::files;
use bench_io::text::number::grouped;
use bench_oracle::vector_file::{self, VectorFile};

use crate::error::{Error, Result, SourceError};

/// The file of test vectors in a SUPERCOP or NIST folder. NIST keeps it one level up, where it
/// serves all implementations of an algorithm.
pub(super) fn find(folder: &Path, kind: Kind) -> Result<Option<PathBuf>> {
    let others = if kind == Kind::Hash { "aead" } else { "hash" };
    for place in [folder.to_owned(), folder.join("..")] {
        let paths = fs::read_dir(&place).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut found: Vec<_> = paths
            .filter(|path| {
                let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
                let is_text = [".txt", ".rsp", ".kat"].iter().any(|end| name.ends_with(end));
                is_text && name.contains("kat") && !name.contains(others) && path.is_file()
            })
            .collect();
        found.sort();
        match &found[..] {
            [] => {}
            [_] => return Ok(found.pop()),
            [first, second, ..] => {
                return Err(SourceError::SeveralVectorFiles(first.clone(), second.clone()).into());
            }
        }
    }
    Ok(None)
}

/// The vectors of a file, and what to say of them once they have all passed.
pub(super) fn read_all(path: &Path, algorithm: &Algorithm) -> Result<(String, Vec<KnownAnswer>)> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let VectorFile { mut vectors, skipped } =
        vector_file::parse(&files::read_text(path)?, &name, algorithm)
            .map_err(|problem| Error::file(path, problem))?;
    vectors.retain(|vector| !vector.output.is_empty() || !vector.result.is_empty());
    let skipped = match skipped {
        0 => String::new(),
        count => format!("; skipped {} with a partial byte", grouped(count as u64)),
    };
    let passed = grouped(vectors.len() as u64);
    Ok((format!("{name} (all {passed} passed when it was built{skipped})"), vectors))
}
