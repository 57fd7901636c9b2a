//! Passing unsearched nodes from busy threads to idle ones.
//!
//! The calling thread is one of the crew to the end, so a search on T threads starts T - 1.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError};

use super::lock;
use super::node::Frontier;

pub(super) struct Crew {
    board: Mutex<Noticeboard>,
    changed: Condvar,
    /// Threads with no nodes, and none set aside for them.
    idle: AtomicUsize,
}

struct Noticeboard {
    parcels: Vec<Frontier>,
    /// Threads that have nodes. One that has not started yet is not among them, so nobody waits
    /// for a pool that is busy elsewhere.
    working: usize,
}

/// A thread's turn at work. It ends on a panic too, so that the others do not wait for ever.
pub(super) struct Shift<'a>(&'a Crew);

impl Crew {
    pub(super) fn new(threads: usize, nodes: Frontier) -> Self {
        Self {
            board: Mutex::new(Noticeboard { parcels: vec![nodes], working: 0 }),
            changed: Condvar::new(),
            idle: AtomicUsize::new(threads - 1),
        }
    }

    /// Waits for nodes to search. There are none once nobody is working.
    pub(super) fn next_shift(&self) -> Option<(Frontier, Shift<'_>)> {
        let must_wait = |board: &mut Noticeboard| board.parcels.is_empty() && board.working > 0;
        let mut board = self
            .changed
            .wait_while(lock(&self.board), must_wait)
            .unwrap_or_else(PoisonError::into_inner);
        let parcel = board.parcels.pop()?;
        board.working += 1;
        Some((parcel, Shift(self)))
    }

    /// Gives each idle thread the oldest node of a stack, which has the most work under it.
    pub(super) fn share<const BITS: usize>(&self, stack: &mut Frontier) {
        while stack.nodes.len() > 1
            && self.idle.fetch_update(Relaxed, Relaxed, |idle| idle.checked_sub(1)).is_ok()
        {
            let parcel = stack.split_off_oldest::<BITS>();
            lock(&self.board).parcels.push(parcel);
            self.changed.notify_one();
        }
    }
}

impl Drop for Shift<'_> {
    fn drop(&mut self) {
        self.0.idle.fetch_add(1, Relaxed);
        let mut board = lock(&self.0.board);
        board.working -= 1;
        if board.working == 0 {
            self.0.changed.notify_all();
        }
    }
}
