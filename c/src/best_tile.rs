//! The search with no spawns.

use std::mem::MaybeUninit;

use engine::tiles::{Board, Outcome, Solver};

use crate::arguments::{Grid, Limits};
use crate::status::{Result, Status, call_into, invalid};

/// The best tile, and moves that make it.
#[repr(C)]
pub struct Play {
    /// A face value, such as 2048.
    pub tile: u64,
    /// No larger tile can be made. It is above `tile` only if the search was stopped.
    pub upper_bound: u64,
    /// Whether a limit or a cancel flag ended the search. The moves may then not be the fewest.
    pub stopped: bool,
    /// How many of the moves are set.
    pub length: usize,
    pub moves: [u8; 255],
}

fn solve(
    search: fn(&mut Solver, &Board, u8) -> Outcome,
    board: &Board,
    moves: u32,
    limits: Limits,
    threads: usize,
) -> Result<Play> {
    let moves =
        moves.try_into().map_err(|_| invalid(format_args!("moves is {moves}, not 0 to 255")))?;
    let mut solver = Solver::new();
    solver.threads(threads).limits(limits.checked()?);
    let outcome = search(&mut solver, board, moves);
    let (play, mut moves) = (outcome.moves.unwrap_or_default(), [0; 255]);
    moves.iter_mut().zip(&play).for_each(|(number, direction)| *number = direction.index() as u8);
    let (tile, upper_bound) = (outcome.best_tile, outcome.upper_bound);
    Ok(Play { tile, upper_bound, stopped: outcome.stopped.is_some(), length: play.len(), moves })
}

/// The largest tile that at most `moves` moves can make, with no spawns. The result has no moves.
/// With 0 threads, a large search uses all cores.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn slideroll_best_tile(
    board: Grid,
    moves: u32,
    limits: Limits,
    threads: usize,
    result: Option<&mut MaybeUninit<Play>>,
) -> Status {
    call_into(result, || {
        // SAFETY: the caller promises that the cells are valid.
        solve(Solver::best_tile, &unsafe { board.board() }?, moves, limits, threads)
    })
}

/// That tile, and the fewest moves that make it. With many moves to spare, this takes far longer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn slideroll_best_play(
    board: Grid,
    moves: u32,
    limits: Limits,
    threads: usize,
    result: Option<&mut MaybeUninit<Play>>,
) -> Status {
    call_into(result, || {
        // SAFETY: the caller promises that the cells are valid.
        solve(Solver::best_play, &unsafe { board.board() }?, moves, limits, threads)
    })
}
