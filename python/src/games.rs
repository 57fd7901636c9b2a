//! The library's batch of games, with numpy arrays for its moves and results.

use std::iter::repeat_n;
use std::sync::{Mutex, MutexGuard};

use numpy::ndarray::ArrayView2;
use numpy::{PyArray1, PyArray2, PyArray3, PyArrayMethods, PyReadonlyArray1, ToPyArray};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};
use slideroll::Direction;
use slideroll::tiles::{Batch, BatchGame};

use crate::boards::odds_of;
use crate::errors::{batch_error, try_collect, value_error};
use crate::state;

/// A step of fewer games takes less time than another thread may keep the GIL.
const FEW_GAMES: usize = 1024;

/// The mask of each set of moves, by its bits: one load a step, where `to_flags` tests four bits.
const MASKS: [[i8; 4]; 16] = {
    let (mut masks, mut place) = ([[0; 4]; 16], 0);
    while place < 16 * 4 {
        masks[place / 4][place % 4] = (place as i8 / 4) >> (place % 4) & 1;
        place += 1;
    }
    masks
};

/// A game that has ended ignores its action, so it allows all four: a softmax over none is NaN.
fn mask(game: &BatchGame) -> [i8; 4] {
    MASKS[if game.has_ended { 0b1111 } else { usize::from(game.legal_moves.to_bits()) % 16 }]
}

/// The board, the mask, the score, the reward, the end and the truncation.
type Stepped<'py> = (Bound<'py, PyArray2<u8>>, Bound<'py, PyArray1<i8>>, i64, f64, bool, bool);

/// The boards, masks, scores, rewards, ends and truncations. They are borrowed only under the lock.
type Arrays<'py> = (
    Bound<'py, PyArray3<u8>>,
    Bound<'py, PyArray2<i8>>,
    Bound<'py, PyArray1<i64>>,
    Bound<'py, PyArray1<f64>>,
    Bound<'py, PyArray1<bool>>,
    Bound<'py, PyArray1<bool>>,
);

/// A batch of games, from their exponents and each one's generator, score and end.
#[pyclass(frozen, module = "slideroll._native")]
pub struct Games {
    shape: (usize, usize),
    batch: Mutex<Batch>,
}

#[pymethods]
impl Games {
    #[new]
    fn new(shape: (usize, usize), exponents: &[u8], records: Bound<'_, PyList>) -> PyResult<Self> {
        let mut games = try_collect(repeat_n(BatchGame::from_parts(0, 0, false), records.len()))?;
        for (game, record) in games.iter_mut().zip(records) {
            (game.generator, game.score, game.has_ended) = record.extract()?;
        }
        let batch = Batch::resume(shape.0, shape.1, exponents, games).map_err(batch_error)?;
        Ok(Self { shape, batch: Mutex::new(batch) })
    }

    fn configure(
        &self,
        weights: Vec<(u64, f64)>,
        start_boards: &[u8],
        winning_tile: Option<u64>,
        step_limit: Option<u32>,
    ) -> PyResult<()> {
        let mut batch = self.lock()?;
        batch.odds(odds_of(&weights)?).winning_tile(winning_tile).step_limit(step_limit);
        batch.start_boards(start_boards).map(drop).map_err(batch_error)
    }

