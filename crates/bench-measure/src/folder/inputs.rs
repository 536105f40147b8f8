//! Every file on which a folder's build and its verification depend.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::c_text::CText;
use super::implementation::Folder;
use super::{sources, subroutines};

/// How far below a folder its own files are looked for.
const DEEPEST: usize = 4;
/// What a survey or a build may write into a folder, and no compiler reads.
const OUTPUTS: [&str; 7] = ["csv", "elf", "html", "json", "md", "svg", "tex"];

impl Folder {
    /// The files that may be read for it, in an order that is the same wherever its tree lies.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let root = self.place.as_ref().map(|place| &*place.root);
        let called = subroutines::find(&self.path, root, None).into_values().flatten();
        let mut files = Vec::new();
        for folder in [self.path.clone()].into_iter().chain(self.common_folder()).chain(called) {
            add_files(&folder, DEEPEST, &mut files);
        }
        add_included(&mut files, &[]);
        for folder in self.surroundings().chain(self.path.ancestors().take(2)) {
            files.extend(["META.yml", "checksumsmall"].map(|name| folder.join(name)));
        }
        files
            .extend(self.place.iter().map(|place| place.root.join(&place.operation).join("try.c")));
        if self.has_key_pairs() {
            files.extend(self.response_candidates().flatten());
        }
        files
    }
}

fn add_files(folder: &Path, depth: usize, files: &mut Vec<PathBuf>) {
    let is_output =
        |name: &PathBuf| name.extension().is_some_and(|end| OUTPUTS.iter().any(|it| end == *it));
    let names = sources::files_in(folder).into_iter().filter(|name| !is_output(name));
    files.extend(names.map(|name| folder.join(name)));
    let is_part = |path: &PathBuf| {
        let is_hidden =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        depth > 0 && path.is_dir() && !is_hidden && !Folder::is_at(path)
    };
    for below in super::answers::entries(folder).into_iter().filter(is_part) {
        add_files(&below, depth - 1, files);
    }
}

/// Adds what an `#include` reaches by a path of its own, such as `../shared/sbox.h`, or in one of
/// the `searched` folders.
pub(crate) fn add_included(files: &mut Vec<PathBuf>, searched: &[PathBuf]) {
    let mut seen: BTreeSet<_> = files.iter().filter_map(|file| file.canonicalize().ok()).collect();
    let mut next = 0;
    while let Some(file) = files.get(next).cloned() {
        next += 1;
        if file.extension().is_some_and(|end| ["rsp", "req", "txt"].iter().any(|it| end == *it)) {
            continue;
        }
        for name in CText::read(&file).named_files() {
            let elsewhere = searched.iter().map(|folder| folder.join(&name));
            let places = [file.with_file_name(&name)].into_iter().chain(elsewhere);
            files.extend(places.filter(|it| it.canonicalize().is_ok_and(|real| seen.insert(real))));
        }
    }
}
