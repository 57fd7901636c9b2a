//! What ends a search, a build or a probe early.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The default for the search with spawns, and for a probe that has to work a board out.
pub(super) const SEARCH_MEMORY: usize = 64 << 20;

/// Why some work ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stop {
    /// The [time limit](Limits::time) passed.
    TimeLimit,
    /// The [node limit](Limits::nodes) was reached.
    NodeLimit,
    /// The [cancel flag](Limits::cancel) was set.
    Cancelled,
    /// Memory ran short: for a board that a table has to work out, or in a solver that was
    /// [told to stop](super::Solver::stop_if_out_of_memory) then.
    OutOfMemory,
}

impl fmt::Display for Stop {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::TimeLimit => "time limit reached",
            Self::NodeLimit => "node limit reached",
            Self::Cancelled => "cancelled",
            Self::OutOfMemory => "not enough memory",
        })
    }
}

/// Bounds on each search, build or probe. By default only memory has one.
///
/// ```
/// use std::time::Duration;
/// use slideroll::tiles::{Limits, Player};
///
/// let mut limits = Limits::default();
/// limits.time = Some(Duration::from_millis(50));
/// Player::new().limits(limits);
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    /// Stops the work after this long. WebAssembly without WASI has no clock, so there it never does.
    pub time: Option<Duration>,
    /// Stops the work soon after it has met this many boards.
    pub nodes: Option<u64>,
    /// Caps its memory in bytes, or with `None` leaves the default of that kind of work. A search
    /// goes on with the cache that fits. A build or a probe that needs more is refused.
    pub memory: Option<usize>,
    /// Stops the work once this flag is set. The library never clears it.
    pub cancel: Option<Arc<AtomicBool>>,
}

impl Limits {
    pub(super) fn can_stop(&self) -> bool {
        self.time.is_some() || self.nodes.is_some() || self.cancel.is_some()
    }

    pub(super) fn clock(&self) -> Clock {
        Clock::start_if(self.time.is_some())
    }

    pub(super) fn stop(&self, clock: Clock, nodes: u64) -> Option<Stop> {
        if self.cancel.as_ref().is_some_and(|flag| flag.load(Relaxed)) {
            return Some(Stop::Cancelled);
        }
        let by_time = self.time.filter(|&limit| clock.elapsed() >= limit).map(|_| Stop::TimeLimit);
        by_time.or(self.nodes.filter(|&limit| nodes >= limit).map(|_| Stop::NodeLimit))
    }

    pub(super) fn check(&self, clock: Clock, nodes: u64) -> Result<(), Stop> {
        self.stop(clock, nodes).map_or(Ok(()), Err)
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
