//! Which file a name stands for.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

/// As many links as Linux follows.
const LINK_LIMIT: usize = 40;

/// The same for every name of one file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    /// Its device and its number there.
    #[cfg(unix)]
    Inode(u64, u64),
    Path(PathBuf),
}

impl Place {
    /// Where a file is or would be. A pipe or a device holds nothing to lose, and has none.
    pub(super) fn of(path: &Path) -> Option<Self> {
        match fs::metadata(path) {
            Ok(found) if found.is_file() => Self::of_existing(path, &found),
            Ok(_) => None,
            Err(_) => links(path).last().map(Self::Path),
        }
    }

    #[cfg(unix)]
    pub(super) fn of_existing(_: &Path, found: &Metadata) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;

        Some(Self::Inode(found.dev(), found.ino()))
    }

    #[cfg(not(unix))]
    pub(super) fn of_existing(path: &Path, _: &Metadata) -> Option<Self> {
        path.canonicalize().ok().map(Self::Path)
    }
}

/// `path` and then each link's target, with their folders resolved. The last need not exist.
pub(super) fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let resolved = |path: &Path| {
        Some(Path::new(".").join(path.parent()?).canonicalize().ok()?.join(path.file_name()?))
    };
    let target = move |link: &PathBuf| resolved(&link.with_file_name(link.read_link().ok()?));
    std::iter::successors(resolved(path), target).take(LINK_LIMIT)
}
