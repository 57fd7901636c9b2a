use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::built_in::BuiltIn;
use super::evaluation::Function;
use super::line_sum::LineSum;
use super::search::{Aim, Found, Reach, Search, Settings, Valuer};
use crate::Direction;
use crate::tiles::boards::line_values::LineValues;
use crate::tiles::boards::tile_board::Private;
use crate::tiles::boards::{MoveSet, SpawnOdds, TileBoard};
use crate::tiles::hint::{Hint, HintError, Meaning, Source};
use crate::tiles::limits::Limits;

pub(crate) const DEFAULT_EFFORT: u64 = 150_000;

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
/// let hint = Expectimax::new().effort(10_000).best_move(&board)?;
/// assert_eq!(hint.best, Some(Direction::Left));
/// assert_eq!(hint.value(Direction::Up), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// An *afterstate* is the board after a move and before its spawn, and a *node* is a board after a
/// spawn, with its four moves. Evaluations are of afterstates. A board with the player to move is
/// worth its best move, and with a heuristic never less than a lost game. An evaluation should be
/// finite: a move whose value is NaN counts as the worst.
pub struct Expectimax<'a, B> {
    valuer: Box<dyn Valuer<B> + 'a>,
    settings: Settings,
}

impl<'a, B: TileBoard> Expectimax<'a, B> {
    /// A search with the hand-made evaluation, the real game's spawns and the default effort.
    ///
    /// The evaluation suits every shape and any tiles, and is slow past 8x8. A turned, flipped or
    /// transposed board gets the same values. A [`Board`](crate::tiles::Board) is searched as its
    /// [fastest kind](crate::tiles::Board::with_fastest_kind).
    pub fn new() -> Self {
        Self::with(BuiltIn::default(), None)
    }

    /// A search for the highest expected `heuristic`, where a lost game is worth `loss`. Rewards do
    /// not count. Choose a `loss` below the heuristic of any board worth playing on.
    pub fn with_heuristic(heuristic: impl Fn(&B) -> f64 + Send + 'a, loss: f64) -> Self {
        Self::with(Search::new(Function(heuristic), Aim::Heuristic), Some(loss))
    }

    /// [`with_heuristic`](Self::with_heuristic) for a sum over the rows and columns, as in a
    /// [`FixedLineTable`](crate::tiles::FixedLineTable). Up to 4x4 it does less work than such a
    /// table: after a spawn, only the two changed lines are moved again. `line` gets exponents.
    pub fn with_line_heuristic(
        line: impl Fn(&[u8]) -> f32 + Send + Sync + 'static,
        loss: f64,
    ) -> Self {
        let rows = Arc::new(LineValues::new(line));
        Self::with(Search::new(LineSum { columns: rows.clone(), rows }, Aim::Heuristic), Some(loss))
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
    /// let hint = Expectimax::with_value_function(|_| 0.0).depth(40).best_move(&board)?;
    /// assert!(hint.value(Direction::Right).unwrap() >= 8.0 + 16.0 + 32.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_value_function(score_to_come: impl Fn(&B) -> f64 + Send + 'a) -> Self {
        Self::with(Search::new(Function(score_to_come), Aim::Score), Some(0.0))
    }

    fn with(valuer: impl Valuer<B> + 'a, loss: Option<f64>) -> Self {
        let settings = Settings {
            loss,
            odds: SpawnOdds::default(),
            reach: Reach::Effort(DEFAULT_EFFORT),
            cut_off: 0.0,
            is_learned: false,
            among: MoveSet::ALL,
            limits: Limits::default(),
        };
        Self { valuer: Box::new(valuer), settings }
    }

    /// Sets the tiles that spawn.
    pub fn odds(&mut self, odds: SpawnOdds) -> &mut Self {
        self.settings.odds = odds;
        self
    }

    /// Sets the value of a lost game, such as before each move if it should grow with the tiles.
    pub fn loss_value(&mut self, loss: f64) -> &mut Self {
        self.settings.loss = Some(loss);
        self
    }

