//! Limits, counters and progress, shared by every thread of a search.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::outcome::{Progress, Statistics};
use crate::tiles::limits::{Clock, Limits, Stop};

/// Nodes that a thread expands between polls: about a millisecond on the largest board.
pub(super) const NODES_PER_POLL: u64 = 64;
const MILLISECONDS_PER_REPORT: u64 = 100;

#[derive(Clone, Default)]
pub(super) struct Settings {
    pub(super) limits: Limits,
    pub(super) stops_if_out_of_memory: bool,
    pub(super) report: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

/// One thread's work since its last poll.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counters {
    pub(super) nodes: u64,
    pub(super) cache_hits: u64,
}

pub(super) struct Monitor {
    settings: Settings,
    clock: Clock,
    nodes: AtomicU64,
    cache_hits: AtomicU64,
    /// Milliseconds from the start.
    next_report: AtomicU64,
    stop: OnceLock<Stop>,
    /// For the reports: the best tile so far, and the upper bound.
    pub(super) bounds: (u64, u64),
}

impl Monitor {
    /// For a search that started with `clock`, and has taken `nodes` already.
    pub(super) fn new(settings: Settings, clock: Clock, nodes: u64) -> Self {
        Self {
            settings,
            clock,
            nodes: AtomicU64::new(nodes),
            cache_hits: AtomicU64::new(0),
            next_report: AtomicU64::new(MILLISECONDS_PER_REPORT),
            stop: OnceLock::new(),
            bounds: (0, 0),
        }
    }

    pub(super) fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub(super) fn stop(&self) -> Option<Stop> {
        self.stop.get().copied()
    }

    /// Empties a thread's counters into the totals.
    pub(super) fn record(&self, counters: &mut Counters) {
        let Counters { nodes, cache_hits } = std::mem::take(counters);
        self.nodes.fetch_add(nodes, Relaxed);
        self.cache_hits.fetch_add(cache_hits, Relaxed);
    }

    /// Records the counters, reports progress if it is time, and says whether to stop.
    pub(super) fn poll(&self, counters: &mut Counters) -> bool {
        self.record(counters);
        let Settings { limits, report, .. } = &self.settings;
        if let Some(report) = report {
            self.report_if_due(&**report);
        }
        if let Some(stop) = limits.stop(self.clock, self.nodes()) {
            self.stop.get_or_init(|| stop);
        }
        self.stop().is_some()
    }

    /// Notes that the system refused memory. The next poll stops the search, if that was asked for.
    #[cold]
    pub(super) fn memory_was_refused(&self) {
        if self.settings.stops_if_out_of_memory {
            self.stop.get_or_init(|| Stop::OutOfMemory);
        }
    }

    fn report_if_due(&self, report: &dyn Fn(Progress)) {
        let elapsed = self.clock.elapsed();
        let now = elapsed.as_millis() as u64;
        let take_turn = |due: u64| (due <= now).then_some(now + MILLISECONDS_PER_REPORT);
        if self.next_report.fetch_update(Relaxed, Relaxed, take_turn).is_ok() {
            let (best_tile, upper_bound) = self.bounds;
            report(Progress { best_tile, upper_bound, nodes: self.nodes(), elapsed });
        }
    }

    pub(super) fn statistics(&self, memory: usize) -> Statistics {
        Statistics {
            nodes: self.nodes(),
            cache_hits: self.cache_hits.load(Relaxed),
            memory,
            elapsed: self.clock.elapsed(),
        }
    }
}
