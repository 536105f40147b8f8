//! Removes the temporary files before Ctrl-C, `kill` or a closed terminal ends the program.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once, OnceLock};

/// Set by the signal handler itself. It exists once [`enable`] has been called.
static IS_INTERRUPTED: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// Lets this crate catch the signals, from the first temporary file on.
pub fn enable() {
    IS_INTERRUPTED.get_or_init(Arc::default);
}

/// Never returns after an interrupt. That also stops the compiler, whose failure is no result.
pub fn yield_to_any() {
    while IS_INTERRUPTED.get().is_some_and(|flag| flag.load(Ordering::SeqCst)) {
        std::thread::park();
    }
}

pub(crate) fn watch() {
    static START: Once = Once::new();
    if let Some(flag) = IS_INTERRUPTED.get() {
        START.call_once(|| start_watching(flag));
    }
}

/// If no thread can be had, the signals keep their usual effect.
#[cfg(unix)]
fn start_watching(flag: &'static Arc<AtomicBool>) {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;

    let Ok(mut signals) = Signals::new([0; 0]) else { return };
    let handle = signals.handle();
    let end = move || {
        for signal in &mut signals {
            flag.store(true, Ordering::SeqCst);
            crate::files::remove_all_temporaries();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    };
    if std::thread::Builder::new().stack_size(256 << 10).spawn(end).is_ok() {
        for signal in [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)) {
            let caught = handle.add_signal(signal);
            let _ = caught.and_then(|()| signal_hook::flag::register(signal, flag.clone()));
        }
    }
}

#[cfg(not(unix))]
fn start_watching(_: &Arc<AtomicBool>) {}

/// As under `nohup`.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and without a new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
