//! Long calls that release the GIL, and that Ctrl-C can end.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;

use crate::errors::caught;

/// Python runs its signal handlers only when the main thread asks, so that asks this often.
const POLL: Duration = Duration::from_millis(20);

/// Runs `work` on a thread of its own while this one watches for signals. If a handler raises, the
/// flag is set and the thread is left to end by itself. If threads are refused, `work` runs here.
pub fn on_a_thread<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(Arc<AtomicBool>) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let (cancel, (sender, mut receiver)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
    // A thread that fails to start drops its closure, so the work waits outside it.
    let waiting = Arc::new(Mutex::new(Some((work, cancel.clone(), sender))));
    let run = move || {
        if let Some((work, cancel, sender)) = waiting.lock().ok().and_then(|mut job| job.take()) {
            let _ = sender.send(caught(|| work(cancel)));
        }
    };
    if thread::Builder::new().spawn(run.clone()).is_err() {
        py.detach(run);
    }
    // Attaching anew would panic in a daemon thread at exit. The end of `detach` just parks it.
    loop {
        let receiver = &mut receiver;
        if let Ok(result) = py.detach(move || receiver.recv_timeout(POLL)) {
            return result;
        }
        py.check_signals().inspect_err(|_| cancel.store(true, Relaxed))?;
    }
}

/// Calls `work` for each of `0..count`. A long loop releases the GIL and checks for signals.
pub fn for_each(
    py: Python<'_>,
    count: usize,
    mut work: impl FnMut(usize) -> PyResult<()> + Send,
) -> PyResult<()> {
    /// Fewer items take less time than another thread may keep the GIL.
    const FEW: usize = 256;
    /// Some milliseconds of the slowest work.
    const CHUNK: usize = 1 << 13;

    caught(|| {
        if count <= FEW {
            return (0..count).try_for_each(work);
        }
        (0..count).step_by(CHUNK).try_for_each(|first| {
            py.detach(|| (first..count.min(first + CHUNK)).try_for_each(&mut work))?;
            py.check_signals()
        })
    })
}
