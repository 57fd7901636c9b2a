//! What ends a search early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Why a search ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stop {
    /// The [time limit](super::Solver::time_limit) passed.
    TimeLimit,
    /// The [node limit](super::Solver::node_limit) was reached.
    NodeLimit,
    /// The [cancel flag](super::Solver::cancel_flag) was set.
    Cancelled,
    /// The system refused memory, and the solver was [told to stop](super::Solver::stop_if_out_of_memory)
    /// if it did.
    OutOfMemory,
}

#[derive(Clone, Default)]
pub(super) struct Limits {
    pub(super) time: Option<Duration>,
    pub(super) nodes: Option<u64>,
    pub(super) cancel: Option<Arc<AtomicBool>>,
}

impl Limits {
    pub(super) fn can_stop(&self) -> bool {
        self.time.is_some() || self.nodes.is_some() || self.cancel.is_some()
    }

    pub(super) fn stop(&self, clock: Clock, nodes: u64) -> Option<Stop> {
        if self.cancel.as_ref().is_some_and(|flag| flag.load(Relaxed)) {
            return Some(Stop::Cancelled);
        }
        let by_time = self.time.filter(|&limit| clock.elapsed() >= limit).map(|_| Stop::TimeLimit);
        by_time.or(self.nodes.filter(|&limit| nodes >= limit).map(|_| Stop::NodeLimit))
    }
}

/// The time since a search started. WebAssembly without WASI has no clock, so there it stays at 0.
#[derive(Clone, Copy)]
pub(super) struct Clock(Option<Instant>);

impl Clock {
    /// Reading the clock takes as long as a few nodes, so it stands still unless it `is_needed`.
    pub(super) fn start_if(is_needed: bool) -> Self {
        let exists = !cfg!(all(target_family = "wasm", target_os = "unknown"));
        Self((exists && is_needed).then(Instant::now))
    }

    pub(super) fn elapsed(self) -> Duration {
        self.0.map_or(Duration::ZERO, |started| started.elapsed())
    }
}
