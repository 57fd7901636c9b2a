use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::cache::Cache;
use super::evaluation::{Evaluation, Function, Scoring};
use super::line_sum::LineSum;
use super::tree::{Halt, Horizon, Known, Tree};
use super::{heuristic, passes};
use crate::Direction;
use crate::tiles::boards::line_values::LineValues;
use crate::tiles::boards::spawn::MAX_KINDS;
use crate::tiles::boards::{OverflowError, SpawnOdds, TileBoard};
use crate::tiles::limits::Stop;
use crate::tiles::limits::{Clock, Limits};

/// About a millisecond a move over a 4x4 game.
const DEFAULT_EFFORT: u64 = 150_000;
const DEFAULT_MEMORY: usize = 64 << 20;

/// Finds the best move of the real game, by averaging over the spawns to come.
///
/// A search runs on the calling thread. Unless it is stopped, its answer depends only on the board
/// and the settings, so games may be spread over any threads. The cache is kept from move to move,
/// and a search on a board of up to 8x8 allocates only to grow it, or to build a table on first use.
///
/// ```
/// use slideroll::Direction;
/// use slideroll::tiles::{Expectimax, FixedBoard};
///
/// let board: FixedBoard<3, 3> = "512 256 128
///                                 16  32  64
///                                  8   4   4".parse()?;
/// let advice = Expectimax::new().effort(10_000).best_move(&board)?;
/// assert_eq!(advice.best, Some(Direction::Left));
/// assert_eq!(advice.value(Direction::Up), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// An *afterstate* is the board after a move and before its spawn, and a *node* is a board after a
/// spawn, with its four moves. Evaluations are of afterstates. A board with the player to move is
/// worth its best move, and with a heuristic never less than a lost game. An evaluation should be
/// finite: a move whose value is NaN counts as the worst.
pub struct Expectimax<'a, B> {
    evaluation: Box<dyn Evaluation<B> + 'a>,
    counts_rewards: bool,
    /// `None` leaves it to the built-in evaluation.
    loss: Option<f64>,
    odds: SpawnOdds,
    reach: Reach,
    cut_off: f64,
    memory: usize,
    limits: Limits,
    cache: Cache<B, Known>,
}

#[derive(Clone, Copy, Debug)]
enum Reach {
    Effort(u64),
    Depth(u8),
}

/// What [`Expectimax::best_move`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// The move with the highest value, or `None` if the game is over. Of equals, it is the first
    /// in [`Direction::ALL`]. With a heuristic, it is never a move after which every spawn ends the
    /// game, unless all legal moves are.
    pub best: Option<Direction>,
    /// The value of each of [`Direction::ALL`], or `None` if that move is not legal. Values of the
    /// built-in evaluation are not scores: they compare only with each other.
    pub values: [Option<f64>; 4],
    /// The nodes searched.
    pub nodes: u64,
    /// Whether the time limit or the cancel flag ended the search. The values are then those of
    /// the deepest search that was finished.
    pub stopped: Option<Stop>,
}

impl Advice {
    /// The value of one move, or `None` if it is not legal.
    #[inline]
    pub fn value(&self, direction: Direction) -> Option<f64> {
        self.values[direction.index()]
    }
}

impl<'a, B: TileBoard> Expectimax<'a, B> {
    /// A search with the built-in evaluation, the real game's spawns and the default effort.
    ///
    /// The evaluation suits every shape and any tiles. It is fastest on a
    /// [`FixedBoard`](crate::tiles::FixedBoard), and slow past 8x8.
    pub fn new() -> Self {
        Self::evaluating(heuristic::evaluation(), false, None)
    }

    /// A search for the highest expected `heuristic`, where a lost game is worth `loss`. Rewards do
    /// not count. Choose a `loss` below the heuristic of any board worth playing on.
    pub fn with_heuristic(heuristic: impl Fn(&B) -> f64 + Send + 'a, loss: f64) -> Self {
        Self::evaluating(Function(heuristic), false, Some(loss))
    }

    /// [`with_heuristic`](Self::with_heuristic) for a sum over the rows and columns, as in a
    /// [`FixedLineTable`](crate::tiles::FixedLineTable). Up to 4x4 it does less work than such a
    /// table: after a spawn, only the two changed lines are moved again. `line` gets exponents,
    /// with that of a 2 for a tile of 1.
    pub fn with_line_heuristic(
        line: impl Fn(&[u8]) -> f32 + Send + Sync + 'static,
        loss: f64,
    ) -> Self {
        Self::evaluating(LineSum(Box::new(LineValues::new(line))), false, Some(loss))
    }

