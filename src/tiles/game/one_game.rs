use super::turn::Turn;
use crate::tiles::boards::tile_board::Private;
use crate::tiles::boards::{OverflowError, Slide, SpawnOdds, TileBoard};
use crate::{Cell, Direction, Random};

/// A board with its score and its spawn odds. For many games at once, [`step_all`] takes less memory.
///
/// ```
/// use rand::SeedableRng;
/// use slideroll::tiles::{FixedBoard, Game, SpawnOdds, TileBoard};
///
/// let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
/// let mut game = Game::start(FixedBoard::<5, 5>::new(), SpawnOdds::default(), &mut rng);
/// assert_eq!(game.board().empty_count(), 23);
/// while let Some(direction) = game.board().legal_moves().choose(&mut rng) {
///     game.step(direction, &mut rng)?;
/// }
/// assert!(game.is_over() && game.score() > 0);
/// # Ok::<(), slideroll::tiles::OverflowError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Game<B> {
    board: B,
    score: u64,
    odds: SpawnOdds,
}

impl<B: TileBoard> Game<B> {
    /// A new game on `board`, which is usually empty. Two tiles spawn, if there is room.
    #[inline]
    pub fn start<R: Random + ?Sized>(board: B, odds: SpawnOdds, rng: &mut R) -> Self {
        let with_one = board.spawn(odds, rng).unwrap_or(board);
        Self::resume(with_one.spawn(odds, rng).unwrap_or(with_one), 0, odds)
    }

    /// A game that goes on from `board` as it stands.
    #[inline]
    pub fn resume(board: B, score: u64, odds: SpawnOdds) -> Self {
        Self { board, score, odds }
    }

    /// Moves, and spawns a tile if that changed the board.
    ///
    /// # Errors
    ///
    /// If two tiles of 32768 merge on a small board. The game then stays as it was.
    #[inline]
    pub fn step<R: Random + ?Sized>(
        &mut self,
        direction: Direction,
        rng: &mut R,
    ) -> Result<Turn, OverflowError> {
        let turn = step(&mut self.board, direction, &self.odds, rng)?;
        self.score = self.score.saturating_add(turn.reward);
        Ok(turn)
    }

    /// Moves, and spawns `tile` in `cell`: a step that [`Turn::spawned`] told of, or one of a game
    /// that was played elsewhere.
    ///
    /// ```
    /// use slideroll::tiles::{FixedBoard, Game, SpawnOdds};
    /// use slideroll::{Cell, Direction};
    ///
    /// let mut game = Game::<FixedBoard<2, 2>>::resume("2 2 / . .".parse()?, 0, SpawnOdds::default());
    /// game.replay(Direction::Left, Cell::new(1, 0), 2)?;
    /// assert_eq!((game.board(), game.score()), (&"4 . / 2 .".parse()?, 4));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If no step could have done that. The game then stays as it was.
    pub fn replay(
        &mut self,
        direction: Direction,
        cell: Cell,
        tile: u64,
    ) -> Result<Turn, ReplayError> {
        let Slide { board: after, reward, moved } = self.board.slide(direction)?;
        if !moved {
            return Err(ReplayError::Idle(direction));
        }
        if after.get(cell) != Some(0) {
            return Err(ReplayError::NotEmpty(cell));
        }
        let spawn = self.odds.exponents().find(|&(exponent, _)| 1 << exponent == tile);
        let (exponent, _) = spawn.ok_or(ReplayError::Tile(tile))?;
        self.board = after.with_spawned(cell, exponent, Private);
        self.score = self.score.saturating_add(reward);
        Ok(Turn::moved(reward, cell, exponent))
    }

    /// The board, with the player to move.
    #[inline]
    pub fn board(&self) -> &B {
        &self.board
    }

    /// The sum of the rewards so far. It stops at `u64::MAX`, which no real game comes near.
    #[inline]
    pub fn score(&self) -> u64 {
        self.score
    }

    /// The odds of its spawns.
    #[inline]
    pub fn odds(&self) -> SpawnOdds {
        self.odds
    }

    /// Whether no move is legal.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.board.is_game_over()
    }
}

/// Why [`Game::replay`] failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The move changes nothing, so no tile spawns.
    #[error("moving {0} changes nothing")]
    Idle(Direction),
    /// After the move, the cell holds a tile or is off the board.
    #[error("row {}, column {} (from 0) is not an empty cell after the move", .0.row, .0.column)]
    NotEmpty(Cell),
    /// The game's odds never give this tile.
    #[error("{0} cannot spawn in this game")]
    Tile(u64),
    /// Two tiles of 32768 merge on a small board.
    #[error(transparent)]
    Overflow(#[from] OverflowError),
}

/// Why [`step_all`] failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StepAllError {
    /// The three slices differ in length. No board has changed.
    #[error("there must be one move and one turn for each board")]
    Lengths,
    /// Two tiles of 32768 would merge on the small board with this index. The boards before it
    /// have been stepped, and the others are unchanged.
    #[error("32768 + 32768 does not fit small board {0} (from 0)")]
    Overflow(usize),
}

/// Steps each board by its own move, as [`Game::step`] does, and writes what happened to `turns`.
/// A finished board stays as it is. Nothing is allocated for boards of up to 8x8.
///
/// ```
/// use slideroll::Direction::{Left, Right};
/// use slideroll::RandomFn;
/// use slideroll::tiles::{FixedBoard, SpawnOdds, Turn, step_all};
///
/// let mut boards: [FixedBoard<1, 3>; 2] = ["4 4 8".parse()?, ". 4 8".parse()?];
/// let mut turns = [Turn::default(); 2];
/// let mut rng = RandomFn(|| u64::MAX);
/// step_all(&mut boards, &[Left, Right], SpawnOdds::default(), &mut rng, &mut turns)?;
/// assert_eq!(boards, ["8 8 2".parse()?, ". 4 8".parse()?]);
/// assert_eq!(turns.map(|turn| (turn.reward, turn.moved)), [(8, true), (0, false)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the slices differ in length, which changes nothing. Or if a small board overflows: then only
/// the boards before it have been stepped, and only their turns written.
#[inline]
pub fn step_all<B: TileBoard, R: Random + ?Sized>(
    boards: &mut [B],
    moves: &[Direction],
    odds: SpawnOdds,
    rng: &mut R,
    turns: &mut [Turn],
) -> Result<(), StepAllError> {
    if moves.len() != boards.len() || turns.len() != boards.len() {
        return Err(StepAllError::Lengths);
    }
    for (index, (board, turn)) in boards.iter_mut().zip(turns).enumerate() {
        *turn = step(board, moves[index], &odds, rng).map_err(|_| StepAllError::Overflow(index))?;
    }
    Ok(())
}

#[inline(always)]
fn step<B: TileBoard, R: Random + ?Sized>(
    board: &mut B,
    direction: Direction,
    odds: &SpawnOdds,
    rng: &mut R,
) -> Result<Turn, OverflowError> {
    let Slide { board: after, reward, moved } = board.slide(direction)?;
    if !moved {
        return Ok(Turn::default());
    }
    // A move that changes the board leaves an empty cell.
    *board = after.spawn_by(odds, || rng.random_word(), Private).unwrap_or_else(|| after.clone());
    Ok(Turn::between(reward, &after, board))
}
