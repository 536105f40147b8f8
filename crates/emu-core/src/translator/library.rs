//! The translations that this process has made, so that a command's runs of one guest compile it once.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use super::assumptions::Assumptions;
use super::translation::{Job, Translation};

/// The oldest go beyond so many translations, or so much host code.
const MOST_TRANSLATIONS: usize = 1024;
const MOST_BYTES: usize = 32 << 20;

static SHELF: Mutex<VecDeque<Arc<Translation>>> = Mutex::new(VecDeque::new());
static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));
/// Threads outlive the runs that start them, so they are counted for the whole process.
static COMPILING: AtomicUsize = AtomicUsize::new(0);

fn shelf() -> MutexGuard<'static, VecDeque<Arc<Translation>>> {
    SHELF.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The translations of code that is in `memory` now, the oldest first, among those that are `wanted`.
pub(super) fn matching(
    assumptions: &Assumptions,
    memory: &[u8],
    wanted: impl Fn(&Translation) -> bool,
) -> Vec<Arc<Translation>> {
    let matches = |own: &&Arc<Translation>| wanted(own) && own.applies_to(assumptions, memory);
    shelf().iter().filter(matches).cloned().collect()
}

/// `None` if the host gives no executable memory.
pub(super) fn compile(job: Job) -> Option<Arc<Translation>> {
    let translation = Arc::new(job.compile()?);
    // Its legs end where one observer wanted them to.
    if translation.assumptions.is_profiled {
        return Some(translation);
    }
    let mut shelf = shelf();
    shelf.retain(|older| !translation.replaces(older));
    shelf.push_back(translation.clone());
    let bytes = |shelf: &VecDeque<Arc<Translation>>| shelf.iter().map(|own| own.code.size()).sum();
    while shelf.len() > MOST_TRANSLATIONS || MOST_BYTES < bytes(&shelf) {
        shelf.pop_front();
    }
    Some(translation)
}

pub(super) fn has_spare_core() -> bool {
    *CORES > 1
}

pub(super) fn is_busy() -> bool {
    COMPILING.load(Ordering::Relaxed) >= *CORES
}

pub(super) type Compiling = JoinHandle<Option<Arc<Translation>>>;

/// As [`compile`], on another thread. `None` if the host gives none.
pub(super) fn compile_aside(job: Job) -> Option<Compiling> {
    struct Counted;
    impl Drop for Counted {
        fn drop(&mut self) {
            COMPILING.fetch_sub(1, Ordering::Relaxed);
        }
    }
    COMPILING.fetch_add(1, Ordering::Relaxed);
    let counted = Counted;
    let work = move || {
        let _counted = counted;
        compile(job)
    };
    thread::Builder::new().name("jit".into()).spawn(work).ok()
}
