//! One operation on each of a batch of exponent boards. Results are written to flat arrays.

use numpy::{PyReadonlyArray1, PyReadonlyArray3, PyReadwriteArray1};
use pyo3::prelude::*;
use slideroll::tiles::{Board, BoardError, BoardJob, SpawnOdds, TileBoard};

use crate::errors::value_error;
use crate::interrupt;

type Boards<'py> = PyReadonlyArray3<'py, u8>;

/// What to do with each board, and where the results go.
enum Work<'a> {
    Afterstates {
        rewards: &'a mut [i64],
        legal: &'a mut [bool],
    },
    Spawn {
        odds: SpawnOdds,
        random: &'a [u64],
    },
    AllSpawns {
        odds: SpawnOdds,
        parents: &'a mut [i64],
        chances: &'a mut [f64],
        count: &'a mut usize,
    },
    Symmetries,
}

struct Job<'a, 'py> {
    boards: Boards<'py>,
    work: Work<'a>,
    out: &'a mut [u8],
}

impl BoardJob for Job<'_, '_> {
    type Output = PyResult<()>;

    fn run<B: TileBoard>(self, _: B) -> PyResult<()> {
        let Self { boards, work, out } = self;
        match work {
            Work::Afterstates { rewards, legal } => for_each_board(&boards, |index, board: B| {
                for (slide, place) in board.slides().map_err(value_error)?.iter().zip(4 * index..) {
                    write(&slide.board, out, place)?;
                    // A reward is at most the sum of the tiles.
                    (rewards[place], legal[place]) = (slide.reward.cast_signed(), slide.moved);
                }
                Ok(())
            }),
            Work::Spawn { odds, random } => for_each_board(&boards, |index, board: B| {
                write(&board.spawn_with(odds, random[index]).unwrap_or(board), out, index)
            }),
            Work::AllSpawns { odds, parents, chances, count } => {
                for_each_board(&boards, |index, board: B| {
                    board.spawns(odds).try_for_each(|spawn| {
                        // The caller counted the empty cells, but another thread may have written since.
                        let parent = parents
                            .get_mut(*count)
                            .ok_or_else(|| value_error("boards changed during the call"))?;
                        (*parent, chances[*count]) = (index as i64, spawn.probability);
                        *count += 1;
                        write(&spawn.board, out, *count - 1)
                    })
                })
            }
            Work::Symmetries => for_each_board(&boards, |index, board: B| {
                let places = index * board.symmetries().len()..;
                board
                    .symmetric_forms()
                    .zip(places)
                    .try_for_each(|(form, place)| write(&form, out, place))
            }),
        }
    }
}

fn run(boards: Boards<'_>, work: Work<'_>, mut out: PyReadwriteArray1<'_, u8>) -> PyResult<()> {
    let (_, rows, columns) = boards.as_array().dim();
    let empty = Board::new(rows, columns).map_err(value_error)?;
    empty.with_fastest_kind(Job { boards, work, out: out.as_slice_mut()? })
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
fn write(board: &impl TileBoard, boards: &mut [u8], place: usize) -> PyResult<()> {
    let cells = board.rows() * board.columns();
    board.write_exponents(&mut boards[place * cells..][..cells]).map_err(value_error)
}

fn odds_of(weights: &[(u64, f64)]) -> PyResult<SpawnOdds> {
    SpawnOdds::from_weights(weights).map_err(|error| value_error(format_args!("odds: {error}")))
}

#[pyfunction]
pub fn afterstates(
    boards: Boards<'_>,
    after: PyReadwriteArray1<'_, u8>,
    mut rewards: PyReadwriteArray1<'_, i64>,
    mut legal: PyReadwriteArray1<'_, bool>,
) -> PyResult<()> {
    run(
        boards,
        Work::Afterstates { rewards: rewards.as_slice_mut()?, legal: legal.as_slice_mut()? },
        after,
    )
}

/// A full board is copied as it is.
#[pyfunction]
pub fn spawn(
    boards: Boards<'_>,
    weights: Vec<(u64, f64)>,
    random: PyReadonlyArray1<'_, u64>,
    spawned: PyReadwriteArray1<'_, u8>,
) -> PyResult<()> {
    run(boards, Work::Spawn { odds: odds_of(&weights)?, random: random.as_slice()? }, spawned)
}

/// Returns how many spawns were written.
#[pyfunction]
pub fn all_spawns(
    boards: Boards<'_>,
    weights: Vec<(u64, f64)>,
    spawned: PyReadwriteArray1<'_, u8>,
    mut parents: PyReadwriteArray1<'_, i64>,
    mut probabilities: PyReadwriteArray1<'_, f64>,
) -> PyResult<usize> {
    let (odds, mut count) = (odds_of(&weights)?, 0);
    let (parents, chances) = (parents.as_slice_mut()?, probabilities.as_slice_mut()?);
    run(boards, Work::AllSpawns { odds, parents, chances, count: &mut count }, spawned)?;
    Ok(count)
}

#[pyfunction]
pub fn symmetries(boards: Boards<'_>, forms: PyReadwriteArray1<'_, u8>) -> PyResult<()> {
    run(boards, Work::Symmetries, forms)
}

/// The real game's tiles and their probabilities.
#[pyfunction]
pub fn usual_odds() -> Vec<(u64, f64)> {
    SpawnOdds::default().tiles().collect()
}
