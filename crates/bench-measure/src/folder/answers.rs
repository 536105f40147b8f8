//! The answers that come with a folder.

use std::fs;
use std::path::{Path, PathBuf};

use bench_guest::catalogue::{Drbg, Interface, Lengths};
use bench_io::files;

use super::implementation::Folder;
use super::meta;
use crate::error::{Error, Result, SourceError};

/// How far above an implementation a submission keeps its `KAT` folder, and how deep that is.
const SUBMISSION_DEPTH: usize = 4;

/// The checksums that a folder's outputs must have.
#[derive(Debug)]
pub struct Answers {
    pub(crate) nistkat: Option<String>,
    pub(crate) checksum: Option<String>,
    pub(crate) drbg: Drbg,
}

impl Folder {
    pub fn answers(&self) -> Result<Answers> {
        let read = |path: PathBuf| {
            meta::checksum(&files::read_text(&path)?).map_err(|problem| Error::file(&path, problem))
        };
        let meta = self.meta.clone().unwrap_or_default();
        Ok(Answers {
            nistkat: meta.nistkat.filter(|_| self.has_key_pairs()),
            checksum: self.checksum_file().map(read).transpose()?,
            drbg: meta.drbg,
        })
    }

    /// Whether it is a KEM or a signature scheme.
    pub fn has_key_pairs(&self) -> bool {
        matches!(self.interface, Interface::Kem | Interface::Sign)
    }

    /// A scheme's `.rsp` file: in the folder, above it, or in the `KAT` folder of its submission.
    pub(crate) fn response_file(&self, lengths: &Lengths) -> Result<Option<PathBuf>> {
        let other = if self.interface == Interface::Kem { "sign" } else { "kem" };
        let could_be_ours = |path: &PathBuf| {
            !lower_name(path).starts_with(&format!("pqc{other}"))
                && length_in(path).is_none_or(|length: u32| length == lengths.key)
        };
        for (distance, mut found) in self.response_candidates().enumerate() {
            // One file in the folder itself is meant for it, whatever its name.
            if distance > 0 || found.len() > 1 {
                found.retain(could_be_ours);
            }
            if found.iter().any(|path| self.is_named_in(path)) {
                found.retain(|path| self.is_named_in(path));
            }
            match &found[..] {
                [] => {}
                [_] => return Ok(found.pop()),
                [first, second, ..] => {
                    return Err(
                        SourceError::SeveralVectorFiles(first.clone(), second.clone()).into()
                    );
                }
            }
        }
        Ok(None)
    }

    /// The `.rsp` files at each distance from the folder, the nearest first.
    pub(super) fn response_candidates(&self) -> impl Iterator<Item = Vec<PathBuf>> {
        let near = self.path.ancestors().take(2).map(|folder| response_files(folder, 0));
        near.chain(self.path.ancestors().take(SUBMISSION_DEPTH + 1).map(|folder| {
            let kats = entries(folder).into_iter().filter(|it| lower_name(it).starts_with("kat"));
            let all = kats.flat_map(|kat| response_files(&kat, SUBMISSION_DEPTH));
            all.filter(|path| length_in(path).is_some() || self.is_named_in(path)).collect()
        }))
    }

    /// Whether a file's folder is named for this parameter set, as this one or its parent is.
    fn is_named_in(&self, file: &Path) -> bool {
        let theirs = file.parent().map(lower_name);
        self.path.ancestors().take(2).any(|folder| Some(lower_name(folder)) == theirs)
    }
}

/// NIST names each file for the length of the secret key.
fn length_in(path: &Path) -> Option<u32> {
    path.file_stem()?.to_str()?.rsplit_once("KAT_")?.1.parse().ok()
}

fn lower_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(super) fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn response_files(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let found = entries(folder).into_iter().flat_map(|path| match path.is_dir() {
        true if depth > 0 => response_files(&path, depth - 1),
        false if lower_name(&path).ends_with(".rsp") => vec![path],
        _ => Vec::new(),
    });
    found.collect()
}
