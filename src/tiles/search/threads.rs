//! Which threads a search may use. Nothing here starts one until a search is large enough to ask.

use once_cell::sync::OnceCell;
use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

/// More than this only contend for the cache.
const MOST_THREADS: usize = 256;

#[derive(Default)]
pub(super) struct Threads {
    /// 0 stands for the caller's current pool.
    wanted: usize,
    /// Holds `None` if the system refused the threads, which leaves the calling one.
    own_pool: OnceCell<Option<ThreadPool>>,
}

impl Threads {
    pub(super) fn want(&mut self, threads: usize) {
        let wanted = threads.min(MOST_THREADS);
        if wanted != self.wanted {
            *self = Self { wanted, own_pool: OnceCell::new() };
        }
    }

    fn own_pool(&self) -> Option<&ThreadPool> {
        let start = || {
            (self.wanted > 1)
                .then(|| ThreadPoolBuilder::new().num_threads(self.wanted).build().ok())?
        };
        self.own_pool.get_or_init(start).as_ref()
    }

    pub(super) fn count(&self) -> usize {
        match self.wanted {
            0 => rayon::current_num_threads(),
            _ => self.own_pool().map_or(1, ThreadPool::current_num_threads),
        }
    }

    /// Runs `work` on this thread, and waits for all that it spawns.
    pub(super) fn scope<'scope>(&self, work: impl FnOnce(&Scope<'scope>)) {
        match self.own_pool() {
            Some(pool) => pool.in_place_scope(work),
            None => rayon::in_place_scope(work),
        }
    }
}