    fn get_state<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        state::save(py, &*self.lock()?, self.shape)
    }

    fn set_state(&self, state: &[u8], largest: Option<u32>) -> PyResult<()> {
        state::load(&mut *self.lock()?, self.shape, state, largest)
    }

    /// Gives each game a new generator, and leaves the rest.
    fn reseed(&self, generators: PyReadonlyArray1<'_, u64>) -> PyResult<()> {
        let mut batch = self.lock()?;
        let mut games = try_collect(batch.games().iter().copied())?;
        games.iter_mut().zip(generators.as_slice()?).for_each(|(game, &new)| game.generator = new);
        let mut exponents = try_collect(repeat_n(0, games.len() * self.shape.0 * self.shape.1))?;
        batch.write_exponents(&mut exponents).map_err(batch_error)?;
        batch.replace(&try_collect(0..games.len())?, &exponents, &games).map_err(batch_error)
    }

    /// Starts the chosen games again, each from its seed if there are seeds and it has one. If
    /// `starts` gives exponents and scores, they start from those.
    fn restart(
        &self,
        chosen: PyReadonlyArray1<'_, isize>,
        seeds: Option<Bound<'_, PyList>>,
        starts: Option<(PyReadonlyArray1<'_, u8>, PyReadonlyArray1<'_, u64>)>,
    ) -> PyResult<()> {
        let mut batch = self.lock()?;
        let chosen = try_collect(chosen.as_slice()?.iter().map(|index| index.cast_unsigned()))?;
        for &index in &chosen {
            let seed = seeds.as_ref().map_or(Ok(None), |seeds| seeds.get_item(index)?.extract())?;
            batch.restart(index, seed).map_err(batch_error)?;
        }
        let Some((exponents, scores)) = starts else { return Ok(()) };
        let game = |(&index, &score): (&usize, _)| {
            BatchGame::from_parts(batch.games()[index].generator, score, false)
        };
        let games = try_collect(chosen.iter().zip(scores.as_slice()?).map(game))?;
        batch.replace(&chosen, exponents.as_slice()?, &games).map_err(batch_error)
    }

    /// Writes every game's board, mask and score.
    fn observe(&self, arrays: Arrays<'_>) -> PyResult<()> {
        let (batch, (boards, masks, scores, ..)) = (self.lock()?, arrays);
        let (mut masks, mut scores) = (masks.try_readwrite()?, scores.try_readwrite()?);
        let entries =
            masks.as_slice_mut()?.as_chunks_mut().0.iter_mut().zip(scores.as_slice_mut()?);
        for (game, (legal, score)) in batch.games().iter().zip(entries) {
            (*legal, *score) = (mask(game), game.score.cast_signed());
        }
        batch.write_exponents(boards.try_readwrite()?.as_slice_mut()?).map_err(batch_error)
    }

    /// Makes one move in each game, and writes the arrays.
    fn step(
        &self,
        actions: Bound<'_, PyArray1<i64>>,
        idle_ends: bool,
        restarts: bool,
        threads: usize,
        arrays: Arrays<'_>,
    ) -> PyResult<()> {
        let (boards, masks, scores, rewards, ended, truncated) = arrays;
        let (py, mut batch) = (actions.py(), self.lock()?);
        let moves = moves_of(actions.try_readonly()?.as_slice()?, batch.games().len())?;
        let (mut boards, mut masks) = (boards.try_readwrite()?, masks.try_readwrite()?);
        let (mut scores, mut rewards) = (scores.try_readwrite()?, rewards.try_readwrite()?);
        let (mut ended, mut truncated) = (ended.try_readwrite()?, truncated.try_readwrite()?);
        let (boards, masks) = (boards.as_slice_mut()?, masks.as_slice_mut()?.as_chunks_mut().0);
        let (scores, rewards) = (scores.as_slice_mut()?, rewards.as_slice_mut()?);
        let (ended, truncated) = (ended.as_slice_mut()?, truncated.as_slice_mut()?);
        let batch = batch.end_on_idle(idle_ends).restart_when_ended(restarts).threads(threads);
        let flags = ended.chunks_mut(Batch::PART).zip(truncated.chunks_mut(Batch::PART));
        let numbers = scores.chunks_mut(Batch::PART).zip(rewards.chunks_mut(Batch::PART));
        let outputs = masks.chunks_mut(Batch::PART).zip(numbers).zip(flags);
        let step = || {
            batch.step_and_write(
                &moves,
                boards,
                outputs,
                |((masks, (scores, rewards)), (ended, truncated)), games| {
                    let entries = masks
                        .iter_mut()
                        .zip(scores)
                        .zip(rewards.iter_mut().zip(ended.iter_mut().zip(truncated)));
                    for (game, ((legal, score), (reward, (ended, truncated)))) in
                        games.iter().zip(entries)
                    {
                        (*legal, *score) = (mask(game), game.score.cast_signed());
                        *reward = game.reward.cast_signed() as f64;
                        (*ended, *truncated) = (game.has_ended, game.is_truncated);
                    }
                },
            )
        };
        if moves.len() < FEW_GAMES { step() } else { py.detach(step) }.map_err(batch_error)
    }

    /// [`step`](Self::step) for a batch of one, which is quicker with no arrays to check. With no
    /// action, it only looks.
    fn step_one<'py>(
        &self,
        py: Python<'py>,
        action: Option<u8>,
        idle_ends: bool,
    ) -> PyResult<Stepped<'py>> {
        /// An environment's board has at most this many cells.
        const MOST_CELLS: usize = 64;

        let (mut batch, mut exponents) = (self.lock()?, [0; MOST_CELLS]);
        let exponents = &mut exponents[..MOST_CELLS.min(self.shape.0 * self.shape.1)];
        if let Some(action) = action {
            batch.end_on_idle(idle_ends).step(&[direction(action.into())]).map_err(batch_error)?;
        }
        batch.write_exponents(exponents).map_err(batch_error)?;
        let board = ArrayView2::from_shape(self.shape, exponents).map_err(value_error)?;
        let game = &batch.games()[0];
        let (score, reward) = (game.score.cast_signed(), game.reward as f64);
        let (board, mask) = (board.to_pyarray(py), mask(game).to_pyarray(py));
        Ok((board, mask, score, reward, game.has_ended, game.is_truncated))
    }
}

/// With no branch, so that a loop over actions is a plain copy.
fn direction(action: usize) -> Direction {
    Direction::from_index(action % Direction::ALL.len()).unwrap_or(Direction::Left)
}

fn moves_of(actions: &[i64], count: usize) -> PyResult<Vec<Direction>> {
    if actions.len() != count {
        return Err(value_error(format_args!(
            "there must be {count} actions, not {}",
            actions.len()
        )));
    }
    if actions.iter().fold(0, |bits, action| bits | action) & !3 != 0 {
        let index = actions.iter().position(|action| !(0..4).contains(action)).unwrap_or(0);
        return Err(value_error(format_args!(
            "actions[{index}] is {}, not 0 to 3",
            actions[index]
        )));
    }
    try_collect(actions.iter().map(|&action| direction(action as usize)))
}

impl Games {
    fn lock(&self) -> PyResult<MutexGuard<'_, Batch>> {
        self.batch.try_lock().map_err(|_| {
            PyRuntimeError::new_err("another thread is using these games; give each thread its own")
        })
    }
}
