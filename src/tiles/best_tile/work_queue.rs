//! Passing unsearched nodes from busy threads to idle ones.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError};

use super::node::NodeList;
use crate::support::lock::lock;

#[derive(Default)]
pub(super) struct WorkQueue {
    state: Mutex<State>,
    changed: Condvar,
    /// Waiting threads less waiting jobs, which busy threads read without the lock.
    wanted: AtomicUsize,
}

/// Only threads that have come to the queue count, so nobody waits for one that never starts.
#[derive(Default)]
struct State {
    jobs: Vec<NodeList>,
    busy: usize,
    waiting: usize,
}

/// Marks a thread as busy until it is dropped, also by a panic.
pub(super) struct Busy<'a>(&'a WorkQueue);

impl WorkQueue {
    /// Counts a thread that starts on work from elsewhere.
    pub(super) fn join(&self) -> Busy<'_> {
        lock(&self.state).busy += 1;
        Busy(self)
    }

    fn publish(&self, state: &State) {
        self.wanted.store(state.waiting.saturating_sub(state.jobs.len()), Relaxed);
    }

    /// Waits for nodes to search. There are none once no thread is busy.
    pub(super) fn take(&self) -> Option<(NodeList, Busy<'_>)> {
        let mut state = lock(&self.state);
        state.waiting += 1;
        while state.jobs.is_empty() && state.busy > 0 {
            self.publish(&state);
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        state.waiting -= 1;
        let job = state.jobs.pop()?;
        state.busy += 1;
        self.publish(&state);
        Some((job, Busy(self)))
    }

    /// Gives each idle thread the oldest node of a stack, which has the most work under it.
    pub(super) fn share<const BITS: usize>(&self, stack: &mut NodeList) {
        while stack.nodes.len() > 1 && self.wanted.load(Relaxed) > 0 {
            let mut state = lock(&self.state);
            state.jobs.push(stack.split_off_oldest::<BITS>());
            self.publish(&state);
            self.changed.notify_one();
        }
    }
}

impl Drop for Busy<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.0.state);
        state.busy -= 1;
        if state.busy == 0 {
            self.0.changed.notify_all();
        }
    }
}
