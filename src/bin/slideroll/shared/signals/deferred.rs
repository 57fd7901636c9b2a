//! SIGTERM and SIGHUP end the process as usual, but not in the middle of writing a file.

use std::ffi::c_int;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock};

use signal_hook::consts::{SIGHUP, SIGTERM};
use signal_hook::flag::{register, register_conditional_default, register_usize};
use signal_hook::low_level::emulate_default_handler;
use slideroll::support::lock::lock;

use super::inherited;

/// Whether a signal ends the process at once, and the signal that has come, or 0. They are made on
/// first use, so that a command that writes no file leaves these signals alone.
static FLAGS: OnceLock<(Arc<AtomicBool>, Arc<AtomicUsize>)> = OnceLock::new();

/// A signal during `work` sets `cancel`, and ends the process afterwards, unless it is `caught`.
pub fn deferring_termination<T>(
    caught: &Mutex<Vec<c_int>>,
    cancel: &Arc<AtomicBool>,
    work: impl FnOnce() -> T,
) -> T {
    let (ends_at_once, pending) = FLAGS.get_or_init(|| {
        let (ends_at_once, pending) = (Arc::new(AtomicBool::new(true)), Arc::default());
        let (is_ignored, caught) = (inherited::ignored_signals(), lock(caught));
        for signal in [SIGTERM, SIGHUP] {
            if !is_ignored(signal) && !caught.contains(&signal) {
                // In this order, a signal that does not end the process is already pending.
                let _ = register_usize(signal, Arc::clone(&pending), signal as usize)
                    .and_then(|_| register_conditional_default(signal, ends_at_once.clone()))
                    .and_then(|_| register(signal, cancel.clone()));
            }
        }
        (ends_at_once, pending)
    });
    ends_at_once.store(false, SeqCst);
    let result = work();
    ends_at_once.store(true, SeqCst);
    if let signal @ 1.. = pending.load(SeqCst) {
        let _ = emulate_default_handler(signal as c_int);
    }
    result
}
