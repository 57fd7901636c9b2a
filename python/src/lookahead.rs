//! The search over a caller's own values, which it asks for in batches.

use std::iter::repeat_n;

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use slideroll::tiles::{BoardJob, Lookahead, LookaheadError, SpawnOdds, TileBoard};

use crate::answers::{AnswerArrays, answer, write_answers};
use crate::boards::{BoardArray, Boards, odds_of, write};
use crate::errors::{caught, memory_error, try_collect, value_error};
use crate::interrupt::on_a_thread;

/// Boards are added until their lines take this much, which is some tens of thousands of afterstates.
const BATCH_BYTES: usize = 16 << 20;
/// Most searches end too soon to be worth a thread. A board whose lines pass this goes on in one,
/// so that Ctrl-C can end it.
const QUICK_BYTES: usize = BATCH_BYTES + (4 << 20);
/// The manual promises this much for the lines of one board.
const MOST_BYTES: usize = 1 << 30;

fn lookahead_error(error: LookaheadError) -> PyErr {
    if error == LookaheadError::OutOfMemory { memory_error(error) } else { value_error(error) }
}

/// An error of the search or of the caller's function.
struct Failure(PyErr);

impl From<LookaheadError> for Failure {
    fn from(error: LookaheadError) -> Self {
        Self(lookahead_error(error))
    }
}

fn estimate(value: &Bound<'_, PyAny>, ends: &[impl TileBoard]) -> PyResult<Vec<f64>> {
    let cells = ends.first().map_or(0, |end| end.rows() * end.columns());
    let mut exponents = try_collect(repeat_n(0, ends.len() * cells))?;
    ends.iter().zip(0..).try_for_each(|(end, place)| write(end, &mut exponents, place))?;
    let estimates: PyReadonlyArray1<'_, f64> =
        value.call1((PyArray1::from_vec(value.py(), exponents),))?.extract()?;
    try_collect(estimates.as_slice()?.iter().copied())
}

struct Job<'a, 'py> {
    boards: Boards<'a>,
    value: Bound<'py, PyAny>,
    settings: (u8, f64, SpawnOdds, bool),
    advice: AnswerArrays<'py>,
}

impl BoardJob for Job<'_, '_> {
    type Output = PyResult<()>;

    fn run<B: TileBoard>(self, _: B) -> PyResult<()> {
        let Self { boards, value, settings: (depth, cut_off, odds, rewards), mut advice } = self;
        let (py, mut lookahead, mut next) =
            (value.py(), Lookahead::<B>::new(depth, cut_off, odds), 0);
        lookahead.rewards(rewards);
        while next < boards.count() {
            let first = next;
            let added = py.detach(|| {
                lookahead.clear();
                lookahead.memory_limit(QUICK_BYTES);
                while next < boards.count() && lookahead.memory() < BATCH_BYTES {
                    if lookahead.add(&boards.get(next)?).is_err() {
                        return Ok(false);
                    }
                    next += 1;
                }
                PyResult::Ok(true)
            })?;
            if !added {
                let board = boards.get(next)?;
                lookahead = on_a_thread(py, move |cancel| {
                    lookahead.memory_limit(MOST_BYTES).cancel_flag(cancel);
                    lookahead.add(&board).map_err(lookahead_error)?;
                    Ok(lookahead)
                })?;
                next += 1;
            }
            let found = lookahead.advice_with(|ends| estimate(&value, ends).map_err(Failure));
            let found = found.map_err(|Failure(error)| error)?;
            write_answers(&mut advice, first, found.iter().map(answer))?;
        }
        Ok(())
    }
}

/// `value` gets the exponents of many afterstates in one flat array.
#[pyfunction]
pub fn expectimax<'py>(
    array: BoardArray<'py>,
    value: Bound<'py, PyAny>,
    depth: u8,
    cut_off: f64,
    weights: Vec<(u64, f64)>,
    rewards: bool,
    advice: AnswerArrays<'py>,
) -> PyResult<()> {
    let (boards, settings) = (Boards::of(&array)?, (depth, cut_off, odds_of(&weights)?, rewards));
    caught(|| boards.empty()?.with_fastest_kind(Job { boards, value, settings, advice }))
}
