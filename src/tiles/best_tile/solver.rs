use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::engine::Engine;
use super::monitor::{Monitor, Settings};
use super::outcome::{Outcome, Progress, Statistics};
use super::question::{Path, Question};
use super::ranks::{Rank, Ranks};
use super::rules::quota;
use super::shortest::shorten;
use super::small_board::{self, Found};
use super::subtrees::Splitting;
use crate::tiles::boards::tile::{bit_length, tile_with_bit_length};
use crate::tiles::boards::{Board, TileBoard};
use crate::tiles::limits::{Clock, Limits};

const DEFAULT_MEMORY: usize = 256 << 20;
/// A tiny table forgets the nodes of a small board, which are then searched again and again.
const LEAST_MEMORY: usize = 1 << 20;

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
    settings: Settings,
    threads: usize,
    splitting: Splitting,
    /// Built by the first search that needs it.
    engine: Option<Engine>,
}

impl Solver {
    /// A solver with no limits, up to 256 MiB, and the current rayon pool.
    #[inline]
    pub fn new() -> Self {
        let (settings, splitting) = (Settings::default(), Splitting::TUNED);
        Self { settings, threads: 0, splitting, engine: None }
    }

    /// Sets the threads. With 1 the search stays on the calling thread. With more, up to 256, the
    /// solver starts its own to join that one. With 0, the default, it uses the current rayon pool: the
    /// global one, or yours inside [`ThreadPool::install`](rayon::ThreadPool::install). A small
    /// search starts no thread in any case.
    ///
    /// The calling thread never waits for one of the pool to start. If the pool is busy, the system refuses
    /// threads or the process has forked, the search goes on with those that it gets.
    #[inline]
    pub fn threads(&mut self, threads: usize) -> &mut Self {
        self.threads = threads;
        self
    }

    /// Caps the caches, which take memory only as needed. Too little costs time, never exactness.
    /// A cap below 1 MiB counts as 1 MiB, and a cap allows one thread for each 512 KiB. Each thread's
    /// stack of boards is apart from the cap, and takes a few MiB on the largest and deepest search.
    pub fn memory_limit(&mut self, bytes: usize) -> &mut Self {
        self.settings.limits.memory = Some(bytes);
        self
    }

    /// Stops a search with [`Stop::OutOfMemory`](crate::tiles::Stop::OutOfMemory) if the system refuses
    /// memory below the cap. By default the search goes on with what it has, which can be far slower.
    pub fn stop_if_out_of_memory(&mut self, stops: bool) -> &mut Self {
        self.settings.stops_if_out_of_memory = stops;
        self
    }

    /// Stops each search after this long. WebAssembly without WASI has no clock, so there it never
    /// does; use a node limit.
    pub fn time_limit(&mut self, limit: Option<Duration>) -> &mut Self {
        self.settings.limits.time = limit;
        self
    }

    /// Stops each search soon after this many nodes. On one thread, it stops at the same point
    /// every time.
    pub fn node_limit(&mut self, limit: Option<u64>) -> &mut Self {
        self.settings.limits.nodes = limit;
        self
    }

    /// Stops any search once this flag is set. The solver never clears it.
    pub fn cancel_flag(&mut self, flag: Arc<AtomicBool>) -> &mut Self {
        self.settings.limits.cancel = Some(flag);
        self
    }

    /// Sets all the limits of each search at once.
    pub fn limits(&mut self, limits: Limits) -> &mut Self {
        self.settings.limits = limits;
        self
    }

    /// Calls `report` about ten times a second during a search, from any of its threads.
    pub fn on_progress(&mut self, report: impl Fn(Progress) + Send + Sync + 'static) -> &mut Self {
        self.settings.report = Some(Arc::new(report));
        self
    }

    /// Splits even the searches that are small enough for the reference.
    #[cfg(any(test, fuzzing))]
    pub fn split_early(&mut self) -> &mut Self {
        self.splitting = Splitting::EARLY;
        self
    }

    /// Finds the largest tile that at most `moves` moves can make, with no spawns.
    #[inline]
    pub fn best_tile(&mut self, board: &Board, moves: u8) -> Outcome {
        self.solve(board, moves, Play::None)
    }

    /// Finds that tile and the fewest moves that make it. Of several shortest plays it gives the
    /// first in dictionary order, with left before up before right before down.
    ///
    /// With many moves to spare, proving a play shortest can take far longer than finding the tile.
    pub fn best_play(&mut self, board: &Board, moves: u8) -> Outcome {
        self.solve(board, moves, Play::Shortest)
    }

