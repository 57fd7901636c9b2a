//! Limits, cancellation and progress, shared by every thread of a search.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::{Progress, Statistics};
use crate::tiles::Stop;

/// Nodes that a thread expands between looks: about a millisecond on the largest board.
pub(super) const NODES_PER_LOOK: u64 = 64;
const MILLISECONDS_PER_REPORT: u64 = 100;

#[derive(Default)]
pub(super) struct Limits {
    pub(super) time: Option<Duration>,
    pub(super) nodes: Option<u64>,
    pub(super) cancel: Option<Arc<AtomicBool>>,
    pub(super) report: Option<Box<dyn Fn(Progress) + Send + Sync>>,
}

/// One thread's work since it last looked.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) nodes: u64,
    pub(super) cache_hits: u64,
}

pub(super) struct Watch<'a> {
    limits: &'a Limits,
    started: Instant,
    nodes: AtomicU64,
    cache_hits: AtomicU64,
    /// Milliseconds from the start.
    next_report: AtomicU64,
    stop: OnceLock<Stop>,
    pub(super) best_tile: u64,
    pub(super) upper_bound: u64,
}

impl<'a> Watch<'a> {
    pub(super) fn start(limits: &'a Limits, best_tile: u64, upper_bound: u64) -> Self {
        Self {
            limits,
            started: Instant::now(),
            nodes: AtomicU64::new(0),
            cache_hits: AtomicU64::new(0),
            next_report: AtomicU64::new(MILLISECONDS_PER_REPORT),
            stop: OnceLock::new(),
            best_tile,
            upper_bound,
        }
    }

    pub(super) fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub(super) fn stop(&self) -> Option<Stop> {
        self.stop.get().copied()
    }

    /// Empties a thread's tally into the totals.
    pub(super) fn record(&self, tally: &mut Tally) {
        let Tally { nodes, cache_hits } = std::mem::take(tally);
        self.nodes.fetch_add(nodes, Relaxed);
        self.cache_hits.fetch_add(cache_hits, Relaxed);
    }

    /// Records the tally, reports progress if it is time, and says whether to stop.
    pub(super) fn look(&self, tally: &mut Tally) -> bool {
        self.record(tally);
        let Limits { time, nodes, cancel, report } = self.limits;
        if let Some(report) = report {
            self.report_if_due(report);
        }
        let stop = if cancel.as_ref().is_some_and(|flag| flag.load(Relaxed)) {
            Stop::Cancelled
        } else if time.is_some_and(|limit| self.started.elapsed() >= limit) {
            Stop::TimeLimit
        } else if nodes.is_some_and(|limit| self.nodes() >= limit) {
            Stop::NodeLimit
        } else {
            return self.stop().is_some();
        };
        self.stop.get_or_init(|| stop);
        true
    }

    fn report_if_due(&self, report: &dyn Fn(Progress)) {
        let elapsed = self.started.elapsed();
        let now = elapsed.as_millis() as u64;
        let take_turn = |due: u64| (due <= now).then_some(now + MILLISECONDS_PER_REPORT);
        if self.next_report.fetch_update(Relaxed, Relaxed, take_turn).is_ok() {
            report(Progress {
                best_tile: self.best_tile,
                upper_bound: self.upper_bound,
                nodes: self.nodes(),
                elapsed,
            });
        }
    }

    pub(super) fn statistics(&self, memory: usize) -> Statistics {
        Statistics {
            nodes: self.nodes(),
            cache_hits: self.cache_hits.load(Relaxed),
            memory,
            elapsed: self.started.elapsed(),
        }
    }
}
