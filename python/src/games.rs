//! The library's batch of games, with numpy arrays for its moves and results.

use numpy::ndarray::ArrayView2;
use numpy::{
    PyArray1, PyArray2, PyReadonlyArray1, PyReadwriteArray1, PyReadwriteArray2, PyReadwriteArray3,
    ToPyArray,
};
use pyo3::prelude::*;
use slideroll::Direction;
use slideroll::tiles::{Batch, BatchGame};

use crate::errors::value_error;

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

fn mask(game: &BatchGame) -> [i8; 4] {
    MASKS[usize::from(game.legal_moves.to_bits()) % 16]
}

/// For each game: the state of its generator, its score, and whether it has ended.
type Records = Vec<(u64, u64, bool)>;

type Stepped<'py> = (Bound<'py, PyArray2<u8>>, Bound<'py, PyArray1<i8>>, i64, f64, bool);

type StepArrays<'py> = (
    PyReadwriteArray3<'py, u8>,
    PyReadwriteArray2<'py, i8>,
    PyReadwriteArray1<'py, i64>,
    PyReadwriteArray1<'py, f64>,
    PyReadwriteArray1<'py, bool>,
);

/// A batch of games. Its constructor takes all its state, which is how it is pickled.
#[pyclass(module = "slideroll._native")]
pub struct Games {
    shape: (usize, usize),
    batch: Batch,
}

#[pymethods]
impl Games {
    #[new]
    fn new(shape: (usize, usize), exponents: &[u8], records: Records) -> PyResult<Self> {
        let game =
            |(generator, score, has_ended)| BatchGame::from_parts(generator, score, has_ended);
        let batch = Batch::resume(shape.0, shape.1, exponents, records.into_iter().map(game));
        Ok(Self { shape, batch: batch.map_err(value_error)? })
    }

    fn __getnewargs__(&self) -> PyResult<((usize, usize), Vec<u8>, Records)> {
        let records =
            self.batch.games().iter().map(|game| (game.generator, game.score, game.has_ended));
        Ok((self.shape, self.exponents()?, records.collect()))
    }

    /// Starts the chosen games again, each from its seed if it has one, and writes every game.
    fn reset(
        &mut self,
        chosen: Vec<(usize, Option<u64>)>,
        mut boards: PyReadwriteArray3<'_, u8>,
        mut masks: PyReadwriteArray2<'_, i8>,
        mut scores: PyReadwriteArray1<'_, i64>,
    ) -> PyResult<()> {
        for (index, seed) in chosen {
            self.batch.restart(index, seed).map_err(value_error)?;
        }
        let entries =
            masks.as_slice_mut()?.as_chunks_mut().0.iter_mut().zip(scores.as_slice_mut()?);
        for (game, (legal, score)) in self.batch.games().iter().zip(entries) {
            (*legal, *score) = (mask(game), game.score.cast_signed());
        }
        self.batch.write_exponents(boards.as_slice_mut()?).map_err(value_error)
    }

    /// Makes one move in each game, and writes the boards, masks, scores, rewards and ends.
    fn step(
        &mut self,
        actions: PyReadonlyArray1<'_, i64>,
        idle_ends: bool,
        restarts: bool,
        mut arrays: StepArrays<'_>,
    ) -> PyResult<()> {
        let (py, actions, count) = (actions.py(), actions.as_slice()?, self.batch.games().len());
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
        let (boards, masks, scores, rewards, ended) = &mut arrays;
        let (boards, masks) = (boards.as_slice_mut()?, masks.as_slice_mut()?.as_chunks_mut().0);
        let (scores, rewards, ended) =
            (scores.as_slice_mut()?, rewards.as_slice_mut()?, ended.as_slice_mut()?);
        let batch = self.batch.end_on_idle(idle_ends).restart_when_ended(restarts);
        let mut step = || {
            let moves: Vec<_> = actions.iter().map(|&action| direction(action as usize)).collect();
            batch.step(&moves)?;
            let entries =
                masks.iter_mut().zip(&mut *scores).zip(rewards.iter_mut().zip(&mut *ended));
            for (game, ((legal, score), (reward, ended))) in batch.games().iter().zip(entries) {
                (*legal, *score) = (mask(game), game.score.cast_signed());
                (*reward, *ended) = (game.reward.cast_signed() as f64, game.has_ended);
            }
            batch.write_exponents(boards)
        };
        if count < FEW_GAMES { step() } else { py.detach(step) }.map_err(value_error)
    }

    /// [`step`](Self::step) for a batch of one, which is quicker with no arrays to check. Returns the
    /// board, the mask, the score, the reward and whether the game has ended.
    fn step_one<'py>(
        &mut self,
        py: Python<'py>,
        action: u8,
        idle_ends: bool,
    ) -> PyResult<Stepped<'py>> {
        let direction = Direction::from_index(action.into());
        let direction = direction
            .ok_or_else(|| value_error(format_args!("the action is {action}, not 0 to 3")))?;
        self.batch.end_on_idle(idle_ends).step(&[direction]).map_err(value_error)?;
        let (exponents, game) = (self.exponents()?, &self.batch.games()[0]);
        let board =
            ArrayView2::from_shape(self.shape, &exponents).map_err(value_error)?.to_pyarray(py);
        Ok((
            board,
            mask(game).to_pyarray(py),
            game.score.cast_signed(),
            game.reward as f64,
            game.has_ended,
        ))
    }
}

/// With no branch, so that a loop over actions is a plain copy.
fn direction(action: usize) -> Direction {
    Direction::from_index(action % Direction::ALL.len()).unwrap_or(Direction::Left)
}

impl Games {
    fn exponents(&self) -> PyResult<Vec<u8>> {
        let mut exponents = vec![0; self.batch.games().len() * self.shape.0 * self.shape.1];
        self.batch.write_exponents(&mut exponents).map_err(value_error)?;
        Ok(exponents)
    }
}
