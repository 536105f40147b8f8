//! Ends the program with an error, where Rust would abort, when memory runs out.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

const MESSAGE: &str =
    "error: out of memory; raise the limit (ulimit -v), or ask for less work or fewer --jobs\n";

/// The system's allocator, which never returns without the memory.
#[derive(Debug)]
pub struct ReportingAllocator;

// SAFETY: each call goes to the system's allocator as it is, and a failure ends the process.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for ReportingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's duties are the same.
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's duties are the same.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's duties are the same.
        granted(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's duties are the same.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline(always)]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() { give_up() } else { block }
}

#[cold]
fn give_up() -> ! {
    static HAS_FAILED: AtomicBool = AtomicBool::new(false);
    if HAS_FAILED.swap(true, Ordering::SeqCst) {
        // Another thread is clearing up, or this one was and has run out again.
        std::thread::sleep(std::time::Duration::from_secs(1));
    } else {
        let _ = io::stderr().write_all(MESSAGE.as_bytes());
        crate::files::remove_all_temporaries();
    }
    // Exit handlers might allocate, or wait for a lock that this thread holds.
    #[cfg(unix)]
    signal_hook::low_level::exit(1);
    #[cfg(not(unix))]
    std::process::exit(1);
}