    /// A search for the highest expected score. `score_to_come` estimates the rest of the game from
    /// an afterstate, as a learned network does. Rewards count, and a lost game adds 0.
    ///
    /// ```
    /// use slideroll::Direction;
    /// use slideroll::tiles::{Expectimax, SmallBoard};
    ///
    /// // No game on 2x2 lasts 40 moves, so the estimate is never used and the value is exact.
    /// let board: SmallBoard<2, 2> = "16 8 / 4 4".parse()?;
    /// let advice = Expectimax::with_value_function(|_| 0.0).depth(40).best_move(&board)?;
    /// assert!(advice.value(Direction::Right).unwrap() >= 8.0 + 16.0 + 32.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_value_function(score_to_come: impl Fn(&B) -> f64 + Send + 'a) -> Self {
        Self::evaluating(Function(score_to_come), true, Some(0.0))
    }

    fn evaluating(
        evaluation: impl Evaluation<B> + 'a,
        counts_rewards: bool,
        loss: Option<f64>,
    ) -> Self {
        Self {
            evaluation: Box::new(evaluation),
            counts_rewards,
            loss,
            odds: SpawnOdds::default(),
            reach: Reach::Effort(DEFAULT_EFFORT),
            cut_off: 0.0,
            memory: DEFAULT_MEMORY,
            limits: Limits::default(),
            cache: Cache::new(),
        }
    }

    /// Sets the tiles that spawn.
    pub fn odds(&mut self, odds: SpawnOdds) -> &mut Self {
        self.odds = odds;
        self
    }

    /// Sets the value of a lost game, such as before each move if it should grow with the tiles.
    pub fn loss_value(&mut self, loss: f64) -> &mut Self {
        self.loss = Some(loss);
        self
    }

    /// Looks as far as a budget of nodes allows. This replaces any [`depth`](Self::depth). The
    /// default is 150,000, which costs about a millisecond a move over a 4x4 game.
    ///
    /// Games are lost on boards crowded with different large tiles, so only those get the whole
    /// budget, and a roomy board as little as a hundredth. Rare spawns are followed less far. With
    /// a heuristic, replies that look far worse than another are passed over. However small the
    /// budget, the search looks past one spawn, and with a single legal move no further.
    pub fn effort(&mut self, nodes: u64) -> &mut Self {
        self.reach = Reach::Effort(nodes);
        self
    }

    /// Looks past this many spawns; with 0, it evaluates the four afterstates. This replaces the
    /// [`effort`](Self::effort). Without a [`cut_off`](Self::cut_off), the values are exact.
    pub fn depth(&mut self, spawns: u8) -> &mut Self {
        self.reach = Reach::Depth(spawns);
        self
    }

    /// With a [`depth`](Self::depth), also ends a line once its spawns together are less likely
    /// than `probability`. The default, 0, ends none, and so does any other that is not above 0.
    pub fn cut_off(&mut self, probability: f64) -> &mut Self {
        self.cut_off = probability;
        self
    }

    /// Caps the cache, which takes memory only as needed. The default is 64 MiB.
    pub fn memory_limit(&mut self, bytes: usize) -> &mut Self {
        self.memory = bytes;
        self
    }

    /// Stops each search after this long.
    pub fn time_limit(&mut self, limit: Option<Duration>) -> &mut Self {
        self.limits.time = limit;
        self
    }

    /// Stops any search once this flag is set. The search never clears it.
    pub fn cancel_flag(&mut self, flag: Arc<AtomicBool>) -> &mut Self {
        self.limits.cancel = Some(flag);
        self
    }

    /// Values each legal move of `board`, and picks the best.
    ///
    /// # Errors
    ///
    /// If two tiles of 32768 merge on a small board, in a move that the search makes. The last
    /// move of a line of play may be valued without being made.
    pub fn best_move(&mut self, board: &B) -> Result<Advice, OverflowError> {
        let effort = if let Reach::Effort(nodes) = self.reach { nodes } else { 0 };
        self.cache.prepare(board, self.memory, effort);
        let loss = self.loss.unwrap_or_else(|| heuristic::loss(board));
        let mut tree = Tree {
            evaluation: &*self.evaluation,
            cache: &mut self.cache,
            odds: self.odds,
            margin: None,
            costs: [1; MAX_KINDS],
            scoring: Scoring { counts_rewards: self.counts_rewards, loss },
            limits: &self.limits,
            clock: Clock::start_if(self.limits.time.is_some()),
            nodes: 0,
            node_limit: u64::MAX,
            next_poll: u64::MAX,
            spare_depth: 0,
        };
        let mut values = [None; 4];
        let searched = match self.reach {
            Reach::Effort(nodes) => passes::within_effort(&mut tree, board, nodes, &mut values),
            Reach::Depth(depth) => {
                let slack =
                    if self.cut_off > 0.0 { (1.0 / self.cut_off) as f32 } else { f32::INFINITY };
                passes::to_horizon(&mut tree, board, Horizon { depth, slack }, &mut values)
            }
        };
        let (nodes, stopped) = match searched {
            Ok(()) => (tree.nodes, None),
            Err(Halt::Stopped(stop)) => (tree.nodes, Some(stop)),
            Err(Halt::Overflow) => return Err(OverflowError),
        };
        Ok(Advice { best: self.choose(board, values)?, values, nodes, stopped })
    }

    fn choose(
        &self,
        board: &B,
        values: [Option<f64>; 4],
    ) -> Result<Option<Direction>, OverflowError> {
        let mut best = None;
        for (direction, slide) in Direction::ALL.into_iter().zip(board.slides()?) {
            let Some(value) = values[direction.index()] else { continue };
            let may_survive = self.counts_rewards
                || slide.board.spawns(self.odds).any(|spawn| !spawn.board.is_game_over());
            let value = if value.is_nan() { f64::NEG_INFINITY } else { value };
            if best.is_none_or(|(_, merit)| (may_survive, value) > merit) {
                best = Some((direction, (may_survive, value)));
            }
        }
        Ok(best.map(|(direction, _)| direction))
    }
}

impl<B: TileBoard> Default for Expectimax<'_, B> {
    fn default() -> Self {
        Self::new()
    }
}

impl<B> fmt::Debug for Expectimax<'_, B> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Expectimax")
            .field("reach", &self.reach)
            .field("odds", &self.odds)
            .field("memory_limit", &self.memory)
            .field("time_limit", &self.limits.time)
            .finish_non_exhaustive()
    }
}
