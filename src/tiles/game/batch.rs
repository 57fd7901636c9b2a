//! Many games of one shape, stepped together.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Mutex;

use super::batch_boards::{
    BatchError, BatchGame, Boards, LAST_SMALL, PART, Rules, boards_for, ensure_room,
};
use crate::Direction;
use crate::support::lock::lock;
use crate::support::workers::{threads_or_cores, with_helpers};
use crate::tiles::boards::{Board, SpawnOdds, TileBoard};

/// Starting a thread takes as long as a step of some thousands of games.
const GAMES_PER_THREAD: usize = 8192;

/// Games of one shape, as a learning environment needs them.
///
/// Each game has a generator of its own, so it depends only on its seed and its moves, in this and
/// every later version. The batch picks the fastest kind of board for its shape, and no merge
/// overflows it. Up to 8x8, a step on one thread does not allocate, but for one change of kind at 32768.
///
/// ```
/// use slideroll::tiles::Batch;
///
/// let mut batch = Batch::new(3, 4, 0..100)?;
/// while batch.games().iter().any(|game| !game.has_ended) {
///     let first_legal = batch.games().iter().map(|game| game.legal_moves.iter().next());
///     let moves: Vec<_> = first_legal.map(|legal| legal.unwrap_or(slideroll::Direction::Up)).collect();
///     batch.step(&moves)?;
/// }
/// let mut exponents = vec![0; 100 * 3 * 4];
/// batch.write_exponents(&mut exponents)?;
/// assert!(!exponents.contains(&0));
/// # Ok::<(), slideroll::tiles::BatchError>(())
/// ```
pub struct Batch {
    empty: Board,
    /// For each [`PART`] of the games.
    boards: Vec<Box<dyn Boards>>,
    threads: usize,
    games: Vec<BatchGame>,
    rules: Rules,
    /// The largest exponent that a board was given or may be given, which decides its kind.
    largest: u8,
    /// By game, unless it was replaced. It is empty after a step, and in a batch that was resumed.
    unplayed: Vec<Option<Start>>,
}

/// A game's generator before and after `new` or `restart` last started it.
#[derive(Clone, Copy)]
struct Start {
    before: u64,
    after: u64,
}

fn largest_of(exponents: &[u8]) -> u8 {
    exponents.iter().copied().max().unwrap_or(0)
}

fn collect(games: impl Iterator<Item = BatchGame>) -> Result<Vec<BatchGame>, BatchError> {
    ensure_room(games.size_hint().0, size_of::<BatchGame>())?;
    Ok(games.collect())
}

fn check_length(expected: usize, found: usize) -> Result<(), BatchError> {
    if expected == found { Ok(()) } else { Err(BatchError::Length { expected, found }) }
}

impl Batch {
    /// The games in each part of [`step_and_write`](Self::step_and_write).
    pub const PART: usize = PART;

    /// A new game for each seed, with two spawned tiles.
    ///
    /// # Errors
    ///
    /// Unless each side is from 1 to [`Board::MAX_SIDE`], or if the system refuses the memory.
    pub fn new(
        rows: usize,
        columns: usize,
        seeds: impl IntoIterator<Item = u64>,
    ) -> Result<Self, BatchError> {
        let games = collect(seeds.into_iter().map(BatchGame::seeded))?;
        let cells = Board::new(rows, columns).or(Err(BatchError::Shape))?.empty_count();
        ensure_room(games.len(), cells)?;
        let mut batch = Self::resume(rows, columns, &vec![0; games.len() * cells], games)?;
        ensure_room(batch.games.len(), size_of::<Option<Start>>())?;
        let start = |game: &BatchGame| Start { before: game.generator, after: game.generator };
        batch.unplayed = batch.games.iter().map(start).map(Some).collect();
        (0..batch.games.len()).try_for_each(|index| batch.restart(index, None))?;
        Ok(batch)
    }

    /// Games that go on from what [`write_exponents`](Self::write_exponents) and
    /// [`games`](Self::games) gave, or from any other boards. It finds their legal moves, and a game
    /// with none has ended. Its settings start as in a new batch.
    ///
    /// # Errors
    ///
    /// Unless there is one valid board for each game, or if the system refuses the memory.
    pub fn resume(
        rows: usize,
        columns: usize,
        exponents: &[u8],
        games: impl IntoIterator<Item = BatchGame>,
    ) -> Result<Self, BatchError> {
        let empty = Board::new(rows, columns).or(Err(BatchError::Shape))?;
        let mut games = collect(games.into_iter())?;
        check_length(games.len() * rows * columns, exponents.len())?;
        let largest = largest_of(exponents);
        let boards = boards_for(&empty, exponents, largest)?;
        boards
            .iter()
            .zip(games.chunks_mut(PART))
            .for_each(|(boards, games)| boards.find_legal_moves(games));
        Ok(Self {
            empty,
            boards,
            threads: 1,
            games,
            rules: Rules::default(),
            largest,
            unplayed: Vec::new(),
        })
    }

