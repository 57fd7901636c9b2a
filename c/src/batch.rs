//! Many games, stepped together.

use std::mem::MaybeUninit;

use engine::Direction;
use engine::tiles::{self, BatchError, BatchGame};

use crate::arguments::{Grid, Odds, array, check_length, direction_of, nonzero, output, zeroed};
use crate::status::{Error, Status, call, call_new, invalid, not_null};

/// Games of one shape. Each depends only on its seed and its moves, in this and every later version.
pub struct Batch {
    games: tiles::Batch,
    shape: (usize, usize),
    /// Room for one step's moves, so that a step does not allocate.
    moves: Vec<Direction>,
}

/// The rules of a batch. With all zeros they are the real game's.
#[repr(C)]
pub struct Rules {
    pub odds: Odds,
    /// A move that leaves this face value or a larger one ends the game.
    pub winning_tile: u64,
    /// A game is truncated after this many steps, idle ones too.
    pub step_limit: u32,
    /// Whether a move that changes nothing ends the game. If not, it is passed over, and 100 in a row
    /// truncate the game.
    pub end_on_idle: bool,
    /// Whether a finished game starts again at the next step, in place of its move. If not, it stays.
    pub restart_when_ended: bool,
}

/// All of one game but its board.
// C passes this by value, and may leave unset the fields that `slideroll_batch_replace` does not read.
#[repr(C)]
pub struct Game {
    /// The whole state of its random numbers.
    pub generator: u64,
    pub score: u64,
    /// That of the last step.
    pub reward: MaybeUninit<u64>,
    /// Bit 0 for left, up to bit 3 for down.
    pub legal_moves: MaybeUninit<u32>,
    /// They are counted only under a step limit.
    pub steps: u32,
    pub has_ended: bool,
    pub is_truncated: bool,
}

fn batch_error(error: BatchError) -> Error {
    match error {
        BatchError::Length { .. } => Status::WrongLength.because(error),
        BatchError::OutOfMemory => Status::OutOfMemory.because(error),
        _ => invalid(error),
    }
}

/// A new game for each seed, with two spawned tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn slideroll_batch_new(
    rows: usize,
    columns: usize,
    seeds: *const u64,
    count: usize,
    rules: Rules,
    batch: Option<&mut MaybeUninit<*mut Batch>>,
) -> Status {
    call_new(batch, || {
        // SAFETY: the caller promises that the pointer is valid for the count.
        let seeds = unsafe { array(seeds, count, "seeds") }?;
        let mut games =
            tiles::Batch::new(rows, columns, seeds.iter().copied()).map_err(batch_error)?;
        games
            .odds(rules.odds.checked()?)
            .end_on_idle(rules.end_on_idle)
            .restart_when_ended(rules.restart_when_ended);
        games.winning_tile(nonzero(rules.winning_tile)).step_limit(nonzero(rules.step_limit));
        let mut moves = Vec::new();
        moves.try_reserve_exact(count).map_err(|cause| Status::OutOfMemory.because(cause))?;
        Ok(Batch { games, shape: (rows, columns), moves })
    })
}

/// Makes each game's move, and spawns a tile where that changed the board. A finished game needs one too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn slideroll_batch_step(
    batch: Option<&mut Batch>,
    directions: *const u8,
    count: usize,
) -> Status {
    call(|| {
        let Batch { games, moves, .. } = not_null(batch, "batch")?;
        check_length("directions", count, games.games().len())?;
        // SAFETY: the caller promises that the pointer is valid for the count.
        let numbers = unsafe { array(directions, count, "directions") }?;
        direction_of(numbers.iter().copied().max().unwrap_or(0).into())?;
        // With no branch, so that this is a plain copy.
        let direction = |&number: &u8| {
            Direction::from_index(usize::from(number % 4)).unwrap_or(Direction::Left)
        };
        moves.clear();
        moves.extend(numbers.iter().map(direction));
        games.step(moves).map_err(batch_error)
    })
}

