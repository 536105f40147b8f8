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
    for mut found in near(folder) {
        found.retain(|path| !lower_name(path).contains(others));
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

/// The files of test vectors in the folder, and then those one level up.
pub(super) fn near(folder: &Path) -> impl Iterator<Item = Vec<PathBuf>> {
    let has_vectors = |path: &PathBuf| {
        let name = lower_name(path);
        let is_text = [".txt", ".rsp", ".kat"].iter().any(|end| name.ends_with(end));
        is_text && name.contains("kat") && path.is_file()
    };
    [folder.to_owned(), folder.join("..")].into_iter().map(move |place| {
        let paths = fs::read_dir(place).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut found: Vec<_> = paths.filter(has_vectors).collect();
        found.sort();
        found
    })
}

fn lower_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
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
