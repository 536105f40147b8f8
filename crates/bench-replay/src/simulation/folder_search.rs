//! Finds files by name in a folder and the folders within it.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// These keep a search of a home folder, or of `/`, short.
const MOST_DEPTH: usize = 12;
const MOST_ENTRIES: usize = 200_000;

pub(super) struct Search {
    /// The shallowest first, and then by name.
    pub(super) files: Vec<PathBuf>,
    /// Whether a limit left some folders unread.
    pub(super) is_cut_short: bool,
}

/// Letter case does not matter. Links are followed, but no folder is read twice, and `.git` never.
pub(super) fn search(root: &Path, names: &[&str]) -> io::Result<Search> {
    let mut search = Search { files: Vec::new(), is_cut_short: false };
    let mut queue = VecDeque::from([(root.to_owned(), 0)]);
    let (mut seen, mut budget) = (BTreeSet::new(), MOST_ENTRIES);
    while let Some((folder, depth)) = queue.pop_front() {
        if folder.canonicalize().is_ok_and(|real| !seen.insert(real)) {
            continue;
        }
        if depth > MOST_DEPTH || budget == 0 {
            search.is_cut_short = true;
            break;
        }
        let entries = match fs::read_dir(&folder) {
            Ok(entries) => entries,
            Err(error) if depth == 0 => return Err(error),
            Err(_) => continue,
        };
        let mut entries: Vec<_> =
            entries.flatten().take(budget).map(|entry| entry.file_name()).collect();
        entries.sort();
        budget -= entries.len();
        search.is_cut_short |= budget == 0;
        for entry in entries.into_iter().filter(|entry| entry != ".git") {
            let path = folder.join(&entry);
            if path.is_dir() {
                queue.push_back((path, depth + 1));
            } else if names.iter().any(|name| entry.eq_ignore_ascii_case(name)) && path.is_file() {
                search.files.push(path);
            }
        }
    }
    Ok(search)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(files: &[&str]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for path in files.iter().map(|file| root.path().join(file)) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        root
    }

    #[test]
    fn shallow_files_come_first_and_git_and_loops_are_skipped() {
        let root = tree(&["a/b/LIB.PRC", "z/lib.prc", "a/.git/Lib.prc", "Lib.prc/other.prc"]);
        #[cfg(unix)]
        std::os::unix::fs::symlink(root.path(), root.path().join("a/loop")).unwrap();
        let found = search(root.path(), &["Lib.prc"]).unwrap();
        assert_eq!(found.files, ["z/lib.prc", "a/b/LIB.PRC"].map(|file| root.path().join(file)));
        assert!(!found.is_cut_short);
    }

    #[test]
    fn a_search_stops_at_its_depth_and_says_so() {
        let [last, beyond] = [0, 1].map(|more| "a/".repeat(MOST_DEPTH + more) + "Lib.prc");
        let root = tree(&[&last, &beyond]);
        let found = search(root.path(), &["Lib.prc"]).unwrap();
        assert_eq!((found.files, found.is_cut_short), (vec![root.path().join(last)], true));
    }
}
