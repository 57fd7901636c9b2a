//! How other threads help a search.
//!
//! The calling thread can do all the work itself. It *invites* a pool's threads, and at the end waits
//! only for those that came, on a plain lock. So a search ends on time if the pool is busy or was
//! lost in a `fork`, and it never runs its caller's other jobs.

use std::any::Any;
use std::cell::Cell;
use std::error::Error;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};
use std::thread;

use crate::support::lock::lock;
use crate::support::workers::{MOST_THREADS, with_helpers};

/// Where the helpers come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Helpers {
    /// Jobs for the current rayon pool.
    Pool(usize),
    /// New threads, which end with the question.
    Own(usize),
}

impl Helpers {
    pub(super) const NONE: Self = Self::Own(0);

    /// The helpers that make `threads` in all, but at most `most`. With 0, the current pool decides.
    pub(super) fn for_threads(threads: usize, most: usize) -> Self {
        let others = |threads: usize| threads.min(most).clamp(1, MOST_THREADS) - 1;
        match threads {
            _ if cfg!(target_family = "wasm") => Self::NONE,
            0 => match current_pool() {
                Some((threads, true)) => Self::Pool(others(threads)),
                Some((threads, false)) => Self::Own(others(threads)),
                None => Self::NONE,
            },
            _ => Self::Own(others(threads)),
        }
    }

    pub(super) fn count(self) -> usize {
        let (Self::Pool(count) | Self::Own(count)) = self;
        count
    }

    /// Runs `work` on this thread and on any helpers that come, and waits for those.
    /// Afterwards nothing holds `work`. A helper's panic goes on in this thread.
    pub(super) fn run(self, work: impl Fn() + Send + Sync + 'static) {
        // Either way of sharing allocates, which a search on one thread must not.
        if self.count() == 0 {
            return work();
        }
        if let Self::Own(count) = self {
            with_helpers(count, &work, |started| {
                // A new thread is often queued behind its parent, so the parent gives way to each.
                (0..started).for_each(|_| thread::yield_now());
                work();
            });
            return;
        }
        let invitation = Arc::new(Invitation {
            work: RwLock::new(Some(Box::new(work))),
            panic: Mutex::new(None),
        });
        for _ in 0..self.count() {
            let invitation = invitation.clone();
            rayon::spawn(move || {
                // A progress report that waits on rayon may run this job on a thread that is in the
                // middle of the work, and that would then wait for itself.
                if !IS_AT_WORK.get() {
                    invitation.accept();
                }
            });
        }
        invitation.accept();
        *invitation.work.write().unwrap_or_else(PoisonError::into_inner) = None;
        if let Some(panic) = lock(&invitation.panic).take() {
            panic::resume_unwind(panic);
        }
    }
}

thread_local!(static IS_AT_WORK: Cell<bool> = const { Cell::new(false) });

struct Invitation {
    /// Each thread at work holds a read lock, so taking the write lock waits for just those.
    work: RwLock<Option<Box<dyn Fn() + Send + Sync>>>,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl Invitation {
    fn accept(&self) {
        let was_at_work = IS_AT_WORK.replace(true);
        if let Some(work) = &*self.work.read().unwrap_or_else(PoisonError::into_inner)
            && let Err(panic) = panic::catch_unwind(AssertUnwindSafe(work))
        {
            lock(&self.panic).get_or_insert(panic);
        }
        IS_AT_WORK.set(was_at_work);
    }
}

/// The size of the current rayon pool, and whether its threads are alive: a `fork` leaves only the
/// thread that called it. It is `None` if the system refused the global pool.
fn current_pool() -> Option<(usize, bool)> {
    /// The size, and the process that first asked.
    static GLOBAL: OnceLock<Option<(usize, u32)>> = OnceLock::new();

    if rayon::current_thread_index().is_some() {
        return Some((rayon::current_num_threads(), true));
    }
    let (threads, process) = (*GLOBAL.get_or_init(|| {
        // Left to start the pool itself, rayon would panic if refused. Here, the error has a
        // source if the system refused, and none if the pool was started before.
        let started = rayon::ThreadPoolBuilder::new().build_global();
        started.err().is_none_or(|error| error.source().is_none()).then_some(())?;
        Some((panic::catch_unwind(rayon::current_num_threads).ok()?, std::process::id()))
    }))?;
    Some((threads, process == std::process::id()))
}
