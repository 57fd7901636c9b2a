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
        let start = || if self.wanted > 1 { start_pool(self.wanted - 1) } else { None };
        self.own_pool.get_or_init(start).as_ref()
    }

    pub(super) fn count(&self) -> usize {
        match self.wanted {
            0 => rayon::current_num_threads(),
            _ => self.own_pool().map_or(1, |_| self.wanted),
        }
    }

    /// Runs `work` on this thread and on the others, and waits for all of them.
    pub(super) fn run_on_each<'a>(&self, work: impl Fn() + Send + Copy + 'a) {
        let start = |scope: &Scope<'a>| {
            (1..self.count()).for_each(|_| scope.spawn(move |_| work()));
            work();
        };
        match self.own_pool() {
            Some(pool) => pool.in_place_scope(start),
            None => rayon::in_place_scope(start),
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn start_pool(threads: usize) -> Option<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(threads).build().ok()
}

/// Linux often queues a new thread behind its parent and leaves the other cores idle for some
/// milliseconds, as long as a whole ten-move search. So the parent lets each thread run, and the
/// thread steps off the parent's core. It then takes back its full set of cores.
#[cfg(target_os = "linux")]
fn start_pool(threads: usize) -> Option<ThreadPool> {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

    let parents_core = sched_getcpu();
    let step_aside = move |_| {
        if let Ok(allowed) = sched_getaffinity(None)
            && sched_getcpu() == parents_core
            && parents_core < CpuSet::MAX_CPU
        {
            let mut others = allowed;
            others.unset(parents_core);
            let _ =
                sched_setaffinity(None, &others).and_then(|()| sched_setaffinity(None, &allowed));
        }
    };
    let pool =
        ThreadPoolBuilder::new().num_threads(threads).start_handler(step_aside).build().ok()?;
    std::thread::yield_now();
    Some(pool)
}
