//! One operation on each of a batch of exponent boards. Results are written to flat arrays.

use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use slideroll::tiles::{BoardJob, SpawnOdds, Symmetry, TileBoard, Tuple};
use slideroll::{Cell, Direction};

use crate::boards::{BoardArray, Boards, odds_of, write};
use crate::errors::value_error;
use crate::interrupt;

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
    Canonical {
        symmetries: &'a mut [i64],
    },
    TupleIndices {
        tuples: &'a [Tuple],
        forms: usize,
        indices: &'a mut [i64],
    },
}

struct Job<'a, 'py> {
    boards: (Python<'py>, Boards<'a>),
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
            Work::Canonical { symmetries } => for_each_board(&boards, |index, board: B| {
                let (form, symmetry) = board.canonical();
                symmetries[index] = symmetry as i64;
                write(&form, out, index)
            }),
            Work::TupleIndices { tuples, forms, indices } => {
                let mut indices = indices.iter_mut();
                for_each_board(&boards, |_, board: B| {
                    for form in board.symmetric_forms().take(forms) {
                        for (tuple, index) in tuples.iter().zip(&mut indices) {
                            *index = form.tuple_index(tuple).map_err(value_error)? as i64;
                        }
                    }
                    Ok(())
                })
            }
        }
    }
}

fn run(array: BoardArray<'_>, work: Work<'_>, out: &mut [u8]) -> PyResult<()> {
    let boards = Boards::of(&array)?;
    boards.empty()?.with_fastest_kind(Job { boards: (array.py(), boards), work, out })
}

/// Calls `work` with each board and its index.
#[inline(always)]
fn for_each_board<B: TileBoard>(
    &(py, boards): &(Python<'_>, Boards<'_>),
    mut work: impl FnMut(usize, B) -> PyResult<()> + Send,
) -> PyResult<()> {
    interrupt::for_each(py, boards.count(), |index| work(index, boards.get(index)?))
}

#[pyfunction]
pub fn afterstates(
    boards: BoardArray<'_>,
    mut after: PyReadwriteArray1<'_, u8>,
    mut rewards: PyReadwriteArray1<'_, i64>,
    mut legal: PyReadwriteArray1<'_, bool>,
) -> PyResult<()> {
    run(
        boards,
        Work::Afterstates { rewards: rewards.as_slice_mut()?, legal: legal.as_slice_mut()? },
        after.as_slice_mut()?,
    )
}

/// A full board is copied as it is.
#[pyfunction]
pub fn spawn(
    boards: BoardArray<'_>,
    weights: Vec<(u64, f64)>,
    random: PyReadonlyArray1<'_, u64>,
    mut spawned: PyReadwriteArray1<'_, u8>,
) -> PyResult<()> {
    run(
        boards,
        Work::Spawn { odds: odds_of(&weights)?, random: random.as_slice()? },
        spawned.as_slice_mut()?,
    )
}

/// Returns how many spawns were written.
#[pyfunction]
pub fn all_spawns(
    boards: BoardArray<'_>,
    weights: Vec<(u64, f64)>,
    mut spawned: PyReadwriteArray1<'_, u8>,
    mut parents: PyReadwriteArray1<'_, i64>,
    mut probabilities: PyReadwriteArray1<'_, f64>,
) -> PyResult<usize> {
    let (odds, mut count) = (odds_of(&weights)?, 0);
    let (parents, chances) = (parents.as_slice_mut()?, probabilities.as_slice_mut()?);
    run(
        boards,
        Work::AllSpawns { odds, parents, chances, count: &mut count },
        spawned.as_slice_mut()?,
    )?;
    Ok(count)
}

#[pyfunction]
pub fn symmetries(boards: BoardArray<'_>, mut forms: PyReadwriteArray1<'_, u8>) -> PyResult<()> {
    run(boards, Work::Symmetries, forms.as_slice_mut()?)
}

#[pyfunction]
pub fn canonical(
    boards: BoardArray<'_>,
    mut forms: PyReadwriteArray1<'_, u8>,
    mut symmetries: PyReadwriteArray1<'_, i64>,
) -> PyResult<()> {
    run(boards, Work::Canonical { symmetries: symmetries.as_slice_mut()? }, forms.as_slice_mut()?)
}

/// Where each symmetry sends each move.
#[pyfunction]
pub fn symmetry_moves() -> [[usize; 4]; 8] {
    Symmetry::ALL.map(|symmetry| Direction::ALL.map(|to| symmetry.map_direction(to).index()))
}

/// Writes the index of each tuple, for each of the first symmetric forms of each board.
#[pyfunction]
pub fn tuple_indices(
    boards: BoardArray<'_>,
    tuples: Vec<Vec<usize>>,
    bits: u32,
    forms: usize,
    mut indices: PyReadwriteArray1<'_, i64>,
) -> PyResult<()> {
    let Boards { rows, columns, .. } = Boards::of(&boards)?;
    let tuple = |(place, numbers): (usize, &Vec<usize>)| {
        let refusal = |cause: String| value_error(format_args!("tuples[{place}]: {cause}"));
        if let Some(number) = numbers.iter().find(|&&number| number >= rows * columns) {
            return Err(refusal(format!("a board of {rows}x{columns} has no cell {number}")));
        }
        let cells: Vec<_> =
            numbers.iter().map(|cell| Cell::new(cell / columns, cell % columns)).collect();
        Tuple::new(&cells, bits).map_err(|error| refusal(error.to_string()))
    };
    let tuples = &tuples.iter().enumerate().map(tuple).collect::<PyResult<Vec<_>>>()?;
    run(boards, Work::TupleIndices { tuples, forms, indices: indices.as_slice_mut()? }, &mut [])
}

/// The real game's tiles and their probabilities.
#[pyfunction]
pub fn usual_odds() -> Vec<(u64, f64)> {
    SpawnOdds::default().tiles().collect()
}
