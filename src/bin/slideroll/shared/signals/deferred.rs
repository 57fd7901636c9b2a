//! SIGTERM and SIGHUP end the process as usual, but not in the middle of writing a file.

use std::ffi::c_int;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGHUP, SIGTERM};
use signal_hook::flag::{register, register_conditional_default, register_usize};
use signal_hook::low_level::emulate_default_handler;
use slideroll::support::lock::lock;

use super::{STATE, inherited};

struct Deferral {
    ends_at_once: Arc<AtomicBool>,
    /// The signal that has come, or 0.
    pending: Arc<AtomicUsize>,
}

/// Made on first use, so that a command that writes no file leaves these signals alone.
static DEFERRAL: LazyLock<Deferral> = LazyLock::new(|| {
    let (ends_at_once, pending) = (Arc::new(AtomicBool::new(true)), Arc::<AtomicUsize>::default());
    let (is_ignored, caught) = (inherited::ignored_signals(), lock(&STATE.signals));
    for signal in [SIGTERM, SIGHUP] {
        if !is_ignored(signal) && !caught.contains(&signal) {
            // In this order, a signal that does not end the process is already pending.
            let _ = register_usize(signal, pending.clone(), signal as usize)
                .and_then(|_| register_conditional_default(signal, ends_at_once.clone()))
                .and_then(|_| register(signal, STATE.cancelled.clone()));
        }
    }
    Deferral { ends_at_once, pending }
});

/// A signal during `work` sets the cancel flag, and ends the process afterwards.
pub fn deferring_termination<T>(work: impl FnOnce() -> T) -> T {
    DEFERRAL.ends_at_once.store(false, SeqCst);
    let result = work();
    DEFERRAL.ends_at_once.store(true, SeqCst);
    if let signal @ 1.. = DEFERRAL.pending.load(SeqCst) {
        let _ = emulate_default_handler(signal as c_int);
    }
    result
}
