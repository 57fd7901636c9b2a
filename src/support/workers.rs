//! The one way to share work among threads. The calling thread always takes part, so threads that
//! the system refuses cost only time, and none is left to trouble a later `fork`.

use std::{panic, thread};

use crate::support::memory::has_room;

/// More than these only take memory.
pub(crate) const MOST_THREADS: usize = 256;

/// This many threads, or for 0 one for each core.
pub fn threads_or_cores(threads: usize) -> usize {
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    if threads == 0 { cores() } else { threads }.min(MOST_THREADS)
}

/// Runs `help` on up to `helpers` new threads, and `own` here with the number of those that started.
/// A helper's panic goes on in this thread.
pub fn with_helpers<T, U: Send>(
    helpers: usize,
    help: impl Fn() -> U + Sync,
    own: impl FnOnce(usize) -> T,
) -> (T, Vec<U>) {
    thread::scope(|scope| {
        let start =
            |_| has_room(0).then(|| thread::Builder::new().spawn_scoped(scope, &help).ok())?;
        let started: Vec<_> = (0..helpers.min(MOST_THREADS)).map_while(start).collect();
        let ours = own(started.len());
        let join = |helper: thread::ScopedJoinHandle<'_, U>| {
            helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
        };
        (ours, started.into_iter().map(join).collect())
    })
}

/// Runs `work` on up to `threads` threads, and gives what each returned.
pub fn on_threads<T: Send>(threads: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    let (ours, mut all) = with_helpers(threads.saturating_sub(1), &work, |_| work());
    all.insert(0, ours);
    all
}

/// Calls a function when it is dropped, also by a panic. A caller's report may panic, and that must end the
/// other threads' work too.
pub(crate) struct OnDrop<F: Fn()>(pub(crate) F);

impl<F: Fn()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}
