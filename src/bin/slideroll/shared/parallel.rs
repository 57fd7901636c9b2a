//! Numbered jobs on several threads, with their results in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use slideroll::support::lock::lock;
use slideroll::support::workers::{threads_or_cores, with_helpers};

/// How often the calling thread gets a turn while no result comes.
const TICK: Duration = Duration::from_millis(100);

/// The value of `--threads`, or one for each core.
pub fn threads(wanted: Option<NonZeroUsize>) -> usize {
    threads_or_cores(wanted.map_or(0, NonZeroUsize::get))
}

/// Runs jobs `0..count`, and passes each result to `take` on the calling thread, or `None` after a
/// while without one. A job that gives `None` was cancelled: no more start, and the results that
/// are finished follow in order. If `take` fails, this sets `cancel`. With fewer threads than asked
/// for, or none, the work still gets done.
pub fn in_order<T: Send, E>(
    count: u64,
    threads: usize,
    cancel: &AtomicBool,
    job: impl Fn(u64) -> Option<T> + Sync,
    mut take: impl FnMut(Option<(u64, T)>) -> Result<(), E>,
) -> Result<(), E> {
    let next = AtomicU64::new(0);
    let results = || {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        let numbers = numbers.take_while(|&number| number < count && !cancel.load(Relaxed));
        numbers.map_while(|number| Some((number, job(number)?)))
    };
    let threads = count.min(threads as u64) as usize;
    let (sender, receiver) = mpsc::sync_channel(threads);
    // Each thread takes a sender, so the channel closes when the last ends, also by a panic.
    let senders = Mutex::new(vec![sender; threads]);
    let help = || {
        let sender = lock(&senders).pop()?;
        results().try_for_each(|result| sender.send(result)).ok()
    };
    let collect = |started| {
        if started == 0 {
            return results().try_for_each(|result| take(Some(result)));
        }
        (started..threads).for_each(|_| drop(lock(&senders).pop()));
        // Dropped on a failure, which frees the threads that wait to send.
        let receiver = receiver;
        let (mut early, mut due) = (BTreeMap::new(), 0);
        loop {
            match receiver.recv_timeout(TICK) {
                Ok((number, result)) => _ = early.insert(number, result),
                Err(mpsc::RecvTimeoutError::Timeout) => take(None)?,
                Err(_) => return early.into_iter().try_for_each(|late| take(Some(late))),
            }
            while let Some(result) = early.remove_entry(&due) {
                take(Some(result))?;
                due += 1;
            }
        }
    };
    let own = |started| collect(started).inspect_err(|_| cancel.store(true, Relaxed));
    with_helpers(threads, help, own).0
}