    /// Looks as far as a budget of nodes allows. This replaces any [`depth`](Self::depth). The
    /// default is 150,000, which costs about 1.4 ms a move over a 4x4 game.
    ///
    /// Games are lost on boards crowded with different large tiles, so only those get the whole
    /// budget, and a roomy board as little as a twentieth. Rare spawns are followed less far. With
    /// a heuristic, replies that look far worse than another are passed over. However small the
    /// budget, the search looks past one spawn unless it is stopped, and with a single legal move
    /// no further.
    pub fn effort(&mut self, nodes: u64) -> &mut Self {
        self.settings.reach = Reach::Effort(nodes);
        self
    }

    /// Looks past this many spawns; with 0, it evaluates the four afterstates. This replaces the
    /// [`effort`](Self::effort). Without a [`cut_off`](Self::cut_off), the values are exact, and
    /// no afterstate is searched twice to the same depth while the cache has room.
    pub fn depth(&mut self, spawns: u8) -> &mut Self {
        self.settings.reach = Reach::Depth(spawns);
        self
    }

    /// With a [`depth`](Self::depth), also ends a line once its spawns together are less likely
    /// than `probability`. The default, 0, ends none, and so does any other that is not above 0.
    pub fn cut_off(&mut self, probability: f64) -> &mut Self {
        self.settings.cut_off = probability;
        self
    }

    /// Caps the cache, which takes memory only as needed. The default is 64 MiB.
    pub fn memory_limit(&mut self, bytes: usize) -> &mut Self {
        self.settings.limits.memory = Some(bytes);
        self
    }

    /// Stops each search after this long. WebAssembly without WASI has no clock, so there it never
    /// does; use a node limit.
    pub fn time_limit(&mut self, limit: Option<Duration>) -> &mut Self {
        self.settings.limits.time = limit;
        self
    }

    /// Stops each search soon after this many nodes, at the same point every time. With any limit or
    /// cancel flag, a [`depth`](Self::depth) is reached through shallower searches, whose nodes count too.
    pub fn node_limit(&mut self, limit: Option<u64>) -> &mut Self {
        self.settings.limits.nodes = limit;
        self
    }

    /// Stops any search once this flag is set. The search never clears it.
    pub fn cancel_flag(&mut self, flag: Arc<AtomicBool>) -> &mut Self {
        self.settings.limits.cancel = Some(flag);
        self
    }

    /// Sets all the limits of each search at once.
    pub fn limits(&mut self, limits: Limits) -> &mut Self {
        self.settings.limits = limits;
        self
    }

    /// Also says whether the built-in evaluation is the learned one, which is only for the real game on 4x4,
    /// and among which moves it has to choose.
    pub(crate) fn for_player(&mut self, reach: Reach, is_learned: bool, among: MoveSet) {
        (self.settings.reach, self.settings.is_learned, self.settings.among) =
            (reach, is_learned, among);
    }

    /// Values each legal move of `board`, and picks the best.
    ///
    /// # Errors
    ///
    /// If the board has a tile of 1, or two tiles of 32768 merge on a small board in a move that the
    /// search makes. The last move of a line of play may be valued without being made.
    pub fn best_move(&mut self, board: &B) -> Result<Hint, HintError> {
        if board.exponent_rows(Private).is_none()
            && let Some((cell, _)) = board.cells().find(|&(_, tile)| tile == 1)
        {
            return Err(HintError::TileOfOne(cell));
        }
        let Found { values, nodes, stopped, meaning } =
            self.valuer.values(board, &self.settings)?;
        let mut best = None;
        for (direction, slide) in Direction::ALL.into_iter().zip(board.slides()?) {
            let Some(value) = values[direction.index()] else { continue };
            let may_survive = meaning == Meaning::Score
                || slide.board.spawns(self.settings.odds).any(|spawn| !spawn.board.is_game_over());
            let value = if value.is_nan() { f64::NEG_INFINITY } else { value };
            if best.is_none_or(|(_, merit)| (may_survive, value) > merit) {
                best = Some((direction, (may_survive, value)));
            }
        }
        let best = best.map(|(direction, _)| direction);
        Ok(Hint { best, values, meaning, source: Source::Search, nodes, stopped })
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
            .field("reach", &self.settings.reach)
            .field("odds", &self.settings.odds)
            .field("limits", &self.settings.limits)
            .finish_non_exhaustive()
    }
}
