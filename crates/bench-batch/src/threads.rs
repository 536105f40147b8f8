//! Independent runs, side by side.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

/// Does `work` for each item on up to `threads` threads (by default one a core), taking the items
/// in order, and returns the results in that order.
pub fn parallel_map<T: Sync, R: Send>(
    items: &[T],
    threads: Option<NonZeroUsize>,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let slots: Vec<_> = items.iter().map(|_| Mutex::new(None)).collect();
    for_each_index(items.len(), threads, &|index| {
        let result = work(&items[index]);
        *slots[index].lock().expect("nothing panics with the lock") = Some(result);
    });
    let results = slots.into_iter().map(|slot| slot.into_inner().ok().flatten());
    results.map(|result| result.expect("every item has been worked on")).collect()
}

/// Not generic, so that the threads' code is compiled once for all callers.
fn for_each_index(count: usize, threads: Option<NonZeroUsize>, work: &(dyn Fn(usize) + Sync)) {
    let threads = threads.or(thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let threads = threads.min(jobs_that_fit()).min(count);
    let next = AtomicUsize::new(0);
    let worker = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.take_while(|&index| index < count).for_each(work);
    };
    thread::scope(|scope| {
        // A thread that cannot be started leaves its share to the others.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, worker).ok();
        let others: Vec<_> = (1..threads).map_while(spawn).collect();
        worker();
        for other in others {
            other.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
        }
    });
}

/// Under `ulimit -v`, more would end in a failed allocation, which aborts.
#[cfg(unix)]
fn jobs_that_fit() -> usize {
    use rustix::process::{Resource, getrlimit};

    /// A job has up to two threads, and glibc reserves 64 MB for each. Extended memory and the
    /// JIT's tables for it reserve 256 MB.
    const ADDRESS_SPACE_A_JOB: u64 = 512 << 20;
    let limit = getrlimit(Resource::As).current.unwrap_or(u64::MAX);
    usize::try_from(limit / ADDRESS_SPACE_A_JOB).unwrap_or(usize::MAX)
}

#[cfg(not(unix))]
fn jobs_that_fit() -> usize {
    usize::MAX
}
