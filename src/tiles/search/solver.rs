use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::bound::Ladder;
use super::hunt::{Question, Workspace};
use super::node::Path;
use super::shortest::shorten;
use super::watch::{Limits, Watch};
use super::{Outcome, Progress};
use crate::tiles::{Board, TileBoard};

/// The largest tile that at most `moves` moves can make, with no spawns. It is 0 for an empty
/// board. [`Solver`] has limits, the moves and reuse.
///
/// ```
/// let board = "2 2 2
///              4 4 4
///              8 8 8".parse()?;
/// assert_eq!(slideroll::tiles::best_tile(&board, 5), 16);
/// # Ok::<(), slideroll::tiles::BoardError>(())
/// ```
pub fn best_tile(board: &Board, moves: u8) -> u64 {
    Solver::new().best_tile(board, moves).best_tile
}

/// The exact search for the best tile, with its settings and its memory.
///
/// A finished search gives the same tile and moves for any threads and any memory. A solver keeps
/// its memory, so on one thread [`best_tile`](Self::best_tile) allocates only to grow it.
///
/// ```
/// use std::time::Duration;
///
/// use slideroll::Direction::{Left, Right, Up};
/// use slideroll::tiles::Solver;
///
/// let board = "8 4 2
///              . . .
///              2 . .".parse()?;
/// let mut solver = Solver::new();
/// solver.threads(1).time_limit(Some(Duration::from_secs(60)));
///
/// let outcome = solver.best_play(&board, 5);
/// assert!(outcome.is_exact());
/// assert_eq!(outcome.best_tile, 16);
/// assert_eq!(outcome.moves.unwrap(), [Right, Up, Left, Left]);
/// # Ok::<(), slideroll::tiles::BoardError>(())
/// ```
pub struct Solver {
    limits: Limits,
    memory: usize,
    workspace: Workspace,
}

impl Solver {
    /// A solver with no limits, up to 256 MiB, and the current rayon pool.
    pub fn new() -> Self {
        Self { limits: Limits::default(), memory: 256 << 20, workspace: Workspace::default() }
    }

    /// Sets the threads. With 1 the search stays on the calling thread. With more, up to 256, the
    /// solver starts its own to join that one. With 0, the default, it uses the current rayon pool: the
    /// global one, or yours inside [`ThreadPool::install`](rayon::ThreadPool::install). A small
    /// search starts no thread in any case.
    pub fn threads(&mut self, threads: usize) -> &mut Self {
        self.workspace.threads.want(threads);
        self
    }

    /// Caps the caches, which take memory only as needed. Too little costs time, never exactness.
    /// Each thread's stack of boards is apart from this, and takes at most a few MiB.
    pub fn memory_limit(&mut self, bytes: usize) -> &mut Self {
        self.memory = bytes;
        self
    }

    /// Stops each search after this long.
    pub fn time_limit(&mut self, limit: Option<Duration>) -> &mut Self {
        self.limits.time = limit;
        self
    }

    /// Stops each search soon after this many nodes. On one thread, it stops at the same point
    /// every time.
    pub fn node_limit(&mut self, limit: Option<u64>) -> &mut Self {
        self.limits.nodes = limit;
        self
    }

    /// Stops any search once this flag is set. The solver never clears it.
    pub fn cancel_flag(&mut self, flag: Arc<AtomicBool>) -> &mut Self {
        self.limits.cancel = Some(flag);
        self
    }

    /// Calls `report` about ten times a second during a search, from any of its threads.
    pub fn on_progress(&mut self, report: impl Fn(Progress) + Send + Sync + 'static) -> &mut Self {
        self.limits.report = Some(Box::new(report));
        self
    }

    /// Finds the largest tile that at most `moves` moves can make, with no spawns.
    pub fn best_tile(&mut self, board: &Board, moves: u8) -> Outcome {
        self.solve(board, moves, false)
    }

    /// Finds that tile and the fewest moves that make it. Of several shortest plays it gives the
    /// first in dictionary order, with left before up before right before down.
    pub fn best_play(&mut self, board: &Board, moves: u8) -> Outcome {
        self.solve(board, moves, true)
    }

    fn solve(&mut self, board: &Board, moves: u8, wants_play: bool) -> Outcome {
        let ladder = &Ladder::of(board);
        let largest = board.largest_tile();
        let tile_of = |code: u8| largest << (code - ladder.top);
        let (mut best, mut ceiling, mut path) = (ladder.top, ladder.ceiling(moves), Path::EMPTY);

        self.workspace.reset(self.memory);
        let mut watch = Watch::start(&self.limits, largest, tile_of(ceiling));
        while best < ceiling && watch.stop().is_none() {
            let question = Question { board, ladder, moves, target: best + 1, enough: ceiling };
            let answer = self.workspace.ask(question, &watch);
            (best, path) = answer.made.unwrap_or((best, path));
            if answer.nothing_higher {
                ceiling = best;
            }
            (watch.best_tile, watch.upper_bound) = (tile_of(best), tile_of(ceiling));
        }

        let play = wants_play.then(|| {
            let mut play = path.iter().collect();
            shorten(&mut self.workspace, board, &mut play, &watch);
            play
        });
        Outcome {
            best_tile: watch.best_tile,
            upper_bound: watch.upper_bound,
            stopped: watch.stop().filter(|_| best < ceiling || wants_play),
            moves: play,
            statistics: watch.statistics(self.workspace.bytes()),
        }
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Solver")
            .field("memory_limit", &self.memory)
            .field("time_limit", &self.limits.time)
            .field("node_limit", &self.limits.nodes)
            .finish_non_exhaustive()
    }
}
