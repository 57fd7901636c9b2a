//! The search with no spawns, on one board of face values.

use std::time::Duration;

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use slideroll::support::workers::threads_or_cores;
use slideroll::tiles::{Board, BoardError, Solver, TileBoard};

use crate::errors::{caught, value_error};
use crate::interrupt::on_a_thread;

/// A search of this many nodes ends about as soon as a thread could start, or Ctrl-C be felt.
const QUICK_NODES: u64 = 512;

pub const IF_EXPONENTS: &str = "; if these are exponents, convert them with slideroll.face_values";

pub fn board_of(tiles: &PyReadonlyArray2<'_, u64>) -> PyResult<Board> {
    let tiles = tiles.as_array();
    let (rows, columns) = tiles.dim();
    Board::new(rows, columns).map_err(|_| {
        value_error(format_args!("a board has sides of 1 to 64, not the shape ({rows}, {columns})"))
    })?;
    let rows: Vec<Vec<u64>> = tiles.rows().into_iter().map(|row| row.to_vec()).collect();
    Board::from_rows(&rows).map_err(|error| {
        let (BoardError::NotPowerOfTwo(tile) | BoardError::TileOutOfRange(tile)) = error else {
            return value_error(error);
        };
        let ((row, column), _) =
            tiles.indexed_iter().find(|&(_, &other)| other == tile).unwrap_or(((0, 0), &0));
        let limit = if tile.is_power_of_two() { ": tiles may sum to 2**60" } else { IF_EXPONENTS };
        value_error(format_args!("board[{row}, {column}]: {error}{limit}"))
    })
}

pub fn duration(seconds: Option<f64>) -> Option<Duration> {
    // A limit too long for a `Duration` is none.
    seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
}

/// The tile, its upper bound, the moves, and whether the search was stopped.
#[pyfunction]
pub fn solve(
    py: Python<'_>,
    tiles: PyReadonlyArray2<'_, u64>,
    moves: u8,
    wants_play: bool,
    shortest: bool,
    time_limit: Option<f64>,
    threads: usize,
) -> PyResult<(u64, u64, Vec<usize>, bool)> {
    let (board, mut solver) = (board_of(&tiles)?, Solver::new());
    let search = move |solver: &mut Solver| match (wants_play, shortest) {
        (false, _) => solver.best_tile(&board, moves),
        (true, false) => solver.any_play(&board, moves),
        (true, true) => solver.best_play(&board, moves),
    };
    solver.time_limit(duration(time_limit));
    let mut outcome = caught(|| Ok(search(solver.threads(1).node_limit(Some(QUICK_NODES)))))?;
    if outcome.stopped.is_some() {
        outcome = on_a_thread(py, move |cancel| {
            Ok(search(
                solver.threads(threads_or_cores(threads)).node_limit(None).cancel_flag(cancel),
            ))
        })?;
    }
    let play = outcome.moves.iter().flatten().map(|direction| direction.index()).collect();
    Ok((outcome.best_tile, outcome.upper_bound, play, outcome.stopped.is_some()))
}

/// A board of exponents as text.
#[pyfunction]
pub fn draw(exponents: PyReadonlyArray2<'_, u8>) -> PyResult<String> {
    let (rows, columns) = exponents.as_array().dim();
    Ok(Board::from_exponents(rows, columns, exponents.as_slice()?)
        .map_err(value_error)?
        .to_string())
}
