//! What a search reports.

use std::time::Duration;

use crate::Direction;
use crate::tiles::limits::Stop;

/// The result of a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The largest tile that the search reached, or 0 for an empty board.
    pub best_tile: u64,
    /// No larger tile can be reached. It equals `best_tile` unless the search was stopped.
    pub upper_bound: u64,
    /// From [`Solver::best_play`](super::Solver::best_play), the fewest moves that make `best_tile`.
    /// If that search was stopped, or from [`Solver::any_play`](super::Solver::any_play), they may
    /// not be the fewest.
    pub moves: Option<Vec<Direction>>,
    /// Why the search ended early, if it did.
    pub stopped: Option<Stop>,
    /// The work done.
    pub statistics: Statistics,
}

impl Outcome {
    /// Whether `best_tile` is proven to be the best.
    pub fn is_exact(&self) -> bool {
        self.best_tile == self.upper_bound
    }
}

/// The work that a search did. The counts vary with the threads and between versions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Nodes expanded. A node is a board with both moves along one axis.
    pub nodes: u64,
    /// Nodes skipped because they had been met before.
    pub cache_hits: u64,
    /// Bytes that the solver's caches hold.
    pub memory: usize,
    /// Time from start to end. It is 0 if there was nothing to search.
    pub elapsed: Duration,
}

/// How far a running search has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The largest tile so far.
    pub best_tile: u64,
    /// No larger tile can be reached.
    pub upper_bound: u64,
    /// Nodes expanded so far.
    pub nodes: u64,
    /// Time since the start.
    pub elapsed: Duration,
}
