//! One operation on each of a batch of exponent boards. Results are written to flat arrays.

use numpy::{PyReadonlyArray1, PyReadonlyArray3, PyReadwriteArray1};
use pyo3::prelude::*;
use slideroll::tiles::{BoardError, SpawnOdds, TileBoard};

use crate::interrupt;
use crate::shapes::{value_error, with_board_type};

type Boards<'py> = PyReadonlyArray3<'py, u8>;

fn shape_of(boards: &Boards<'_>) -> (usize, usize) {
    let (_, rows, columns) = boards.as_array().dim();
    (rows, columns)
}

/// Calls `work` with each board and its index.
#[inline(always)]
fn for_each_board<B: TileBoard>(
    boards: &Boards<'_>,
    mut work: impl FnMut(usize, B) -> PyResult<()> + Send,
) -> PyResult<()> {
    let ((count, rows, columns), exponents) = (boards.as_array().dim(), boards.as_slice()?);
    interrupt::for_each(boards.py(), count, |index| {
        let cells = &exponents[index * rows * columns..][..rows * columns];
        let board = B::from_exponents(rows, columns, cells).map_err(|error| match error {
            BoardError::ExponentOutOfRange { index: cell, exponent } => value_error(format_args!(
                "boards[{index}, {}, {}]: an exponent of {exponent} takes the sum of the tiles past 2**60",
                cell / columns,
                cell % columns,
            )),
            _ => value_error(error),
        })?;
        work(index, board)
    })
}

/// Writes a board to its place among boards of its shape.
#[inline(always)]
pub fn write(board: &impl TileBoard, boards: &mut [u8], place: usize) -> PyResult<()> {
    let cells = board.rows() * board.columns();
    board.write_exponents(&mut boards[place * cells..][..cells]).map_err(value_error)
}

fn odds_of(weights: &[(u64, f64)]) -> PyResult<SpawnOdds> {
    SpawnOdds::from_weights(weights).map_err(|error| value_error(format_args!("odds: {error}")))
}

#[pyfunction]
pub fn afterstates(
    boards: Boards<'_>,
    mut after: PyReadwriteArray1<'_, u8>,
    mut rewards: PyReadwriteArray1<'_, i64>,
    mut legal: PyReadwriteArray1<'_, bool>,
) -> PyResult<()> {
    let (after, rewards, legal) =
        (after.as_slice_mut()?, rewards.as_slice_mut()?, legal.as_slice_mut()?);
    with_board_type!(shape_of(&boards), Kind => for_each_board(&boards, |index, board: Kind| {
        for (slide, place) in board.slides().map_err(value_error)?.iter().zip(4 * index..) {
            write(&slide.board, after, place)?;
            // A reward is at most the sum of the tiles.
            (rewards[place], legal[place]) = (slide.reward.cast_signed(), slide.moved);
        }
        Ok(())
    }))
}

/// A full board is copied as it is.
#[pyfunction]
pub fn spawn(
    boards: Boards<'_>,
    weights: Vec<(u64, f64)>,
    random: PyReadonlyArray1<'_, u64>,
    mut spawned: PyReadwriteArray1<'_, u8>,
) -> PyResult<()> {
    let (odds, random, spawned) = (odds_of(&weights)?, random.as_slice()?, spawned.as_slice_mut()?);
    with_board_type!(shape_of(&boards), Kind => for_each_board(&boards, |index, board: Kind| {
        write(&board.spawn_with(odds, random[index]).unwrap_or(board), spawned, index)
    }))
}

/// Returns how many spawns were written.
#[pyfunction]
pub fn all_spawns(
    boards: Boards<'_>,
    weights: Vec<(u64, f64)>,
    mut spawned: PyReadwriteArray1<'_, u8>,
    mut parents: PyReadwriteArray1<'_, i64>,
    mut probabilities: PyReadwriteArray1<'_, f64>,
) -> PyResult<usize> {
    let (odds, spawned, mut count) = (odds_of(&weights)?, spawned.as_slice_mut()?, 0);
    let (parents, probabilities) = (parents.as_slice_mut()?, probabilities.as_slice_mut()?);
    with_board_type!(shape_of(&boards), Kind => for_each_board(&boards, |index, board: Kind| {
        board.spawns(odds).try_for_each(|spawn| {
            // The caller counted the empty cells, but another thread may have written since.
            let parent = parents.get_mut(count).ok_or_else(|| value_error("boards changed during the call"))?;
            (*parent, probabilities[count]) = (index as i64, spawn.probability);
            count += 1;
            write(&spawn.board, spawned, count - 1)
        })
    }))?;
    Ok(count)
}

#[pyfunction]
pub fn symmetries(boards: Boards<'_>, mut forms: PyReadwriteArray1<'_, u8>) -> PyResult<()> {
    let forms = forms.as_slice_mut()?;
    with_board_type!(shape_of(&boards), Kind => for_each_board(&boards, |index, board: Kind| {
        let places = index * board.symmetries().len()..;
        board.symmetric_forms().zip(places).try_for_each(|(form, place)| write(&form, forms, place))
    }))
}

/// The real game's tiles and their probabilities.
#[pyfunction]
pub fn usual_odds() -> Vec<(u64, f64)> {
    SpawnOdds::default().tiles().collect()
}
