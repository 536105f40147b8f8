//! Files and folders that must not outlast the process.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::process::interrupt;

const PREFIX: &str = "bench-runner-";
/// How often a removal is tried, as a compiler may still be adding files.
const TRIES: u32 = 20;

static ALL: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn all() -> MutexGuard<'static, Vec<PathBuf>> {
    ALL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file or a folder that is removed with this value, or when the program is interrupted.
#[derive(Debug)]
pub struct Temporary(PathBuf);

impl Temporary {
    /// An empty folder, among the system's temporary files.
    pub fn folder() -> io::Result<Self> {
        let made = Self::listed(|| Ok((tempfile::TempDir::with_prefix(PREFIX)?.keep(), ())));
        made.map(|(folder, ())| folder)
    }

    /// An empty file, with the permissions of any new one.
    pub(super) fn file_in(folder: &Path) -> io::Result<(Self, File)> {
        Self::listed(|| {
            let made = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
            let (file, path) = made.keep()?;
            Ok((path, file))
        })
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    fn listed<T>(make: impl FnOnce() -> io::Result<(PathBuf, T)>) -> io::Result<(Self, T)> {
        interrupt::watch();
        interrupt::yield_to_any();
        let mut all = all();
        let (path, made) = make()?;
        all.push(path.clone());
        Ok((Self(path), made))
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        interrupt::yield_to_any();
        remove(&self.0);
        all().retain(|path| *path != self.0);
    }
}

fn remove(path: &Path) {
    // It may have been renamed into its place.
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}

/// For a process that is about to end: no other can be made afterwards.
pub(crate) fn remove_all_temporaries() {
    let pause = || std::thread::sleep(Duration::from_millis(50));
    // The thread that ran out of memory may itself hold the list.
    let list = (0..TRIES).find_map(|_| ALL.try_lock().inspect_err(|_| pause()).ok());
    for _ in 0..TRIES {
        let paths = list.iter().flat_map(|list| list.iter());
        if paths.filter(|path| path.exists()).inspect(|path| remove(path)).count() == 0 {
            break;
        }
    }
    std::mem::forget(list);
}
