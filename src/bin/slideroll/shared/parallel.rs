//! Numbered jobs on several threads, with their results in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::Duration;

use slideroll::support::memory;

/// More threads than this only take memory.
const MOST_THREADS: usize = 256;
/// How often the calling thread gets a turn while no result comes.
const TICK: Duration = Duration::from_millis(100);

/// The value of `--threads`, or one for each core.
pub fn threads(wanted: Option<NonZeroUsize>) -> usize {
    wanted.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
}

/// Starts a thread, unless the system refuses it or is short of memory.
pub fn try_spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Option<ScopedJoinHandle<'scope, T>> {
    memory::has_room(0).then(|| thread::Builder::new().spawn_scoped(scope, work).ok())?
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
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(threads.min(MOST_THREADS));
        let start = |_: &u64| {
            let (sender, results) = (sender.clone(), &results);
            let work = move || results().try_for_each(|result| sender.send(result)).is_ok();
            try_spawn(scope, work).is_some()
        };
        let started = (0..count).take(threads.min(MOST_THREADS)).take_while(start).count();
        drop(sender);
        if started == 0 {
            return results().try_for_each(|result| take(Some(result)));
        }

        let (mut early, mut due) = (BTreeMap::new(), 0);
        let mut collect = || loop {
            match receiver.recv_timeout(TICK) {
                Ok((number, result)) => _ = early.insert(number, result),
                Err(RecvTimeoutError::Timeout) => take(None)?,
                Err(RecvTimeoutError::Disconnected) => {
                    return std::mem::take(&mut early)
                        .into_iter()
                        .try_for_each(|late| take(Some(late)));
                }
            }
            while let Some(result) = early.remove_entry(&due) {
                take(Some(result))?;
                due += 1;
            }
        };
        collect().inspect_err(|_| cancel.store(true, Relaxed))
    })
}
