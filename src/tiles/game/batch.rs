//! Many games of one shape, stepped together.

use std::fmt;

use super::batch_boards::{BatchError, BatchGame, Boards, Rules, boards_for};
use crate::Direction;
use crate::tiles::boards::{Board, TileBoard};

/// Games of one shape with the real game's spawns, as a learning environment needs them.
///
/// Each game has a generator of its own, so it depends only on its seed and its moves, in this and
/// every later version. The batch picks the fastest kind of board for its shape, and no merge
/// overflows it. Up to 8x8, a step does not allocate, but for one change of kind at 32768.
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
    boards: Box<dyn Boards>,
    games: Vec<BatchGame>,
    rules: Rules,
}

fn check_length(expected: usize, found: usize) -> Result<(), BatchError> {
    if expected == found { Ok(()) } else { Err(BatchError::Length { expected, found }) }
}

impl Batch {
    /// A new game for each seed, with two spawned tiles.
    ///
    /// # Errors
    ///
    /// Unless each side is from 1 to [`Board::MAX_SIDE`].
    pub fn new(
        rows: usize,
        columns: usize,
        seeds: impl IntoIterator<Item = u64>,
    ) -> Result<Self, BatchError> {
        let games: Vec<_> = seeds.into_iter().map(BatchGame::seeded).collect();
        let cells = Board::new(rows, columns).or(Err(BatchError::Shape))?.empty_count();
        let mut batch = Self::resume(rows, columns, &vec![0; games.len() * cells], games)?;
        (0..batch.games.len()).try_for_each(|index| batch.restart(index, None))?;
        Ok(batch)
    }

    /// Games that go on from what [`write_exponents`](Self::write_exponents) and
    /// [`games`](Self::games) gave, or from any other boards. It finds their legal moves, and a game
    /// with none has ended. Set [`end_on_idle`](Self::end_on_idle) and
    /// [`restart_when_ended`](Self::restart_when_ended) again, since they start as in a new batch.
    ///
    /// # Errors
    ///
    /// Unless there is one valid board for each game.
    pub fn resume(
        rows: usize,
        columns: usize,
        exponents: &[u8],
        games: impl IntoIterator<Item = BatchGame>,
    ) -> Result<Self, BatchError> {
        let empty = Board::new(rows, columns).or(Err(BatchError::Shape))?;
        let mut games: Vec<_> = games.into_iter().collect();
        check_length(games.len() * rows * columns, exponents.len())?;
        let boards = boards_for(&empty, exponents)?;
        boards.find_legal_moves(&mut games);
        Ok(Self { empty, boards, games, rules: Rules::default() })
    }

    /// Makes a move that changes nothing end its game. By default it is just passed over.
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

    /// Starts one game again: from a new seed, or with its generator as it stands.
    ///
    /// # Errors
    ///
    /// If there is no such game.
    pub fn restart(&mut self, index: usize, seed: Option<u64>) -> Result<(), BatchError> {
        let game = self.games.get_mut(index).ok_or(BatchError::NoSuchGame(index))?;
        *game = seed.map_or(*game, BatchGame::seeded);
        self.boards.restart(index, game);
        Ok(())
    }

    /// Makes each game's move, and spawns a tile where that changed the board.
    ///
    /// # Errors
    ///
    /// Unless there is one move for each game, ended or not.
    pub fn step(&mut self, moves: &[Direction]) -> Result<(), BatchError> {
        check_length(self.games.len(), moves.len())?;
        if self.boards.step(&mut self.games, moves, self.rules) {
            let mut exponents = vec![0; moves.len() * self.empty.empty_count()];
            self.boards.write_exponents(&mut exponents);
            self.boards = boards_for(&self.empty, &exponents)?;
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
        check_length(self.games.len() * self.empty.rows() * self.empty.columns(), exponents.len())?;
        self.boards.write_exponents(exponents);
        Ok(())
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Batch").field("games", &self.games).finish_non_exhaustive()
    }
}