    /// Finds that tile and some play of at most `moves` moves that makes it, in no more time than
    /// the tile alone takes. Which play it is can vary with the threads and between versions.
    pub fn any_play(&mut self, board: &Board, moves: u8) -> Outcome {
        self.solve(board, moves, Play::Any)
    }

    #[inline]
    fn solve(&mut self, board: &Board, moves: u8, wanted: Play) -> Outcome {
        // A tile at most doubles in a move, and is never more than the sum of all.
        let top = bit_length(board.largest_tile());
        let ceiling = bit_length(board.tile_sum()).min(top.saturating_add(moves));
        if top == ceiling {
            return proven(top, wanted.empty_path().as_ref(), Statistics::default());
        }
        self.search(board, moves, wanted, (top, ceiling))
    }

    fn search(
        &mut self,
        board: &Board,
        moves: u8,
        wanted: Play,
        (top, ceiling): (u8, u8),
    ) -> Outcome {
        let clock = Clock::start_if(true);
        let may_start = self.settings.limits.stop(clock, 0).is_none();
        let mut found = Found { best: top, path: wanted.empty_path(), is_proven: false, nodes: 0 };
        if let Some(rows) = board.byte_rows().filter(|_| may_start) {
            small_board::search(rows, moves, ceiling, &mut found);
        }
        if (found.is_proven || found.best == ceiling) && wanted != Play::Shortest {
            let memory = self.engine.as_ref().map_or(0, Engine::bytes);
            let statistics =
                Statistics { nodes: found.nodes, cache_hits: 0, memory, elapsed: clock.elapsed() };
            return proven(found.best, found.path.as_ref(), statistics);
        }
        let monitor = Monitor::new(self.settings.clone(), clock, found.nodes);
        let memory = self.settings.limits.memory.unwrap_or(DEFAULT_MEMORY).max(LEAST_MEMORY);
        let mut engine =
            Engine::start(self.engine.take(), monitor, self.threads, memory, self.splitting);
        let outcome = raise(&mut engine, board, moves, wanted, &found);
        self.engine = Some(engine);
        outcome
    }
}

/// Which moves the caller wants with the tile.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Play {
    None,
    Any,
    Shortest,
}

impl Play {
    #[inline]
    fn empty_path(self) -> Option<Path> {
        (self != Self::None).then_some(Path::EMPTY)
    }
}

#[inline]
fn proven(bit_length: u8, path: Option<&Path>, statistics: Statistics) -> Outcome {
    let (tile, moves) = (tile_with_bit_length(bit_length), path.map(|path| path.iter().collect()));
    Outcome { best_tile: tile, upper_bound: tile, moves, stopped: None, statistics }
}

/// Asks for ever higher tiles than the one `found`, until the answer is no.
fn raise(engine: &mut Engine, board: &Board, moves: u8, wanted: Play, found: &Found) -> Outcome {
    let (ranks, largest) = (Ranks::of(board), board.largest_tile());
    let tile_of = |rank: Rank| largest << (rank - ranks.top);
    let (mut best, mut path) = (ranks.top + (found.best - bit_length(largest)), found.path);
    let mut ceiling = if found.is_proven { best } else { quota::ceiling(&ranks, moves) };
    loop {
        engine.monitor().bounds = (tile_of(best), tile_of(ceiling));
        if best == ceiling || engine.monitor().stop().is_some() {
            break;
        }
        let question = Question { ranks: ranks.clone(), moves, target: best + 1, enough: ceiling };
        let answer = engine.ask(board, question);
        if let Some((rank, made_by)) = answer.made {
            (best, path) = (rank, path.and(Some(made_by)));
        }
        if answer.nothing_higher {
            ceiling = best;
        }
    }

    let mut play = path.map(|path| path.iter().collect());
    let mut stopped = engine.monitor().stop().filter(|_| best < ceiling);
    if let Some(play) = play.as_mut().filter(|_| wanted == Play::Shortest) {
        stopped = stopped.or(shorten(engine, board, tile_of(best), play).err());
    }
    let (memory, monitor) = (engine.bytes(), engine.monitor());
    Outcome {
        best_tile: tile_of(best),
        upper_bound: tile_of(ceiling),
        stopped,
        moves: play,
        statistics: monitor.statistics(memory),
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
            .field("limits", &self.settings.limits)
            .finish_non_exhaustive()
    }
}
