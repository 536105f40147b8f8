//! A digest of all the files on which a folder's results depend.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::request::Flags;

/// The flags that name a header, or a folder of them.
const INCLUDE_FLAGS: [&str; 6] =
    ["-I", "-iquote", "-isystem", "-idirafter", "-include", "-imacros"];

/// The digest of each file that has been read, as many folders share some.
#[derive(Default)]
pub(crate) struct Digests(BTreeMap<PathBuf, Option<[u8; 32]>>);

impl Digests {
    /// Of the files' own names and their contents, and so the same wherever the tree lies.
    pub(crate) fn of(&mut self, files: &[PathBuf]) -> String {
        let mut all = Sha256::new();
        for path in files {
            let digest = self.0.entry(path.clone()).or_insert_with(|| digest(path));
            all.update(path.file_name().unwrap_or_default().as_encoded_bytes());
            all.update(digest.as_ref().map_or(&b"/unreadable"[..], |digest| digest));
        }
        hex::encode(all.finalize())
    }
}

fn digest(path: &Path) -> Option<[u8; 32]> {
    // A pipe or a device may have no end.
    let file = path.is_file().then(|| File::open(path).ok())??;
    bench_io::files::note_input(path);
    let (mut file, mut hash) = (BufReader::new(file), Sha256::new());
    while let piece @ [_, ..] = file.fill_buf().ok()? {
        hash.update(piece);
        let length = piece.len();
        file.consume(length);
    }
    Some(hash.finalize().into())
}

/// The headers that a set of flags puts within the compiler's reach.
pub(crate) fn headers_named_by(flags: &Flags) -> Vec<PathBuf> {
    let named = flags.words.iter().enumerate().filter_map(|(index, word)| {
        match INCLUDE_FLAGS.iter().find_map(|flag| word.strip_prefix(flag))? {
            "" => flags.words.get(index + 1).map(String::as_str),
            joined => Some(joined),
        }
    });
    let entries = named.flat_map(|path| WalkDir::new(path).sort_by_file_name()).flatten();
    let is_header = |path: &Path| {
        path.extension()
            .is_some_and(|end| ["h", "hpp", "inc", "c"].iter().any(|known| end == *known))
    };
    let headers = entries.filter(|entry| entry.depth() == 0 || is_header(entry.path()));
    headers.map(walkdir::DirEntry::into_path).collect()
}