/// Writes the exponents of all boards, one after another. `length` is count times rows times columns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn slideroll_batch_boards(
    batch: Option<&Batch>,
    exponents: *mut u8,
    length: usize,
) -> Status {
    call(|| {
        let Batch { games, shape: (rows, columns), .. } = not_null(batch, "batch")?;
        check_length("exponents", length, games.games().len() * rows * columns)?;
        // SAFETY: the caller promises that the pointer is valid for the length.
        let exponents = unsafe { output(exponents, length, "exponents") }?;
        games.write_exponents(zeroed(exponents)).map_err(batch_error)
    })
}

/// Writes the rest of each game.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn slideroll_batch_games(
    batch: Option<&Batch>,
    games: *mut Game,
    count: usize,
) -> Status {
    call(|| {
        let ours = not_null(batch, "batch")?.games.games();
        check_length("games", count, ours.len())?;
        // SAFETY: the caller promises that the pointer is valid for the count.
        for (place, game) in unsafe { output(games, count, "games") }?.iter_mut().zip(ours) {
            let BatchGame { generator, score, reward, steps, has_ended, is_truncated, .. } = *game;
            let legal_moves = MaybeUninit::new(game.legal_moves.to_bits().into());
            place.write(Game {
                generator,
                score,
                reward: MaybeUninit::new(reward),
                legal_moves,
                steps,
                has_ended,
                is_truncated,
            });
        }
        Ok(())
    })
}

/// Starts the game at `index` again, as a new batch would from this seed.
#[unsafe(no_mangle)]
pub extern "C" fn slideroll_batch_restart(
    batch: Option<&mut Batch>,
    index: usize,
    seed: u64,
) -> Status {
    call(|| not_null(batch, "batch")?.games.restart(index, Some(seed)).map_err(batch_error))
}

/// Puts a game at `index`: one that you stored, or any board. Its reward and legal moves may be unset.
/// Its count of idle moves in a row starts at 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn slideroll_batch_replace(
    batch: Option<&mut Batch>,
    index: usize,
    board: Grid,
    game: Game,
) -> Status {
    call(|| {
        let Batch { games, shape: (rows, columns), .. } = not_null(batch, "batch")?;
        if (board.rows, board.columns) != (*rows, *columns) {
            return Err(invalid(format_args!("the boards of this batch are {rows}x{columns}")));
        }
        let mut ours = BatchGame::from_parts(game.generator, game.score, game.has_ended);
        (ours.steps, ours.is_truncated) = (game.steps, game.is_truncated);
        // SAFETY: the caller promises that the cells are valid.
        let exponents = unsafe { board.cells() }?;
        games.replace(&[index], exponents, &[ours]).map_err(batch_error)
    })
}

/// Sets the most threads of a step: 1 at first, and all cores with 0. The games are the same on any number.
#[unsafe(no_mangle)]
pub extern "C" fn slideroll_batch_threads(batch: Option<&mut Batch>, threads: usize) -> Status {
    call(|| {
        not_null(batch, "batch")?.games.threads(threads);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn slideroll_batch_free(batch: Option<Box<Batch>>) {
    drop(batch);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_needs_no_reward_or_legal_moves() {
        let games = tiles::Batch::new(2, 2, [1]).unwrap();
        let mut batch = Batch { games, shape: (2, 2), moves: Vec::new() };
        let cells = [1, 0, 0, 0];
        let board = Grid { cells: cells.as_ptr(), length: 4, rows: 2, columns: 2 };
        let game = Game {
            generator: 5,
            score: 12,
            reward: MaybeUninit::uninit(),
            legal_moves: MaybeUninit::uninit(),
            steps: 0,
            has_ended: false,
            is_truncated: false,
        };
        // SAFETY: the board points at its four cells.
        let status = unsafe { slideroll_batch_replace(Some(&mut batch), 0, board, game) };
        assert_eq!(status, Status::Ok);
        let game = batch.games.games()[0];
        assert_eq!((game.score, game.reward, game.legal_moves.to_bits()), (12, 0, 0b1100));
    }
}