    /// Sets the most threads of a step: 1 by default, and one for each core with 0. The games are the same
    /// on any number. A step starts one for each 8192 games, and none outlives it.
    pub fn threads(&mut self, threads: usize) -> &mut Self {
        self.threads = threads_or_cores(threads);
        self
    }

    /// Makes a move that changes nothing end its game. By default it is passed over, up to
    /// the [idle limit](BatchGame::IDLE_LIMIT).
    pub fn end_on_idle(&mut self, ends: bool) -> &mut Self {
        self.rules.ends_on_idle = ends;
        self
    }

    /// Makes a game that has ended start again at the next step, in place of its move and with no
    /// reward. By default it stays as it is.
    pub fn restart_when_ended(&mut self, restarts: bool) -> &mut Self {
        self.rules.restarts = restarts;
        self
    }

    /// Sets the tiles that spawn from now on. Until the first step, the games of a [new](Self::new)
    /// batch also start with them, each from its own seed, except those that were replaced.
    pub fn odds(&mut self, odds: SpawnOdds) -> &mut Self {
        self.largest =
            odds.exponents().fold(self.largest, |most, (exponent, _)| most.max(exponent));
        self.rules.odds = (odds != SpawnOdds::default()).then_some(odds);
        // A small board holds any tile that spawns, so it need not widen before a step.
        self.restart_unplayed();
        self
    }

    /// Ends a game after a move that leaves it with this tile or a larger one.
    pub fn winning_tile(&mut self, tile: Option<u64>) -> &mut Self {
        self.rules.winning_tile = tile;
        self
    }

    /// [Truncates](BatchGame::is_truncated) a game after this many steps, and at least one.
    pub fn step_limit(&mut self, steps: Option<u32>) -> &mut Self {
        self.rules.step_limit = steps;
        self
    }

    /// Makes each game that starts from now on draw one of these boards, with its own generator and
    /// a score of 0. They lie one after another. With none, a game starts with two spawned tiles.
    /// Games that were not played yet draw one too, as with [`odds`](Self::odds).
    ///
    /// # Errors
    ///
    /// Unless these are whole and valid boards, each with a legal move, or if the system refuses
    /// the memory.
    pub fn start_boards(&mut self, exponents: &[u8]) -> Result<&mut Self, BatchError> {
        check_length(exponents.len().next_multiple_of(self.cells()), exponents.len())?;
        for (index, board) in self.checked(exponents).enumerate() {
            if board?.is_game_over() {
                return Err(BatchError::NoMove(index));
            }
        }
        ensure_room(exponents.len(), 1)?;
        self.largest = self.largest.max(largest_of(exponents));
        self.widen()?;
        self.rules.starts = exponents.to_vec();
        self.restart_unplayed();
        Ok(self)
    }

    /// Puts other games in place of those at `indices`, as [`resume`](Self::resume) would make them.
    ///
    /// # Errors
    ///
    /// Unless each index has a game now, a new one and a valid board.
    pub fn replace(
        &mut self,
        indices: &[usize],
        exponents: &[u8],
        games: &[BatchGame],
    ) -> Result<(), BatchError> {
        check_length(indices.len(), games.len())?;
        check_length(indices.len() * self.cells(), exponents.len())?;
        if let Some(&index) = indices.iter().find(|&&index| index >= self.games.len()) {
            return Err(BatchError::NoSuchGame(index));
        }
        self.checked(exponents).try_for_each(|board| board.map(drop))?;
        self.largest = self.largest.max(largest_of(exponents));
        self.widen()?;
        for ((&index, cells), &game) in
            indices.iter().zip(exponents.chunks(self.cells())).zip(games)
        {
            self.games[index] = game;
            self.unplayed.get_mut(index).map(Option::take);
            self.boards[index / PART].replace(index % PART, &mut self.games[index], cells);
        }
        Ok(())
    }

    /// Starts one game again: from a new seed, or with its generator as it stands.
    ///
    /// # Errors
    ///
    /// If there is no such game.
    pub fn restart(&mut self, index: usize, seed: Option<u64>) -> Result<(), BatchError> {
        self.widen()?;
        let game = self.games.get_mut(index).ok_or(BatchError::NoSuchGame(index))?;
        let start = self.unplayed.get_mut(index).and_then(Option::as_mut);
        // A start board takes fewer random numbers than two spawns. Going on from `after` keeps the
        // next game the same, whether or not a setting has started this one again.
        let standing = start.as_ref().map_or(game.generator, |start| start.after);
        let before = seed.map_or(standing, |seed| BatchGame::seeded(seed).generator);
        game.generator = before;
        self.boards[index / PART].restart(index % PART, game, &self.rules);
        if let Some(start) = start {
            *start = Start { before, after: game.generator };
        }
        Ok(())
    }

    /// Makes each game's move, and spawns a tile where that changed the board.
    ///
    /// # Errors
    ///
    /// Unless there is one move for each game, ended or not.
    pub fn step(&mut self, moves: &[Direction]) -> Result<(), BatchError> {
        self.step_parts(moves, std::iter::repeat(()), |(), _, _| ())
    }

    /// [`step`](Self::step) and [`write_exponents`](Self::write_exponents) in one pass, which is faster and
    /// uses the threads for both. `write` then gets each [`PART`](Self::PART) of the games, in any order,
    /// with its item of `outputs`.
    ///
    /// # Errors
    ///
    /// As those two, or unless there is an output for each part.
    pub fn step_and_write<T: Send>(
        &mut self,
        moves: &[Direction],
        exponents: &mut [u8],
        outputs: impl ExactSizeIterator<Item = T> + Send,
        write: impl Fn(T, &[BatchGame]) + Sync,
    ) -> Result<(), BatchError> {
        check_length(self.games.len() * self.cells(), exponents.len())?;
        check_length(self.boards.len(), outputs.len())?;
        let outputs = exponents.chunks_mut(PART * self.cells()).zip(outputs);
        self.step_parts(moves, outputs, |(exponents, output), boards, games| {
            boards.write_exponents(exponents);
            write(output, games);
        })
    }

    fn step_parts<T: Send>(
        &mut self,
        moves: &[Direction],
        outputs: impl Iterator<Item = T> + Send,
        write: impl Fn(T, &dyn Boards, &[BatchGame]) + Sync,
    ) -> Result<(), BatchError> {
        check_length(self.games.len(), moves.len())?;
        self.widen()?;
        self.unplayed.clear();
        let (threads, rules) = (self.threads.min(moves.len() / GAMES_PER_THREAD), &self.rules);
        let games = self.games.chunks_mut(PART).zip(moves.chunks(PART));
        let parts = self.boards.iter_mut().zip(games).zip(outputs);
        let step = |is_outgrown: bool,
                    ((boards, (games, moves)), output): (
            (&mut Box<dyn Boards>, (&mut [_], _)),
            T,
        )| {
            let has_outgrown = boards.step(games, moves, rules);
            write(output, &**boards, games);
            is_outgrown | has_outgrown
        };
        let is_outgrown = if threads > 1 {
            // This thread works from the front and the helpers from the back, so most parts stay in one core's cache.
            let parts = Mutex::new(parts.collect::<VecDeque<_>>());
            let work = |take: fn(&mut _) -> _| {
                std::iter::from_fn(|| take(&mut *lock(&parts))).fold(false, step)
            };
            let (ours, theirs) = with_helpers(
                threads - 1,
                || work(VecDeque::pop_back),
                |_| work(VecDeque::pop_front),
            );
            ours || theirs.contains(&true)
        } else {
            parts.fold(false, step)
        };
        if is_outgrown {
            self.largest = LAST_SMALL;
        }
        Ok(())
    }

    /// All of each game but its board.
    #[inline]
    pub fn games(&self) -> &[BatchGame] {
        &self.games
    }

    /// Writes the boards one after another, each as [`TileBoard::write_exponents`] does.
    ///
    /// # Errors
    ///
    /// Unless the slice is as long as the boards have cells.
    pub fn write_exponents(&self, exponents: &mut [u8]) -> Result<(), BatchError> {
        check_length(self.games.len() * self.cells(), exponents.len())?;
        let parts = self.boards.iter().zip(exponents.chunks_mut(PART * self.cells()));
        parts.for_each(|(boards, exponents)| boards.write_exponents(exponents));
        Ok(())
    }

    fn restart_unplayed(&mut self) {
        for (index, (game, start)) in self.games.iter_mut().zip(&self.unplayed).enumerate() {
            if let Some(start) = start {
                game.generator = start.before;
                self.boards[index / PART].restart(index % PART, game, &self.rules);
            }
        }
    }

    fn cells(&self) -> usize {
        self.empty.rows() * self.empty.columns()
    }

    fn checked(&self, exponents: &[u8]) -> impl Iterator<Item = Result<Board, BatchError>> {
        exponents.chunks(self.cells()).enumerate().map(|(game, cells)| {
            Board::from_exponents(self.empty.rows(), self.empty.columns(), cells)
                .map_err(|cause| BatchError::Board { game, cause })
        })
    }

    /// Leaves the small kind of board, if it is outgrown. This comes before any change to the games,
    /// so that refused memory loses nothing.
    fn widen(&mut self) -> Result<(), BatchError> {
        if self.largest >= LAST_SMALL && self.boards.first().is_some_and(|boards| boards.is_small())
        {
            ensure_room(self.games.len(), self.cells())?;
            let mut exponents = vec![0; self.games.len() * self.cells()];
            self.write_exponents(&mut exponents)?;
            self.boards = boards_for(&self.empty, &exponents, self.largest)?;
        }
        Ok(())
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Batch").field("games", &self.games).finish_non_exhaustive()
    }
}
